//! Goes through all that a test class uses, and finds what links on its own class path and not on the other.

use std::cell::RefCell;

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_classfile::access::SYNTHETIC;
use suitescope_classfile::op::*;
use suitescope_classfile::{Annotation, Attribute, ClassFile, Code, Constant, ElementValue, Member, MemberRef};
use suitescope_classfile::{Reader, Result, binary_name, descriptor};

use super::flow;
use super::frames::classes_in_frames;
use super::names::{classes_in, element};
use super::resolver::Resolver;
use super::rules::{NO_INSTRUCTION, Problem, absence, class_use, inheritance, member_use};

pub(super) struct Linker<'a> {
    own: &'a Resolver<'a>,
    other: &'a Resolver<'a>,
    tests: FxHashMap<&'a [u8], &'a ClassFile<'a>>,
    class_problems: RefCell<FxHashMap<&'a [u8], Problem>>,
}

impl<'a> Linker<'a> {
    pub fn new(own: &'a Resolver<'a>, other: &'a Resolver<'a>, tests: &'a [ClassFile<'a>]) -> Self {
        Self {
            own,
            other,
            tests: tests.iter().map(|class| (class.name, class)).collect(),
            class_problems: RefCell::default(),
        }
    }

    /// The classes that this one names anywhere, and that only its own class path has.
    pub fn missing_in<'c>(&self, class: &ClassFile<'c>) -> FxHashSet<&'c [u8]> {
        let named = class.pool.constants.iter().flat_map(|constant| match *constant {
            Constant::Utf8(string) => classes_in(string).collect(),
            Constant::Class(name) => class.pool.utf8(name).into_iter().collect(),
            _ => Vec::new(),
        });
        named.filter(|name| self.is_missing(name)).collect()
    }

    /// Why a test class cannot be loaded at all.
    pub fn class_problem(&self, name: &[u8]) -> Problem {
        let class = self.tests.get(name)?;
        if let Some(known) = self.class_problems.borrow().get(name) {
            return known.clone();
        }
        // An annotation can name the class that it is on.
        self.class_problems.borrow_mut().insert(class.name, None);
        let problem = (class.supertypes().find_map(|supertype| self.type_problem(supertype)))
            .or_else(|| self.new_problem(|path| inheritance(path, class)))
            .or_else(|| self.annotations(class, &class.attributes));
        self.class_problems.borrow_mut().insert(class.name, problem.clone());
        problem
    }

    /// Each method's problem, in order.
    pub fn method_problems(&self, class: &ClassFile) -> Result<Vec<Problem>> {
        let mut known_uses = FxHashMap::default();
        class.methods.iter().map(|method| self.method_problem(class, method, &mut known_uses)).collect()
    }

    /// `known_uses` holds the answers for this class so far, by opcode and constant.
    fn method_problem(
        &self,
        class: &ClassFile,
        method: &Member,
        known_uses: &mut FxHashMap<(u8, u16), Problem>,
    ) -> Result<Problem> {
        // The compiler's tables for `switch` catch a missing enum constant themselves.
        if method.name == b"<clinit>" && class.is(SYNTHETIC) {
            return Ok(None);
        }
        let code = class.code(method)?;
        if let Some(problem) = self.declaration(class, method) {
            return Ok(Some(problem));
        }
        let Some(code) = code else { return Ok(None) };
        for instruction in &code.instructions {
            let (op, Some(index)) = (instruction.op, instruction.constant()) else { continue };
            let problem = known_uses.entry((op, index)).or_insert_with(|| self.constant(class, op, index));
            if problem.is_some() {
                return Ok(problem.clone());
            }
        }
        Ok(self.body(class, method, &code))
    }

    fn is_missing(&self, name: &[u8]) -> bool {
        !name.starts_with(b"java/") && self.other.class(name).is_none() && self.own.class(name).is_some()
    }

    /// A rule's problem on the other class path, unless the tests' own has one too.
    fn new_problem(&self, rule: impl Fn(&Resolver) -> Problem) -> Problem {
        let problem = rule(self.other)?;
        rule(self.own).is_none().then_some(problem)
    }

    /// Takes an internal name, or an array's descriptor.
    fn type_problem(&self, name: &[u8]) -> Problem {
        let name = element(name);
        if self.is_missing(name) {
            Some(format!("class {} is missing", binary_name(name)))
        } else {
            self.class_problem(name)
        }
    }

    fn descriptor_problem(&self, descriptor: &[u8]) -> Problem {
        classes_in(descriptor).find_map(|name| self.type_problem(name))
    }

    /// The problem with what reflection reads of a method: its types, what it throws, and its annotations.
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
                self.new_problem(|path| absence(path, constant))
            }),
            ElementValue::Annotation(annotation) => (self.descriptor_problem(annotation.descriptor))
                .or_else(|| annotation.elements.iter().find_map(|(_, value)| self.annotation_value(value))),
            ElementValue::Array(values) => values.iter().find_map(|value| self.annotation_value(value)),
        }
    }

    /// What the verifier would refuse in a method whose instructions all resolve.
    fn body(&self, class: &ClassFile, method: &Member, code: &Code) -> Problem {
        let in_frames = classes_in_frames(class, code);
        let caught = code.handlers.iter().filter_map(|handler| class.pool.class(handler.catches).ok());
        (caught.chain(in_frames.iter().copied()).find_map(|name| self.type_problem(name)))
            .or_else(|| flow::lost_assignment(self.own, self.other, class, method, code, &in_frames))
    }

    /// The problem with an instruction's use of a constant.
    fn constant(&self, class: &ClassFile, op: u8, index: u16) -> Problem {
        let pool = &class.pool;
        match pool.get(index) {
            Constant::Class(_) => {
                let name = element(pool.class(index).ok()?);
                self.type_problem(name).or_else(|| self.new_problem(|path| class_use(path, class, name, op)))
            }
            Constant::Field { class: owner, .. } | Constant::Method { class: owner, .. } => {
                let member = pool.member(index).ok()?;
                (self.constant(class, NO_INSTRUCTION, owner).or_else(|| self.descriptor_problem(member.descriptor)))
                    .or_else(|| self.new_problem(|path| member_use(path, class, member, op, pool.get(index))))
            }
            Constant::MethodType(descriptor) => self.descriptor_problem(pool.utf8(descriptor).ok()?),
            Constant::MethodHandle { kind, member } if pool.member(member).is_ok_and(|it| !it.owner.is_empty()) => {
                self.constant(class, op_of_handle(kind)?, member)
            }
            // One that is an argument of another is not followed, since they could name each other in a circle.
            Constant::Dynamic { bootstrap, .. } if op != NO_INSTRUCTION => {
                self.call_site(class, pool.member(index).ok()?, class.bootstraps.get(usize::from(bootstrap))?)
            }
            _ => None,
        }
    }

    /// `bootstrap` is the bootstrap method's handle, then its arguments.
    fn call_site(&self, class: &ClassFile, site: MemberRef, bootstrap: &[u16]) -> Problem {
        self.descriptor_problem(site.descriptor)
            .or_else(|| bootstrap.iter().find_map(|&index| self.constant(class, NO_INSTRUCTION, index)))
            .or_else(|| self.implemented_method(class, site, bootstrap))
    }

    /// A lambda's first argument is the type of the method that it implements.
    fn implemented_method(&self, class: &ClassFile, site: MemberRef, bootstrap: &[u16]) -> Problem {
        let Constant::MethodType(erased) = class.pool.get(*bootstrap.get(1)?) else { return None };
        let owner = descriptor::class_in(descriptor::return_type(site.descriptor))?;
        let implemented = MemberRef { owner, name: site.name, descriptor: class.pool.utf8(erased).ok()? };
        self.new_problem(|path| absence(path, implemented))
    }
}

/// An instruction that links as a method handle of this kind does.
fn op_of_handle(kind: u8) -> Option<u8> {
    const FROM_KIND_1: [u8; 6] = [GETFIELD, GETSTATIC, PUTFIELD, PUTSTATIC, INVOKEVIRTUAL, INVOKESTATIC];
    Some(FROM_KIND_1.get(usize::from(kind).checked_sub(1)?).copied().unwrap_or(INVOKESPECIAL))
}
