//! Follows reference types through a method, to find a value used as a supertype that it no longer has.
//!
//! The verifier would refuse the method's whole class for it. One pass in code order is enough, since each value is
//! checked where it is made or stored against every type that a later frame could give it.

use rustc_hash::FxHashMap;

use super::Resolver;
use super::check::{Linker, element};
use suitescope_classfile::Reader;
use suitescope_classfile::op::*;
use suitescope_classfile::{ClassFile, Code, Instruction, Member, Result, access, binary_name, descriptor};

const THROWABLE: &[u8] = b"java/lang/Throwable";

/// The class of a stack or local slot; of an array, its element's.
type Slot<'a> = Option<&'a [u8]>;

struct Flow<'a, 'l> {
    home: &'l Resolver<'l>,
    away: &'l Resolver<'l>,
    class: &'l ClassFile<'a>,
    returns: Slot<'a>,
    in_frames: &'l [&'a [u8]],
    stack: Vec<Slot<'a>>,
    locals: FxHashMap<u16, Slot<'a>>,
    lost: Option<String>,
}

pub(super) fn lost_assignment<'a>(
    linker: &Linker,
    class: &ClassFile<'a>,
    method: &Member<'a>,
    code: &Code<'a>,
    in_frames: &[&'a [u8]],
) -> Option<String> {
    let this = (!method.is(access::STATIC)).then_some(Some(class.name));
    let parameters = this.into_iter().chain(descriptor::parameters(method.descriptor).flat_map(slots_of));
    let returns = descriptor::class_in(descriptor::return_type(method.descriptor));
    let locals = (0..).zip(parameters).collect();
    let mut flow =
        Flow { home: linker.home, away: linker.away, class, returns, in_frames, stack: Vec::new(), locals, lost: None };
    let mut stack_at = FxHashMap::default();
    for handler in &code.handlers {
        let caught = class.pool.class(handler.catches).ok();
        flow.assign(caught, Some(THROWABLE));
        stack_at.insert(handler.target, vec![caught]);
    }
    for (index, instruction) in (0..).zip(&code.instructions) {
        if let Some(stack) = stack_at.remove(&index) {
            flow.merge(flow.stack.last().copied().flatten());
            flow.stack = stack;
        }
        flow.step(instruction).ok()?;
        stack_at.extend(instruction.targets().into_iter().map(|target| (target, flow.stack.clone())));
        if !instruction.falls_through() {
            flow.merge(flow.stack.last().copied().flatten());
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
                let member = pool.member(constant)?;
                let has_receiver = !matches!(instruction.op, GETSTATIC | PUTSTATIC | INVOKESTATIC | INVOKEDYNAMIC);
                let mut targets: Vec<Slot> = has_receiver.then_some(Some(element(member.owner))).into_iter().collect();
                if instruction.is_call() {
                    targets.extend(descriptor::parameters(member.descriptor).flat_map(slots_of));
                    pushed = descriptor::class_in(descriptor::return_type(member.descriptor));
                } else {
                    pushed = descriptor::class_in(member.descriptor);
                    targets.push(pushed);
                }
                for (value, target) in popped.into_iter().zip(targets) {
                    self.assign(value, target);
                }
            }
            _ => {}
        }
        self.stack.extend(std::iter::repeat_n(pushed, pushes as usize));
        Ok(())
    }

    fn merge(&mut self, value: Slot) {
        for &target in self.in_frames {
            self.assign(value, Some(element(target)));
        }
    }

    fn assign(&mut self, value: Slot, target: Slot) {
        let (Some(value), Some(target), None) = (value, target, &self.lost) else { return };
        if value == target || value.starts_with(b"java/") {
            return;
        }
        let away = self.away.ancestry(value);
        if away.complete && !away.has(target) && self.home.ancestry(value).has(target) {
            self.lost = Some(format!("class {} is not a {}", binary_name(value), binary_name(target)));
        }
    }
}

/// The distinct classes that a method's stack map frames name, which the verifier may load.
pub(super) fn classes_in_frames<'a>(class: &ClassFile<'a>, code: &Code) -> Vec<&'a [u8]> {
    let mut names = Vec::new();
    let mut read_type = |reader: &mut Reader| {
        match reader.u8()? {
            7 => names.push(class.pool.class(reader.u16()?)?),
            8 => drop(reader.u16()?),
            _ => {}
        }
        Ok(())
    };
    for table in code.attributes.iter().filter(|attribute| attribute.name == b"StackMapTable") {
        let _ = Reader::new(table.data).list(|reader| {
            let kind = reader.u8()?;
            reader.take(if kind < 128 { 0 } else { 2 })?;
            match kind {
                64..=127 | 247 => read_type(reader),
                252..=254 => (251..kind).try_for_each(|_| read_type(reader)),
                255 => (0..2).try_for_each(|_| reader.list(&mut read_type).map(drop)),
                _ => Ok(()),
            }
        });
    }
    names.sort_unstable();
    names.dedup();
    names
}
