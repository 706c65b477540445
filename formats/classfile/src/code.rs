//! A method's code as a list of instructions, where every position is an index into that list.

use crate::op::*;
use crate::reader::Reader;
use crate::{Attribute, Error, Instruction, Operand, Pool, Result, Switch};

#[derive(Clone, Debug)]
pub struct Code<'a> {
    pub max_stack: u16,
    pub max_locals: u16,
    pub bytes: &'a [u8],
    /// Never empty.
    pub instructions: Vec<Instruction>,
    pub handlers: Vec<Handler>,
    pub attributes: Vec<Attribute<'a>>,
}

/// A row of the exception table: where control goes when one of these instructions throws.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    pub start: u32,
    /// Exclusive.
    pub end: u32,
    pub target: u32,
    /// The class constant that it catches; 0 for any.
    pub catches: u16,
}

impl<'a> Code<'a> {
    pub(crate) fn parse(data: &'a [u8], pool: &Pool<'a>) -> Result<Self> {
        let mut reader = Reader::new(data);
        let (max_stack, max_locals, length) = (reader.u16()?, reader.u16()?, reader.u32()?);
        if !(1..=u32::from(u16::MAX)).contains(&length) {
            return Err(Error::Malformed("a method's code has an impossible length"));
        }
        let bytes = reader.take(length as usize)?;
        let mut instructions = Vec::with_capacity(bytes.len() / 2 + 1);
        let mut cursor = Reader::new(bytes);
        while cursor.remaining() > 0 {
            let offset = cursor.position as u32;
            let (op, operand) = decode(&mut cursor)?;
            instructions.push(Instruction { op, starts_line: false, line: 0, offset, operand });
        }
        let mut code = Self { max_stack, max_locals, bytes, instructions, handlers: vec![], attributes: vec![] };
        code.resolve_jumps()?;
        code.handlers = reader.list(|reader| {
            let start = code.instruction_at(reader.u16()?.into())?;
            let end = code.boundary_at(reader.u16()?.into())?;
            Ok(Handler { start, end, target: code.instruction_at(reader.u16()?.into())?, catches: reader.u16()? })
        })?;
        code.attributes = Attribute::read_all(&mut reader, pool)?;
        code.assign_lines()?;
        Ok(code)
    }

    /// The instruction that starts at this byte offset.
    pub fn instruction_at(&self, offset: u32) -> Result<u32> {
        let found = self.instructions.binary_search_by_key(&offset, |instruction| instruction.offset);
        found.map(|index| index as u32).map_err(|_| Error::Malformed("an offset is not the start of an instruction"))
    }

    /// As [`Self::instruction_at`], where the end of the code counts as one past the last instruction.
    pub fn boundary_at(&self, offset: u32) -> Result<u32> {
        if offset as usize == self.bytes.len() {
            Ok(self.instructions.len() as u32)
        } else {
            self.instruction_at(offset)
        }
    }

    /// The bytes of one instruction.
    pub fn encoded(&self, index: usize) -> &'a [u8] {
        let end = self.instructions.get(index + 1).map_or(self.bytes.len(), |next| next.offset as usize);
        &self.bytes[self.instructions[index].offset as usize..end]
    }

    /// Turns the targets of jumps from byte offsets into positions.
    fn resolve_jumps(&mut self) -> Result<()> {
        for index in 0..self.instructions.len() {
            let mut operand = std::mem::replace(&mut self.instructions[index].operand, Operand::None);
            match &mut operand {
                Operand::Jump(target) => *target = self.instruction_at(*target)?,
                Operand::Switch(switch) => {
                    for target in switch.cases.iter_mut().map(|(_, target)| target).chain([&mut switch.default]) {
                        *target = self.instruction_at(*target)?;
                    }
                }
                _ => {}
            }
            self.instructions[index].operand = operand;
        }
        Ok(())
    }

    fn assign_lines(&mut self) -> Result<()> {
        for table in self.attributes.iter().filter(|attribute| attribute.name == b"LineNumberTable") {
            for (offset, line) in Reader::new(table.data).list(|reader| Ok((reader.u16()?, reader.u16()?)))? {
                if let Ok(index) = self.instruction_at(offset.into()) {
                    let instruction = &mut self.instructions[index as usize];
                    (instruction.starts_line, instruction.line) = (true, line);
                }
            }
        }
        // An entry holds until the next one.
        let mut line = 0;
        for instruction in &mut self.instructions {
            if instruction.starts_line { line = instruction.line } else { instruction.line = line }
        }
        Ok(())
    }
}

/// Reads one instruction. Jump targets are still byte offsets.
fn decode(reader: &mut Reader) -> Result<(u8, Operand)> {
    let at = reader.position as u32;
    let op = reader.u8()?;
    Ok(match op {
        BIPUSH | NEWARRAY => (op, Operand::Int((reader.u8()? as i8).into())),
        SIPUSH => (op, Operand::Int((reader.u16()? as i16).into())),
        LDC => (op, Operand::Constant(reader.u8()?.into())),
        LDC_W | LDC2_W => (LDC, Operand::Constant(reader.u16()?)),
        ILOAD..=ALOAD | ISTORE..=ASTORE | RET => (op, Operand::Local(reader.u8()?.into())),
        ILOAD_0..=ALOAD_3 => (ILOAD + (op - ILOAD_0) / 4, Operand::Local(((op - ILOAD_0) % 4).into())),
        ISTORE_0..=ASTORE_3 => (ISTORE + (op - ISTORE_0) / 4, Operand::Local(((op - ISTORE_0) % 4).into())),
        IINC => (op, Operand::Increment { local: reader.u8()?.into(), by: (reader.u8()? as i8).into() }),
        IFEQ..=JSR | IFNULL | IFNONNULL => (op, Operand::Jump(at.wrapping_add_signed((reader.u16()? as i16).into()))),
        GOTO_W | JSR_W => (op - GOTO_W + GOTO, Operand::Jump(at.wrapping_add(reader.u32()?))),
        TABLESWITCH | LOOKUPSWITCH => (op, Operand::Switch(Box::new(decode_switch(reader, op, at)?))),
        GETSTATIC..=INVOKESTATIC | NEW | ANEWARRAY | CHECKCAST | INSTANCEOF => (op, Operand::Constant(reader.u16()?)),
        INVOKEINTERFACE | INVOKEDYNAMIC => (op, Operand::Constant((reader.u32()? >> 16) as u16)),
        MULTIANEWARRAY => (op, Operand::Array { class: reader.u16()?, dimensions: reader.u8()? }),
        WIDE => match reader.u8()? {
            IINC => (IINC, Operand::Increment { local: reader.u16()?, by: reader.u16()? as i16 }),
            op @ (ILOAD..=ALOAD | ISTORE..=ASTORE | RET) => (op, Operand::Local(reader.u16()?)),
            _ => return Err(Error::Malformed("an instruction cannot be wide")),
        },
        _ if op > JSR_W => return Err(Error::Malformed("an opcode is unknown")),
        _ => (op, Operand::None),
    })
}

fn decode_switch(reader: &mut Reader, op: u8, at: u32) -> Result<Switch> {
    // Padding aligns the table to four bytes.
    reader.take(3 - at as usize % 4)?;
    let default = at.wrapping_add(reader.u32()?);
    let mut cases = Vec::new();
    if op == TABLESWITCH {
        for key in reader.u32()? as i32..=reader.u32()? as i32 {
            cases.push((key, at.wrapping_add(reader.u32()?)));
        }
    } else {
        for _ in 0..reader.u32()? {
            cases.push((reader.u32()? as i32, at.wrapping_add(reader.u32()?)));
        }
    }
    if op == TABLESWITCH && cases.is_empty() {
        return Err(Error::Malformed("a switch's table is empty"));
    }
    Ok(Switch { default, cases })
}
