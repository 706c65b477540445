//! Stack map frames: read in full, then written again at new offsets. None is ever inferred, so no class is loaded.

use super::ClassEditor;
use crate::reader::Reader;
use crate::{ClassFile, Code, Error, Member, Result, access, descriptor};

/// The most locals, summed over a method's frames, that we are willing to hold.
const MAX_EXPANDED: usize = 1 << 22;

const TOP: u8 = 0;
const INTEGER: u8 = 1;
const FLOAT: u8 = 2;
const DOUBLE: u8 = 3;
const LONG: u8 = 4;
const UNINITIALIZED_THIS: u8 = 6;
const OBJECT: u8 = 7;
const UNINITIALIZED: u8 = 8;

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
        let this = if method.name == b"<init>" { Type::Plain(UNINITIALIZED_THIS) } else { Type::Named(class.name) };
        let parameters = descriptor::parameters(method.descriptor).map(Type::of);
        let is_static = method.is(access::STATIC) || method.name == b"<clinit>";
        Self { locals: (!is_static).then_some(this).into_iter().chain(parameters).collect(), stack: Vec::new() }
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
        let offset = next_offset + if kind < 128 { u32::from(kind % 64) } else { reader.u16()?.into() };
        next_offset = offset + 1;
        let mut stack = Vec::new();
        match kind {
            0..=63 | 251 => {}
            64..=127 | 247 => stack.push(read_type(reader)?),
            248..=250 => locals.truncate(locals.len().saturating_sub(usize::from(251 - kind))),
            252..=254 => {
                for _ in 251..kind {
                    locals.push(read_type(reader)?);
                }
            }
            255 => (locals, stack) = (reader.list(read_type)?, reader.list(read_type)?),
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
    let mut out = (frames.len() as u16).to_be_bytes().to_vec();
    let mut named = Vec::<(&[u8], u16)>::new();
    let (mut locals, mut next_offset) = (&initial.locals, 0);
    for &(offset, frame) in frames {
        let lists: &[&[Type]] = match (frame.locals == *locals, frame.stack.len()) {
            (true, 0) => &[],
            (true, 1) => &[&frame.stack],
            _ => &[&frame.locals, &frame.stack],
        };
        out.push([251, 247, 255][lists.len()]);
        out.extend((offset - next_offset).to_be_bytes());
        for list in lists {
            if lists.len() == 2 {
                out.extend((list.len() as u16).to_be_bytes());
            }
            for &entry in *list {
                let (tag, operand) = match entry {
                    Type::Plain(tag) => (tag, None),
                    Type::Object(class) => (OBJECT, Some(class)),
                    Type::Uninitialized(instruction) => (UNINITIALIZED, Some(offset_of_new(instruction))),
                    Type::Named(name) => {
                        if !named.iter().any(|&(known, _)| known == name) {
                            named.push((name, editor.class(name)?));
                        }
                        (OBJECT, named.iter().find(|&&(known, _)| known == name).map(|&(_, class)| class))
                    }
                };
                out.push(tag);
                out.extend(operand.into_iter().flat_map(u16::to_be_bytes));
            }
        }
        (locals, next_offset) = (&frame.locals, offset + 1);
    }
    Ok(out)
}
