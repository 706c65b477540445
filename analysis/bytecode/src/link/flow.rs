//! Follows reference types through a method, to find a value used as a supertype that it no longer has.
//!
//! The verifier would refuse the method's whole class for it. One pass in code order is enough, since each value is
//! checked where it is made or stored against every type that a later frame could give it.

use rustc_hash::FxHashMap;
use suitescope_classfile::op::*;
use suitescope_classfile::{ClassFile, Code, Instruction, Member, MemberRef, Result, access, binary_name, descriptor};

use super::names::element;
use super::resolver::Resolver;
use super::rules::Problem;

const THROWABLE: &[u8] = b"java/lang/Throwable";

/// The class of a stack or local slot; of an array, its element's.
type Slot<'a> = Option<&'a [u8]>;

struct Flow<'a, 'l> {
    own: &'l Resolver<'l>,
    other: &'l Resolver<'l>,
    class: &'l ClassFile<'a>,
    returns: Slot<'a>,
    in_frames: &'l [&'a [u8]],
    stack: Vec<Slot<'a>>,
    locals: FxHashMap<u16, Slot<'a>>,
    lost: Problem,
}

/// The first use of a value as a type that it has on `own` and lacks on `other`.
pub(super) fn lost_assignment<'a>(
    own: &Resolver,
    other: &Resolver,
    class: &ClassFile<'a>,
    method: &Member<'a>,
    code: &Code<'a>,
    in_frames: &[&'a [u8]],
) -> Problem {
    let mut parameters = if method.is(access::STATIC) { Vec::new() } else { vec![Some(class.name)] };
    parameters.extend(descriptor::parameters(method.descriptor).flat_map(slots_of));
    let returns = descriptor::class_in(descriptor::return_type(method.descriptor));
    let locals = (0..).zip(parameters).collect();
    let mut flow = Flow { own, other, class, returns, in_frames, stack: Vec::new(), locals, lost: None };
    // The stack that each handler and each target of a jump starts with.
    let mut stack_at = FxHashMap::default();
    for handler in &code.handlers {
        let caught = class.pool.class(handler.catches).ok();
        flow.assign(caught, Some(THROWABLE));
        stack_at.insert(handler.target, vec![caught]);
    }
    for (index, instruction) in (0..).zip(&code.instructions) {
        if let Some(stack) = stack_at.remove(&index) {
            flow.merge(flow.top());
            flow.stack = stack;
        }
        flow.step(instruction).ok()?;
        stack_at.extend(instruction.targets().into_iter().map(|target| (target, flow.stack.clone())));
        if !instruction.falls_through() {
            flow.merge(flow.top());
            flow.stack.clear();
        }
    }
    flow.lost
}

fn slots_of(descriptor: &[u8]) -> impl Iterator<Item = Slot<'_>> {
    std::iter::repeat_n(descriptor::class_in(descriptor), descriptor::slots(descriptor) as usize)
}

impl<'a> Flow<'a, '_> {
    fn step(&mut self, instruction: &Instruction) -> Result<()> {
        let pool = &self.class.pool;
        let (pops, pushes) = instruction.stack_effect(pool)?;
        let popped = self.stack.split_off(self.stack.len().saturating_sub(pops as usize));
        let first = popped.first().copied().flatten();
        let (constant, local) = (instruction.constant().unwrap_or_default(), instruction.local().unwrap_or_default());
        let mut pushed = None;
        match instruction.op {
            DUP..=DUP2_X2 => {
                let copied = popped.len().saturating_sub((pushes - pops) as usize);
                self.stack.extend(popped[copied..].iter().chain(&popped));
                return Ok(());
            }
            ALOAD => pushed = self.locals.get(&local).copied().flatten(),
            ASTORE => {
                self.merge(first);
                self.locals.insert(local, first);
            }
            AALOAD => pushed = first,
            AASTORE => self.assign(popped.last().copied().flatten(), first),
            ARETURN => self.assign(first, self.returns),
            ATHROW => self.assign(first, Some(THROWABLE)),
            NEW | ANEWARRAY | MULTIANEWARRAY | CHECKCAST => pushed = Some(element(pool.class(constant)?)),
            GETSTATIC..=INVOKEDYNAMIC => {
                pushed = self.use_member(instruction, pool.member(constant)?, popped);
            }
            _ => {}
        }
        self.stack.extend(std::iter::repeat_n(pushed, pushes as usize));
        Ok(())
    }

    /// Checks the operands of a call or of a field's use, and gives the class of its result.
    fn use_member(&mut self, instruction: &Instruction, member: MemberRef<'a>, operands: Vec<Slot>) -> Slot<'a> {
        let has_receiver = !matches!(instruction.op, GETSTATIC | PUTSTATIC | INVOKESTATIC | INVOKEDYNAMIC);
        let mut targets = if has_receiver { vec![Some(element(member.owner))] } else { Vec::new() };
        let result = if instruction.is_call() {
            targets.extend(descriptor::parameters(member.descriptor).flat_map(slots_of));
            descriptor::return_type(member.descriptor)
        } else {
            targets.push(descriptor::class_in(member.descriptor));
            member.descriptor
        };
        for (value, target) in operands.into_iter().zip(targets) {
            self.assign(value, target);
        }
        descriptor::class_in(result)
    }

    fn top(&self) -> Slot<'a> {
        self.stack.last().copied().flatten()
    }

    /// A value that lives on across a join may be taken for any class that a frame names.
    fn merge(&mut self, value: Slot) {
        for &target in self.in_frames {
            self.assign(value, Some(element(target)));
        }
    }

    fn assign(&mut self, value: Slot, target: Slot) {
        let (Some(value), Some(target), None) = (value, target, &self.lost) else { return };
        // The JDK's classes are the same on both paths.
        if value == target || value.starts_with(b"java/") {
            return;
        }
        let other = self.other.ancestry(value);
        if other.is_complete && !other.has(target) && self.own.ancestry(value).has(target) {
            self.lost = Some(format!("class {} is not a {}", binary_name(value), binary_name(target)));
        }
    }
}
