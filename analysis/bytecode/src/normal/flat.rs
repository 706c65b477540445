//! A method as a flat list of instructions, each a hash of what it does.

use std::ops::Range;

use rustc_hash::FxHashMap;
use suitescope_classfile::op::*;
use suitescope_classfile::{ClassFile, Code, Member, Operand, access, descriptor};

use super::classes::{Normaliser, Place, may_enter};
use super::hash::fingerprint;
use super::names::{literal, without_numbering};
use super::spell::Detail;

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
                // Arms that were not taken did not run.
                Operand::Switch(_) => 0,
                _ => self.operation(class, &code, index, Detail::Exact),
            };
            let read_local = if is_store { None } else { local };
            current = fingerprint(&(current, operation, read_local));
            if is_store {
                setters.extend(instruction.local().map(|slot| (slot, current)));
            }
            if depths.get(index + 1).is_none_or(|&depth| depth == 0) || !instruction.falls_through() {
                statements.push(std::mem::take(&mut current));
            }
        }
        if current != 0 {
            statements.push(current);
        }
        statements
    }

    /// `open` are the methods that this one is a part of.
    fn append<'n>(&'n self, place: Place<'n, 'a>, detail: Detail, open: &mut Vec<&'n Member<'a>>, list: &mut Vec<u64>) {
        let (class, method) = place;
        if !may_enter(open, method) {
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
        // Parameters keep their slots. Other locals are numbered as they first appear, so an unused one is no change.
        let mut locals: FxHashMap<u16, usize> = (0..fixed as u16).zip(0..).collect();
        for (index, instruction) in code.instructions.iter().enumerate() {
            let next = locals.len();
            let local = instruction.local().map(|slot| *locals.entry(slot).or_insert(next));
            let targets = if detail == Detail::Loose { Vec::new() } else { self.targets(class, &code, index) };
            list.push(fingerprint(&(self.operation(class, &code, index, detail), local, targets)));
            if detail == Detail::Shallow {
                continue;
            }
            for (part_class, part) in self.nested(class, instruction) {
                // It matters which method of which interface an anonymous class's code stands in.
                if detail == Detail::Exact && part_class.name != class.name {
                    list.push(fingerprint(&(without_numbering(part.name), &part_class.interfaces)));
                }
                self.append((part_class, part), detail, open, list);
            }
        }
        if detail != Detail::Loose {
            for handler in &code.handlers {
                let caught = class.pool.class(handler.catches).ok();
                list.push(fingerprint(&(handler.start, handler.end, handler.target, caught)));
            }
        }
        open.pop();
    }

    /// Where an instruction can jump to; for a switch, in the order of its sorted arms.
    fn targets(&self, class: &ClassFile, code: &Code, index: usize) -> Vec<u32> {
        match &code.instructions[index].operand {
            Operand::Jump(target) => vec![*target],
            Operand::Switch(switch) => {
                self.switch_arms(class, code, index).iter().map(|arm| arm.target).chain([switch.default]).collect()
            }
            _ => Vec::new(),
        }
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
                let keys: Vec<_> = self.switch_arms(class, code, index).into_iter().map(|arm| arm.key).collect();
                return fingerprint(&keys);
            }
            _ => String::new(),
        };
        // A moved test may reach the same method in another way.
        let is_instance_call = matches!(instruction.op, INVOKESPECIAL | INVOKEINTERFACE);
        let op = if detail == Detail::Loose && is_instance_call { INVOKEVIRTUAL } else { instruction.op };
        fingerprint(&(op, operand))
    }
}
