//! Finds the calls in a method whose receiver is `this`, by following it over the operand stack.

use suitescope_classfile::{ClassFile, Code, Instruction, Member, MemberRef, Pool, access, op};

/// An instruction that calls a method on `this` or `super`.
#[derive(Clone, Copy)]
pub(super) struct Invocation<'a> {
    pub line: u32,
    /// Whether it runs just the method that it names, as `super.m()` and constructors do, and no override.
    pub is_direct: bool,
    pub callee: MemberRef<'a>,
}

/// For each slot, whether it holds `this` on every path.
type Stack = Vec<bool>;

/// None for a static method, and for code that would not verify.
pub(super) fn invocations_on_this<'a>(class: &ClassFile<'a>, method: &Member<'a>) -> Vec<Invocation<'a>> {
    if method.is(access::STATIC) {
        return Vec::new();
    }
    let Ok(Some(code)) = class.code(method) else { return Vec::new() };
    let stacks = stacks(&code, &class.pool).unwrap_or_default();
    let steps = code.instructions.iter().zip(stacks);
    steps.filter_map(|(instruction, stack)| invocation_on_this(instruction, &stack?, &class.pool)).collect()
}

fn invocation_on_this<'a>(instruction: &Instruction, stack: &Stack, pool: &Pool<'a>) -> Option<Invocation<'a>> {
    if !matches!(instruction.op, op::INVOKEVIRTUAL | op::INVOKESPECIAL | op::INVOKEINTERFACE) {
        return None;
    }
    let (popped, _) = instruction.stack_effect(pool).ok()?;
    // The receiver lies under the arguments.
    let is_on_this = stack[stack.len().checked_sub(popped as usize)?];
    if !is_on_this {
        return None;
    }
    let callee = pool.member(instruction.constant()?).ok()?;
    Some(Invocation { line: instruction.line.into(), is_direct: instruction.op == op::INVOKESPECIAL, callee })
}

/// The stack before each instruction that can be reached; `None` for code that would not verify.
fn stacks(code: &Code, pool: &Pool) -> Option<Vec<Option<Stack>>> {
    let mut before: Vec<Option<Stack>> = vec![None; code.instructions.len()];
    let mut pending = vec![(0, Stack::new())];
    // A handler starts with just the exception.
    pending.extend(code.handlers.iter().map(|handler| (handler.target, vec![false])));
    while let Some((index, arriving)) = pending.pop() {
        let known = before.get_mut(index as usize)?;
        let mut stack: Stack = match known {
            Some(known) => known.iter().zip(arriving).map(|(&one, other)| one && other).collect(),
            None => arriving,
        };
        if known.as_ref() == Some(&stack) {
            continue;
        }
        *known = Some(stack.clone());

        let instruction = &code.instructions[index as usize];
        execute(instruction, pool, &mut stack)?;
        pending.extend(instruction.targets().into_iter().map(|target| (target, stack.clone())));
        if instruction.falls_through() {
            if instruction.op == op::JSR {
                // The subroutine has taken its return address by the time that it comes back.
                stack.pop();
            }
            pending.push((index + 1, stack));
        }
    }
    Some(before)
}

/// `None` if the stack runs out.
fn execute(instruction: &Instruction, pool: &Pool, stack: &mut Stack) -> Option<()> {
    let (popped, pushed) = instruction.stack_effect(pool).ok()?;
    let taken = stack.split_off(stack.len().checked_sub(popped as usize)?);
    match instruction.op {
        op::ALOAD => stack.push(instruction.local() == Some(0)),
        op::CHECKCAST => stack.extend(taken),
        op::SWAP => stack.extend(taken.iter().rev()),
        op::DUP..=op::DUP2_X2 => {
            // Each of these puts a copy of its top slots under all that it took.
            let copied = (pushed - popped) as usize;
            stack.extend(&taken[taken.len() - copied..]);
            stack.extend(&taken);
        }
        _ => stack.resize(stack.len() + pushed as usize, false),
    }
    Some(())
}
