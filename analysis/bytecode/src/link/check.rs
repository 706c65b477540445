//! The JVM's rules of linking, applied to test classes ahead of loading them.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{Resolver, flow};
use suitescope_classfile::Reader;
use suitescope_classfile::access::*;
use suitescope_classfile::op::*;
use suitescope_classfile::{Annotation, Attribute, ClassFile, Code, Constant, ElementValue, Member, MemberRef, Result};
use suitescope_classfile::{binary_name, descriptor, text};

/// Why something cannot link.
type Problem = Option<String>;

pub(super) struct Linker<'a> {
    pub home: &'a Resolver<'a>,
    pub away: &'a Resolver<'a>,
    tests: FxHashMap<&'a [u8], &'a ClassFile<'a>>,
    broken: RefCell<FxHashMap<&'a [u8], Problem>>,
}

impl<'a> Linker<'a> {
    pub fn new(home: &'a Resolver<'a>, away: &'a Resolver<'a>, tests: &'a [ClassFile<'a>]) -> Self {
        Self { home, away, tests: tests.iter().map(|class| (class.name, class)).collect(), broken: RefCell::default() }
    }

    /// The classes that this one names anywhere, and that only home has.
    pub fn missing_in<'c>(&self, class: &ClassFile<'c>) -> FxHashSet<&'c [u8]> {
        let named = class.pool.constants.iter().flat_map(|constant| match *constant {
            Constant::Utf8(string) => classes_in(string).collect(),
            Constant::Class(name) => class.pool.utf8(name).into_iter().collect(),
            _ => Vec::new(),
        });
        named.filter(|name| self.is_missing(name)).collect()
    }

    /// Why a test class cannot be loaded at all.
    pub fn broken(&self, name: &[u8]) -> Problem {
        let class = self.tests.get(name)?;
        if let Some(known) = self.broken.borrow().get(name) {
            return known.clone();
        }
        // An annotation can name the class that it is on.
        self.broken.borrow_mut().insert(class.name, None);
        let problem = (class.supertypes().find_map(|supertype| self.type_problem(supertype)))
            .or_else(|| self.differential(|path| inheritance(path, class)))
            .or_else(|| self.annotations(class, &class.attributes));
        self.broken.borrow_mut().insert(class.name, problem.clone());
        problem
    }

    /// Each method's problem, in order.
    pub fn methods(&self, class: &ClassFile) -> Result<Vec<Problem>> {
        let mut known = FxHashMap::default();
        let mut check = |method: &Member| {
            // The compiler's tables for `switch` catch a missing enum constant themselves.
            if method.name == b"<clinit>" && class.is(SYNTHETIC) {
                return Ok(None);
            }
            let problem = self.declaration(class, method);
            let Some(code) = class.code(method)? else { return Ok(problem) };
            let mut uses = code.instructions.iter().filter_map(|i| Some((i.op, i.constant()?)));
            let mut check_use = |key: (u8, u16)| known.entry(key).or_insert_with(|| self.constant(class, key)).clone();
            Ok(problem.or_else(|| uses.find_map(&mut check_use)).or_else(|| self.body(class, method, &code)))
        };
        class.methods.iter().map(&mut check).collect()
    }

    fn is_missing(&self, name: &[u8]) -> bool {
        !name.starts_with(b"java/") && self.away.class(name).is_none() && self.home.class(name).is_some()
    }

    fn differential(&self, check: impl Fn(&Resolver) -> Problem) -> Problem {
        check(self.away).filter(|_| check(self.home).is_none())
    }

    /// Takes an internal name, or an array's descriptor.
    fn type_problem(&self, name: &[u8]) -> Problem {
        let name = element(name);
        if self.is_missing(name) { Some(format!("class {} is missing", binary_name(name))) } else { self.broken(name) }
    }

    fn descriptor_problem(&self, descriptor: &[u8]) -> Problem {
        classes_in(descriptor).find_map(|name| self.type_problem(name))
    }

    fn declaration(&self, class: &ClassFile, method: &Member) -> Problem {
        let thrown = method.attribute("Exceptions").and_then(|table| Reader::new(table.data).list(Reader::u16).ok());
        (self.descriptor_problem(method.descriptor))
            .or_else(|| thrown?.into_iter().find_map(|index| self.type_problem(class.pool.class(index).ok()?)))
            .or_else(|| self.annotations(class, &method.attributes))
    }

    fn annotations<'c>(&self, class: &ClassFile<'c>, attributes: &[Attribute<'c>]) -> Problem {
        let visible = Annotation::all(attributes, &class.pool).into_iter().filter(|annotation| annotation.visible);
        visible.map(ElementValue::Annotation).find_map(|value| self.annotation_value(&value))
    }

    fn annotation_value(&self, value: &ElementValue) -> Problem {
        match value {
            ElementValue::Constant(_) => None,
            ElementValue::Class(descriptor) => self.descriptor_problem(descriptor),
            ElementValue::Enum { descriptor, name } => self.descriptor_problem(descriptor).or_else(|| {
                let constant = MemberRef { owner: descriptor::class_in(descriptor)?, name, descriptor };
                self.differential(|path| absence(path, constant))
            }),
            ElementValue::Annotation(annotation) => (self.descriptor_problem(annotation.descriptor))
                .or_else(|| annotation.elements.iter().find_map(|(_, value)| self.annotation_value(value))),
            ElementValue::Array(values) => values.iter().find_map(|value| self.annotation_value(value)),
        }
    }

    /// What the verifier would refuse in a method whose instructions all resolve.
    fn body(&self, class: &ClassFile, method: &Member, code: &Code) -> Problem {
        let in_frames = flow::classes_in_frames(class, code);
        let caught = code.handlers.iter().filter_map(|handler| class.pool.class(handler.catches).ok());
        (caught.chain(in_frames.iter().copied()).find_map(|name| self.type_problem(name)))
            .or_else(|| flow::lost_assignment(self, class, method, code, &in_frames))
    }

    /// The problem with an instruction's use of a constant.
    fn constant(&self, class: &ClassFile, (op, index): (u8, u16)) -> Problem {
        let pool = &class.pool;
        match pool.get(index) {
            Constant::Class(_) => {
                let name = element(pool.class(index).ok()?);
                self.type_problem(name).or_else(|| self.differential(|path| class_use(path, class, name, op)))
            }
            Constant::Field { class: owner, .. } | Constant::Method { class: owner, .. } => {
                let member = pool.member(index).ok()?;
                (self.constant(class, (NOP, owner)).or_else(|| self.descriptor_problem(member.descriptor)))
                    .or_else(|| self.differential(|path| member_use(path, class, member, op, pool.get(index))))
            }
            Constant::MethodType(descriptor) => self.descriptor_problem(pool.utf8(descriptor).ok()?),
            Constant::MethodHandle { kind, member } if pool.member(member).is_ok_and(|m| !m.owner.is_empty()) => {
                let as_op = [GETFIELD, GETSTATIC, PUTFIELD, PUTSTATIC, INVOKEVIRTUAL, INVOKESTATIC];
                self.constant(class, (*as_op.get(usize::from(kind).checked_sub(1)?).unwrap_or(&INVOKESPECIAL), member))
            }
            Constant::Dynamic { bootstrap, .. } if op != NOP => {
                let (site, arguments) = (pool.member(index).ok()?, class.bootstraps.get(usize::from(bootstrap))?);
                (self.descriptor_problem(site.descriptor))
                    .or_else(|| arguments.iter().find_map(|&argument| self.constant(class, (NOP, argument))))
                    .or_else(|| {
                        // A lambda's first argument is the type of the method that it implements.
                        let Constant::MethodType(erased) = pool.get(*arguments.get(1)?) else { return None };
                        let owner = descriptor::class_in(descriptor::return_type(site.descriptor))?;
                        let implemented = MemberRef { owner, name: site.name, descriptor: pool.utf8(erased).ok()? };
                        self.differential(|path| absence(path, implemented))
                    })
            }
            _ => None,
        }
    }
}

/// The classes in a descriptor or a generic signature.
pub(super) fn classes_in(descriptor: &[u8]) -> impl Iterator<Item = &[u8]> {
    descriptor.split_inclusive(|byte| b";<".contains(byte)).filter_map(|piece| {
        let piece = piece.strip_suffix(b";").or(piece.strip_suffix(b"<"))?;
        let last = piece.rsplit(|byte| b"()[+-*>:^".contains(byte)).next()?;
        last[last.iter().position(|byte| !b"BCDFIJSZ".contains(byte))?..].strip_prefix(b"L")
    })
}

pub(super) fn element(name: &[u8]) -> &[u8] {
    if name.starts_with(b"[") { descriptor::class_in(name).unwrap_or(b"java/lang/Object") } else { name }
}

fn same_package(one: &[u8], other: &[u8]) -> bool {
    let package = |name| <[u8]>::rsplitn(name, 2, |&byte| byte == b'/').nth(1);
    package(one) == package(other)
}

fn describe(member: MemberRef) -> String {
    let name = format!("{}#{}", binary_name(member.owner), text(member.name));
    if member.descriptor.starts_with(b"(") {
        format!("method {name}({})", descriptor::parameter_list(member.descriptor))
    } else {
        format!("field {name}")
    }
}

fn absence(path: &Resolver, member: MemberRef) -> Problem {
    let is_absent = path.ancestry(member.owner).complete && path.resolve(member).is_none();
    is_absent.then(|| format!("{} is missing, or has another type", describe(member)))
}

fn class_use(path: &Resolver, user: &ClassFile, name: &[u8], op: u8) -> Problem {
    let class = path.class(name)?;
    let problem = if !class.is(PUBLIC) && !same_package(user.name, name) {
        "is not accessible"
    } else if op == NEW && class.is(ABSTRACT | INTERFACE) {
        "is abstract"
    } else {
        return None;
    };
    Some(format!("class {} {problem}", binary_name(name)))
}

fn member_use(path: &Resolver, user: &ClassFile, member: MemberRef, op: u8, constant: Constant) -> Problem {
    let Some((declarer, flags)) = path.resolve(member) else { return absence(path, member) };
    let is_inherited = || member.name != b"<init>" || user.superclass == Some(member.owner);
    let is_accessible = flags & PUBLIC != 0
        || declarer.name == user.name
        || (flags & PRIVATE == 0 && same_package(&declarer.name, user.name))
        || (flags & PROTECTED != 0 && path.ancestry(user.name).has(&declarer.name) && is_inherited());
    let is_interface = path.class(member.owner)?.is(INTERFACE);
    let problem = if !is_accessible {
        "is not accessible"
    } else if (flags & STATIC != 0) != matches!(op, GETSTATIC | PUTSTATIC | INVOKESTATIC) {
        if flags & STATIC != 0 { "is static" } else { "is not static" }
    } else if flags & FINAL != 0 && matches!(op, PUTSTATIC | PUTFIELD) && declarer.name != user.name {
        "is final"
    } else if matches!(constant, Constant::Method { interface, .. } if interface != is_interface) {
        if is_interface { "belongs to an interface" } else { "belongs to a class" }
    } else {
        return None;
    };
    Some(format!("{} {problem}", describe(member)))
}

fn inheritance(path: &Resolver, class: &ClassFile) -> Problem {
    let refused = class.supertypes().find_map(|name| {
        let supertype = path.class(name)?;
        let is_wrong = supertype.is(FINAL) || supertype.is(INTERFACE) == (class.superclass == Some(name));
        let problem = is_wrong.then(|| format!("class {} cannot be a supertype in this way", binary_name(name)));
        problem.or_else(|| class_use(path, class, name, NOP))
    });
    refused.or_else(|| {
        let overriding = class.methods.iter().filter(|m| !m.is(STATIC | PRIVATE) && !m.name.starts_with(b"<"));
        overriding.into_iter().find_map(|method| {
            let overridden = MemberRef { owner: class.superclass?, name: method.name, descriptor: method.descriptor };
            let (_, flags) = path.resolve(overridden)?;
            (flags & (FINAL | PRIVATE | STATIC) == FINAL).then(|| format!("{} is final", describe(overridden)))
        })
    })
}
