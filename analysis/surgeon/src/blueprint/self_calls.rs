//! Finds the calls in a method whose receiver is `this`, by following it over the operand stack.

use suitescope_classfile::op::*;
use suitescope_classfile::{ClassFile, Code, Member, MemberRef, Pool, access};

#[derive(Clone, Copy)]
pub(super) struct SelfCall<'a> {
    pub line: u32,
    pub op: u8,
    pub callee: MemberRef<'a>,
}

/// For each slot, whether it holds `this` on every path.
type Stack = Vec<bool>;

pub(super) fn self_calls<'a>(class: &ClassFile<'a>, method: &Member<'a>) -> Vec<SelfCall<'a>> {
    let Some(code) = class.code(method).ok().flatten().filter(|_| !method.is(access::STATIC)) else {
        return Vec::new();
    };
    let stacks = stacks(&code, &class.pool).unwrap_or_default();
    let calls = code.instructions.iter().zip(stacks).filter_map(|(instruction, stack)| {
        matches!(instruction.op, INVOKEVIRTUAL | INVOKESPECIAL | INVOKEINTERFACE).then_some(())?;
        let (stack, (popped, _)) = (stack?, instruction.stack_effect(&class.pool).ok()?);
        stack[stack.len().checked_sub(popped as usize)?].then_some(())?;
        let callee = class.pool.member(instruction.constant()?).ok()?;
        Some(SelfCall { line: instruction.line.into(), op: instruction.op, callee })
    });
    calls.collect()
}

/// The stack before each reachable instruction; `None` for code that would not verify.
fn stacks(code: &Code, pool: &Pool) -> Option<Vec<Option<Stack>>> {
    let mut before: Vec<Option<Stack>> = vec![None; code.instructions.len()];
    let mut pending = vec![(0, Stack::new())];
    pending.extend(code.handlers.iter().map(|handler| (handler.target, vec![false])));
    while let Some((index, arriving)) = pending.pop() {
        let known = before.get_mut(index as usize)?;
        let mut stack = match known {
            Some(known) => known.iter().zip(arriving).map(|(&one, other)| one && other).collect(),
            None => arriving,
        };
        if known.replace(stack.clone()).as_ref() == Some(&stack) {
            continue;
        }
        let instruction = &code.instructions[index as usize];
        let (popped, pushed) = instruction.stack_effect(pool).ok()?;
        let mut taken = stack.split_off(stack.len().checked_sub(popped as usize)?);
        match instruction.op {
            ALOAD => stack.push(instruction.local() == Some(0)),
            CHECKCAST => stack.append(&mut taken),
            SWAP => stack.extend(taken.iter().rev()),
            DUP..=DUP2_X2 => stack.extend(taken[(2 * popped - pushed) as usize..].iter().chain(&taken)),
            _ => stack.extend((0..pushed).map(|_| false)),
        }
        pending.extend(instruction.targets().into_iter().map(|target| (target, stack.clone())));
        if instruction.falls_through() {
            // A subroutine takes its return address off the stack.
            stack.truncate(stack.len() - usize::from(instruction.op == JSR));
            pending.push((index + 1, stack));
        }
    }
    Some(before)
}
