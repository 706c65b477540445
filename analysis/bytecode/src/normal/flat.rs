//! A method as a flat list of instructions, each a hash of what it does.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::names::{constant_literal, literal};
use super::{MAX_NESTING, Normaliser, Place, fingerprint, simple_name, without_numbering};
use suitescope_classfile::op::*;
use suitescope_classfile::{ClassFile, Code, Constant, Member, MemberRef, Operand, access, descriptor, text};

/// How much of an instruction counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    /// All that can change what the code does.
    Exact,
    /// As exact, without the lambdas, accessors and anonymous classes that it uses.
    Shallow,
    /// Classes go by simple name, every JUnit's assertions are alike, and jumps have no targets.
    Loose,
}

impl<'a> Normaliser<'a> {
    /// A method's instructions, each followed by those of the lambdas and anonymous classes that it makes.
    pub fn instructions<'n>(&'n self, place: Place<'n, 'a>, detail: Detail) -> Vec<u64> {
        let mut list = Vec::new();
        self.append(place, detail, &mut Vec::new(), &mut list);
        list
    }

    /// The statements that these ranges of a method's instructions make up. Each hash stays the same when lines move,
    /// and when statements that did not run are edited.
    pub fn statements_run(&self, (class, method): Place<'_, 'a>, ran: &[Range<u32>]) -> Vec<u64> {
        let Ok(Some(code)) = class.code(method) else { return Vec::new() };
        let depths = code.stack_depths(&class.pool).unwrap_or_default();
        // A local goes by the statement that last set it, since its slot depends on its neighbours.
        let mut setters = FxHashMap::default();
        let (mut statements, mut current) = (Vec::new(), 0);
        for index in ran.iter().flat_map(Range::clone).map(|index| index as usize) {
            let Some(instruction) = code.instructions.get(index).filter(|i| i.op != GOTO) else { continue };
            let local = instruction.local().map(|slot| setters.get(&slot).copied().unwrap_or(slot.into()));
            let is_store = matches!(instruction.op, ISTORE..=ASTORE);
            let operation = match instruction.operand {
                // Cases that were not taken did not run.
                Operand::Switch(_) => 0,
                _ => self.operation(class, &code, index, Detail::Exact),
            };
            current = fingerprint(&(current, operation, local.filter(|_| !is_store)));
            if is_store {
                setters.extend(instruction.local().map(|slot| (slot, current)));
            }
            if depths.get(index + 1).is_none_or(|&depth| depth == 0) || !instruction.falls_through() {
                statements.push(std::mem::take(&mut current));
            }
        }
        statements.extend((current != 0).then_some(current));
        statements
    }

    fn append<'n>(&'n self, place: Place<'n, 'a>, detail: Detail, open: &mut Vec<&'n Member<'a>>, list: &mut Vec<u64>) {
        let (class, method) = place;
        if open.len() > MAX_NESTING || open.iter().any(|&known| std::ptr::eq(known, method)) {
            return;
        }
        let code = match class.code(method) {
            Ok(Some(code)) => code,
            Ok(None) => return,
            Err(_) => return list.push(fingerprint(&&class.bytes[method.span.clone()])),
        };
        open.push(method);
        let parameters = descriptor::parameters(method.descriptor).map(descriptor::slots).sum::<u32>();
        let fixed = parameters + u32::from(!method.is(access::STATIC));
        let mut locals: FxHashMap<u16, usize> = (0..fixed as u16).zip(0..).collect();
        for (index, instruction) in code.instructions.iter().enumerate() {
            let next = locals.len();
            let local = instruction.local().map(|slot| *locals.entry(slot).or_insert(next));
            let targets = match (&instruction.operand, detail) {
                (_, Detail::Loose) => Vec::new(),
                (Operand::Jump(target), _) => vec![*target],
                (Operand::Switch(switch), _) => {
                    self.switch_cases(class, &code, index).iter().map(|case| case.1).chain([switch.default]).collect()
                }
                _ => Vec::new(),
            };
            list.push(fingerprint(&(self.operation(class, &code, index, detail), local, targets)));
            let nested = (detail != Detail::Shallow).then(|| self.nested(class, instruction));
            for part in nested.into_iter().flatten() {
                if detail == Detail::Exact && part.0.name != class.name {
                    list.push(fingerprint(&(without_numbering(part.1.name), &part.0.interfaces)));
                }
                self.append(part, detail, open, list);
            }
        }
        for handler in code.handlers.iter().filter(|_| detail != Detail::Loose) {
            let caught = class.pool.class(handler.catches).ok();
            list.push(fingerprint(&(handler.start, handler.end, handler.target, caught)));
        }
        open.pop();
    }

    /// An instruction without its local and its targets.
    fn operation(&self, class: &ClassFile<'a>, code: &Code, index: usize, detail: Detail) -> u64 {
        let instruction = &code.instructions[index];
        if let Some(literal) = literal(class, instruction) {
            return fingerprint(&literal);
        }
        let operand = match instruction.operand {
            Operand::Int(value) => value.to_string(),
            Operand::Increment { by, .. } => by.to_string(),
            Operand::Constant(constant) => self.constant(class, constant, detail),
            Operand::Array { class: array, dimensions } => {
                format!("{}{dimensions}", self.constant(class, array, detail))
            }
            Operand::Switch(_) => {
                let keys: Vec<_> = self.switch_cases(class, code, index).into_iter().map(|case| case.0).collect();
                return fingerprint(&keys);
            }
            _ => String::new(),
        };
        let is_instance_call = matches!(instruction.op, INVOKESPECIAL | INVOKEINTERFACE);
        let op = if detail == Detail::Loose && is_instance_call { INVOKEVIRTUAL } else { instruction.op };
        fingerprint(&(op, operand))
    }

    pub(super) fn constant(&self, class: &ClassFile<'a>, index: u16, detail: Detail) -> String {
        let pool = &class.pool;
        let spelled = match pool.get(index) {
            Constant::Class(_) => pool.class(index).map(|name| class_name(class, name, detail)),
            Constant::MethodType(types) => pool.utf8(types).map(|types| types_name(class, types, detail)),
            Constant::Field { .. } | Constant::Method { .. } | Constant::MethodHandle { .. } => {
                pool.handle(index).or(pool.member(index)).map(|member| self.member(class, member, detail))
            }
            Constant::Dynamic { bootstrap, .. } => pool.member(index).map(|site| {
                let arguments = class.bootstraps.get(usize::from(bootstrap)).into_iter().flatten();
                // A dynamic constant can only be built from earlier ones, which also rules out a cycle.
                let is_earlier = |&&argument: &&u16| {
                    !matches!(pool.get(argument), Constant::Dynamic { bootstrap: inner, .. } if inner >= bootstrap)
                };
                let arguments: Vec<_> = arguments.filter(is_earlier).map(|&a| self.constant(class, a, detail)).collect();
                format!("{}{}{arguments:?}", text(site.name), types_name(class, site.descriptor, detail))
            }),
            _ => Ok(format!("{:?}", constant_literal(class, index))),
        };
        spelled.unwrap_or_default()
    }

    fn member(&self, class: &ClassFile<'a>, member: MemberRef<'a>, detail: Detail) -> String {
        let owner = match detail {
            Detail::Exact | Detail::Shallow => Some(member.owner),
            Detail::Loose => self.owner(class, member),
        };
        let is_junit = owner.is_some_and(|owner| owner.starts_with(b"junit/") || owner.starts_with(b"org/junit/"));
        if is_junit && detail == Detail::Loose {
            return text(member.name).into();
        }
        // A lambda is named after its method, which may have been renamed.
        let name = if self.generated_method(member).is_some() { "".into() } else { without_numbering(member.name) };
        let owner = owner.map(|owner| class_name(class, owner, detail)).unwrap_or_default();
        format!("{owner}.{name}{}", types_name(class, member.descriptor, detail))
    }
}

/// Loosely, the class that the code is in has no name, since a move changes it.
fn class_name(user: &ClassFile, name: &[u8], detail: Detail) -> String {
    let is_own = user.name.strip_prefix(name).is_some_and(|rest| rest.is_empty() || rest.starts_with(b"$"));
    match detail {
        Detail::Exact | Detail::Shallow => without_numbering(name),
        Detail::Loose if is_own => String::new(),
        Detail::Loose => simple_name(name),
    }
}

fn types_name(user: &ClassFile, types: &[u8], detail: Detail) -> String {
    if detail != Detail::Loose {
        return without_numbering(types);
    }
    let one = |field: &[u8]| match descriptor::class_in(field) {
        Some(name) => format!("{}{};", "[".repeat(field.len() - name.len() - 2), class_name(user, name, detail)),
        None => text(field).into(),
    };
    if types.starts_with(b"(") {
        descriptor::parameters(types).chain([descriptor::return_type(types)]).map(one).collect()
    } else {
        one(types)
    }
}
