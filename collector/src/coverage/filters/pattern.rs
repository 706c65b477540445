//! Matches a sequence of instructions, one `?` at a time.

use suitescope_classfile::op::*;
use suitescope_classfile::{Annotation, ClassFile, Code, Constant, Handler, Instruction, Member, MemberRef, Operand};

/// Ends a pattern unless the condition holds.
pub fn require(condition: bool) -> Option<()> {
    condition.then_some(())
}

/// The method that a filter looks at.
#[derive(Clone, Copy)]
pub struct Body<'b> {
    pub class: &'b ClassFile<'b>,
    pub method: &'b Member<'b>,
    pub code: &'b Code<'b>,
}

impl<'b> Body<'b> {
    pub fn at(self, instruction: u32) -> Cursor<'b> {
        Cursor { body: self, at: instruction, locals: Vec::new() }
    }

    pub fn get(self, instruction: u32) -> Option<&'b Instruction> {
        self.code.instructions.get(instruction as usize)
    }

    pub fn is(self, instruction: u32, op: u8) -> bool {
        self.get(instruction).is_some_and(|found| found.op == op)
    }

    pub fn length(self) -> u32 {
        self.code.instructions.len() as u32
    }

    /// The method that this instruction calls, if it is a call.
    pub fn called_at(self, instruction: u32) -> Option<MemberRef<'b>> {
        self.class.pool.member(self.get(instruction).filter(|found| found.is_call())?.constant()?).ok()
    }

    pub fn is_annotated(self, descriptor: &str) -> bool {
        let all = Annotation::all(&self.method.attributes, &self.class.pool);
        all.iter().any(|annotation| annotation.descriptor == descriptor.as_bytes())
    }

    pub fn positions_of(self, ops: &[u8]) -> impl Iterator<Item = u32> {
        (0..).zip(&self.code.instructions).filter(|(_, found)| ops.contains(&found.op)).map(|(index, _)| index)
    }

    /// The handlers that catch this class or, with `None`, everything.
    pub fn handlers(self, class: Option<&str>) -> impl Iterator<Item = &'b Handler> {
        let catches = move |handler: &&Handler| self.class.pool.class(handler.catches).ok() == class.map(str::as_bytes);
        self.code.handlers.iter().filter(catches)
    }
}

/// What a pattern calls a local variable: a word, and a number where it has several of the kind.
type LocalName = (&'static str, u32);

/// Each method matches the next instructions and moves past them. After a `None` it may stand anywhere.
#[derive(Clone)]
pub struct Cursor<'b> {
    pub body: Body<'b>,
    /// The next instruction to match.
    pub at: u32,
    locals: Vec<(LocalName, u16)>,
}

impl<'b> Cursor<'b> {
    pub fn any(&mut self) -> Option<&'b Instruction> {
        self.at += 1;
        self.body.get(self.at - 1)
    }

    pub fn op(&mut self, op: u8) -> Option<&'b Instruction> {
        self.any().filter(|instruction| instruction.op == op)
    }

    pub fn ops(&mut self, ops: &[u8]) -> Option<()> {
        ops.iter().try_for_each(|&op| self.op(op).map(drop))
    }

    /// Matches `pattern` if it is next, and otherwise stays where it is.
    pub fn maybe<T>(&mut self, pattern: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let mut ahead = self.clone();
        let found = pattern(&mut ahead)?;
        *self = ahead;
        Some(found)
    }

    /// Finds the nearest earlier place where `pattern` matches with the same locals.
    pub fn search_back(&self, from: u32, pattern: impl Fn(&mut Self) -> Option<()>) -> Option<(u32, Self)> {
        (0..=from).rev().find_map(|at| {
            let mut there = Self { at, ..self.clone() };
            pattern(&mut there).map(|()| (at, there))
        })
    }

    /// A load or store, of the same local as wherever this name was matched before.
    pub fn local(&mut self, op: u8, name: &'static str) -> Option<()> {
        self.nth_local(op, (name, 0))
    }

    pub fn nth_local(&mut self, op: u8, name: LocalName) -> Option<()> {
        let slot = self.op(op)?.local()?;
        if let Some(&(_, known)) = self.locals.iter().find(|(other, _)| *other == name) {
            return require(known == slot);
        }
        self.locals.push((name, slot));
        Some(())
    }

    pub fn jump(&mut self, op: u8) -> Option<u32> {
        if let Operand::Jump(target) = self.op(op)?.operand { Some(target) } else { None }
    }

    pub fn switch(&mut self) -> Option<&'b suitescope_classfile::Switch> {
        if let Operand::Switch(switch) = &self.any()?.operand { Some(switch) } else { None }
    }

    pub fn member(&mut self, op: u8) -> Option<MemberRef<'b>> {
        self.body.class.pool.member(self.op(op)?.constant()?).ok()
    }

    /// A call of `Owner.name(descriptor)`.
    pub fn call(&mut self, op: u8, method: &str) -> Option<()> {
        let found = self.member(op)?;
        require([found.owner, b".", found.name, found.descriptor].concat() == method.as_bytes())
    }

    pub fn new_object(&mut self, class: &str) -> Option<()> {
        require(self.body.class.pool.class(self.op(NEW)?.constant()?) == Ok(class.as_bytes()))?;
        self.ops(&[DUP])
    }

    pub fn text_starting(&mut self, start: &str) -> Option<()> {
        let pool = &self.body.class.pool;
        let Constant::String(text) = pool.get(self.op(LDC)?.constant()?) else { return None };
        require(pool.utf8(text).ok()?.starts_with(start.as_bytes()))
    }

    pub fn this(&mut self) -> Option<()> {
        require(self.op(ALOAD)?.local()? == 0)
    }
}
