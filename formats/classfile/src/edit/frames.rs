//! Stack map frames: read in full, then written again at new offsets. None is ever merged, so no class is loaded.

use super::ClassEditor;
use crate::reader::Reader;
use crate::{ClassFile, Code, Error, Member, Result, access, descriptor};

/// The most locals, summed over a method's frames, that we are willing to hold.
const MAX_EXPANDED: usize = 1 << 22;

pub(super) const TOP: u8 = 0;
pub(super) const INTEGER: u8 = 1;
pub(super) const FLOAT: u8 = 2;
pub(super) const DOUBLE: u8 = 3;
pub(super) const LONG: u8 = 4;
pub(super) const NULL: u8 = 5;
pub(super) const UNINITIALIZED_THIS: u8 = 6;
const OBJECT: u8 = 7;
const UNINITIALIZED: u8 = 8;

// The kinds of frame. The first two are ranges, whose lowest six bits hold the distance from the frame before.
const SAME: u8 = 0;
const SAME_LAST: u8 = 63;
const ONE_ON_STACK: u8 = 64;
const ONE_ON_STACK_LAST: u8 = 127;
const ONE_ON_STACK_EXTENDED: u8 = 247;
const CHOP_3: u8 = 248;
const CHOP_1: u8 = 250;
const SAME_EXTENDED: u8 = 251;
const APPEND_1: u8 = 252;
const APPEND_3: u8 = 254;
const FULL: u8 = 255;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type<'a> {
    /// A tag with no operand.
    Plain(u8),
    /// A class constant.
    Object(u16),
    /// A class that may have no constant yet.
    Named(&'a [u8]),
    /// The object of the `new` at this instruction.
    Uninitialized(u32),
}

impl<'a> Type<'a> {
    pub fn of(descriptor: &'a [u8]) -> Self {
        match descriptor {
            b"F" => Self::Plain(FLOAT),
            b"D" => Self::Plain(DOUBLE),
            b"J" => Self::Plain(LONG),
            [b'L', name @ .., b';'] => Self::Named(name),
            [b'[', ..] => Self::Named(descriptor),
            _ => Self::Plain(INTEGER),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Frame<'a> {
    pub locals: Vec<Type<'a>>,
    pub stack: Vec<Type<'a>>,
}

impl<'a> Frame<'a> {
    /// The frame that the JVM derives from a method's descriptor.
    pub fn initial(class: &ClassFile<'a>, method: &Member<'a>) -> Self {
        let mut locals = Vec::new();
        if !method.is(access::STATIC) && method.name != b"<clinit>" {
            locals.push(if method.name == b"<init>" {
                Type::Plain(UNINITIALIZED_THIS)
            } else {
                Type::Named(class.name)
            });
        }
        locals.extend(descriptor::parameters(method.descriptor).map(Type::of));
        Self { locals, stack: Vec::new() }
    }

    /// Pads the locals up to `slot`, and puts a reference there.
    pub fn add_local(&mut self, slot: u16, class: &'a [u8]) {
        let used = self.locals.len() + self.locals.iter().filter(|t| matches!(t, Type::Plain(DOUBLE | LONG))).count();
        self.locals.extend(std::iter::repeat_n(Type::Plain(TOP), usize::from(slot).saturating_sub(used)));
        self.locals.push(Type::Named(class));
    }
}

/// Each frame of the method, with its instruction, in order.
pub(super) fn read<'a>(code: &Code<'a>, initial: &Frame<'a>) -> Result<Vec<(u32, Frame<'a>)>> {
    let Some(table) = code.attributes.iter().find(|attribute| attribute.name == b"StackMapTable") else {
        return Ok(Vec::new());
    };
    let read_type = |reader: &mut Reader| {
        Ok(match reader.u8()? {
            OBJECT => Type::Object(reader.u16()?),
            UNINITIALIZED => Type::Uninitialized(code.instruction_at(reader.u16()?.into())?),
            tag => Type::Plain(tag),
        })
    };
    let (mut locals, mut next_offset, mut expanded) = (initial.locals.clone(), 0, 0);
    Reader::new(table.data).list(|reader| {
        let kind = reader.u8()?;
        let offset = next_offset + if kind <= ONE_ON_STACK_LAST { u32::from(kind % 64) } else { reader.u16()?.into() };
        next_offset = offset + 1;
        let mut stack = Vec::new();
        match kind {
            SAME..=SAME_LAST | SAME_EXTENDED => {}
            ONE_ON_STACK..=ONE_ON_STACK_LAST | ONE_ON_STACK_EXTENDED => stack.push(read_type(reader)?),
            CHOP_3..=CHOP_1 => locals.truncate(locals.len().saturating_sub(usize::from(SAME_EXTENDED - kind))),
            APPEND_1..=APPEND_3 => {
                for _ in SAME_EXTENDED..kind {
                    locals.push(read_type(reader)?);
                }
            }
            FULL => (locals, stack) = (reader.list(read_type)?, reader.list(read_type)?),
            _ => return Err(Error::Malformed("a stack map frame has an unknown kind")),
        }
        expanded += locals.len().max(code.max_locals.into());
        if expanded > MAX_EXPANDED {
            return Err(Error::CodeTooLong);
        }
        Ok((code.instruction_at(offset)?, Frame { locals: locals.clone(), stack }))
    })
}

/// The contents of a `StackMapTable`, from frames at ascending offsets.
pub(super) fn write(
    editor: &mut ClassEditor,
    initial: &Frame,
    frames: &[(u16, &Frame)],
    offset_of_new: impl Fn(u32) -> u16,
) -> Result<Vec<u8>> {
    let mut writer = Writer { editor, offset_of_new, named: Vec::new(), out: Vec::new() };
    writer.u16(frames.len() as u16);
    let (mut locals, mut next_offset) = (&initial.locals, 0);
    for &(offset, frame) in frames {
        let kind = match (frame.locals == *locals, frame.stack.len()) {
            (true, 0) => SAME_EXTENDED,
            (true, 1) => ONE_ON_STACK_EXTENDED,
            _ => FULL,
        };
        writer.out.push(kind);
        writer.u16(offset - next_offset);
        if kind == FULL {
            writer.u16(frame.locals.len() as u16);
            writer.types(&frame.locals)?;
            writer.u16(frame.stack.len() as u16);
        }
        writer.types(&frame.stack)?;
        (locals, next_offset) = (&frame.locals, offset + 1);
    }
    Ok(writer.out)
}

struct Writer<'w, 'c, 'a, F> {
    editor: &'w mut ClassEditor<'c, 'a>,
    offset_of_new: F,
    /// The constants of the few [`Type::Named`] classes, which every frame repeats.
    named: Vec<(&'w [u8], u16)>,
    out: Vec<u8>,
}

impl<'w, F: Fn(u32) -> u16> Writer<'w, '_, '_, F> {
    fn u16(&mut self, value: u16) {
        self.out.extend(value.to_be_bytes());
    }

    fn types(&mut self, types: &[Type<'w>]) -> Result<()> {
        for &entry in types {
            let (tag, operand) = match entry {
                Type::Plain(tag) => (tag, None),
                Type::Object(class) => (OBJECT, Some(class)),
                Type::Named(name) => (OBJECT, Some(self.constant_of(name)?)),
                Type::Uninitialized(instruction) => (UNINITIALIZED, Some((self.offset_of_new)(instruction))),
            };
            self.out.push(tag);
            if let Some(operand) = operand {
                self.u16(operand);
            }
        }
        Ok(())
    }

    fn constant_of(&mut self, name: &'w [u8]) -> Result<u16> {
        if let Some(&(_, class)) = self.named.iter().find(|&&(known, _)| known == name) {
            return Ok(class);
        }
        let class = self.editor.class(name)?;
        self.named.push((name, class));
        Ok(class)
    }
}
