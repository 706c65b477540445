//! A method's code, with the questions that the search for mutants asks of it.

use suitescope_classfile::{ClassFile, Code, Instruction, Member, MemberRef, Reader};

#[derive(Clone, Copy)]
pub(crate) struct Body<'c, 'a> {
    pub class: &'c ClassFile<'a>,
    pub method: &'c Member<'a>,
    pub code: &'c Code<'a>,
}

impl<'c, 'a> Body<'c, 'a> {
    pub fn instructions(self) -> impl DoubleEndedIterator<Item = (u32, &'c Instruction)> {
        self.code.instructions.iter().enumerate().map(|(position, instruction)| (position as u32, instruction))
    }

    pub fn get(self, position: u32) -> Option<&'c Instruction> {
        self.code.instructions.get(position as usize)
    }

    /// Whether these operations follow each other from here on.
    pub fn has(self, start: u32, ops: &[u8]) -> bool {
        (start..).zip(ops).all(|(position, &op)| self.get(position).is_some_and(|found| found.op == op))
    }

    pub fn local(self, position: u32) -> Option<u16> {
        self.get(position)?.local()
    }

    pub fn line(self, position: u32) -> u16 {
        self.get(position).map_or(0, |instruction| instruction.line)
    }

    /// The field or method that the instruction names.
    pub fn member(self, position: u32) -> Option<MemberRef<'a>> {
        self.class.pool.member(self.get(position)?.constant()?).ok()
    }

    /// Whether a jump or an exception leads to the instruction.
    pub fn is_target(self, position: u32) -> bool {
        self.code.handlers.iter().any(|handler| handler.target == position)
            || self.code.instructions.iter().any(|jump| jump.targets().contains(&position))
    }

    /// Whether the source has a name for the local that this instruction uses; `None` without debug information.
    pub fn names_local(self, position: u32) -> Option<bool> {
        let table = self.code.attributes.iter().find(|attribute| attribute.name == b"LocalVariableTable")?;
        let rows = Reader::new(table.data).list(|r| Ok([r.u16()?, r.u16()?, r.u16()?, r.u16()?, r.u16()?])).ok()?;
        let instruction = self.get(position)?;
        Some(rows.into_iter().any(|[start, length, name, _, slot]| {
            let is_live = (u32::from(start)..u32::from(start) + u32::from(length)).contains(&instruction.offset);
            // Up to Java 7, javac listed its own, such as `i$`.
            let is_users = self.class.pool.utf8(name).is_ok_and(|name| !name.ends_with(b"$"));
            is_live && is_users && Some(slot) == instruction.local()
        }))
    }
}
