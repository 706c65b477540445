//! Adds code to a method, and moves its handlers, frames and debug tables to match.

use std::collections::BTreeMap;

use super::frames::{self, Frame, Type};
use super::layout::{ISLAND_SIZE, Layout, lay_out};
use super::{Asm, ClassEditor};
use crate::op::ATHROW;
use crate::probe::Edge;
use crate::reader::Reader;
use crate::{Code, Error, Result};

/// The first class-file version whose verifier reads frames.
const FRAMES_SINCE: u16 = 50;

/// What to add to one method. Each piece must leave the stack as it found it.
#[derive(Clone, Debug, Default)]
pub struct Splice {
    /// Runs once, on entry.
    pub prologue: Asm,
    /// Where a jump within the prologue lands, before it has stored anything, and the descriptors of what is then on
    /// the stack.
    pub join: Option<(u16, &'static [&'static [u8]])>,
    /// Runs whenever control reaches the instruction.
    pub before: BTreeMap<u32, Asm>,
    /// Runs when a conditional jump or a switch takes the edge.
    pub on_edge: BTreeMap<Edge, Asm>,
    /// Runs when an exception leaves the method, with it on the stack and no locals. Not for constructors.
    pub on_throw: Option<Asm>,
    /// The class of a reference that the prologue stores in a new local, at the method's `max_locals`.
    pub new_local: Option<&'static [u8]>,
    /// The most stack slots that a piece needs.
    pub stack: u16,
}

impl Splice {
    pub fn add_before(&mut self, instruction: u32, code: &Asm) {
        self.before.entry(instruction).or_default().0.extend(&code.0);
    }

    pub fn add_before_returns(&mut self, method: &Code, code: &Asm) {
        for (index, _) in (0..).zip(&method.instructions).filter(|(_, instruction)| instruction.is_return()) {
            self.add_before(index, code);
        }
    }
}

impl<'a> ClassEditor<'_, 'a> {
    /// Edits the method at this position, whose decoded code is `code`. Returns the new length of its code.
    /// After an error the method is as it was.
    pub fn splice(&mut self, method: usize, code: &Code<'a>, splice: &Splice) -> Result<usize> {
        let mut layout = lay_out(code, splice)?;
        let mut handlers = handlers(code, &layout);
        let end = layout.bytes.len();
        if let Some(on_throw) = &splice.on_throw {
            handlers.push([layout.places[0].edge, end, end, 0]);
            layout.bytes.extend(on_throw.0.iter().chain(&[ATHROW]));
        }
        let fit = |value: usize| u16::try_from(value).map(u16::to_be_bytes).map_err(|_| Error::CodeTooLong);
        fit(layout.bytes.len())?;

        let mut attributes = Vec::new();
        for attribute in &code.attributes {
            // Others hold offsets that we cannot move, and the JVM ignores them.
            match attribute.name {
                b"LineNumberTable" => attributes.push((attribute.name_index, lines(attribute.data, code, &layout)?)),
                b"LocalVariableTable" | b"LocalVariableTypeTable" => {
                    attributes.push((attribute.name_index, variables(attribute.data, code, &layout)?));
                }
                _ => {}
            }
        }
        if let Some(table) = self.stack_map(method, code, splice, &layout)? {
            attributes.push((self.utf8(b"StackMapTable")?, table));
        }

        let mut out = Vec::with_capacity(layout.bytes.len() * 2 + 64);
        out.extend(fit(usize::from(code.max_stack.max(1)) + usize::from(splice.stack))?);
        out.extend(fit(usize::from(code.max_locals) + usize::from(splice.new_local.is_some()))?);
        out.extend((layout.bytes.len() as u32).to_be_bytes());
        out.extend(&layout.bytes);
        out.extend(fit(handlers.len())?);
        out.extend(handlers.iter().flatten().flat_map(|&field| (field as u16).to_be_bytes()));
        out.extend(fit(attributes.len())?);
        for (name, data) in attributes {
            out.extend(name.to_be_bytes());
            out.extend((data.len() as u32).to_be_bytes());
            out.extend(data);
        }
        self.replace_code(method, out);
        Ok(layout.bytes.len())
    }

    fn stack_map(
        &mut self,
        method: usize,
        code: &Code<'a>,
        splice: &Splice,
        layout: &Layout,
    ) -> Result<Option<Vec<u8>>> {
        if self.class.major < FRAMES_SINCE {
            return Ok(None);
        }
        let initial = Frame::initial(self.class, &self.class.methods[method]);
        let mut known = frames::read(code, &initial)?;
        let first = layout.places[0];
        if first.start > first.edge && known.first().is_none_or(|&(instruction, _)| instruction > 0) {
            known.insert(0, (0, initial.clone()));
        }
        if let Some(class) = splice.new_local {
            known.iter_mut().for_each(|(_, frame)| frame.add_local(code.max_locals, class));
        }
        let thrown = Frame { locals: Vec::new(), stack: vec![Type::Named(b"java/lang/Throwable")] };
        let join = (splice.join)
            .map(|(at, stack)| (at, Frame { stack: stack.iter().copied().map(Type::of).collect(), ..initial.clone() }));
        let frame_of = |instruction| Some(&known[known.binary_search_by_key(&instruction, |&(at, _)| at).ok()?].1);
        let mut placed: Vec<(u16, &Frame)> = (known.iter())
            .map(|(instruction, frame)| (layout.places[*instruction as usize].start, frame))
            .chain(layout.landings.iter().filter_map(|&(offset, instruction)| Some((offset, frame_of(instruction)?))))
            .chain(splice.on_throw.as_ref().map(|_| (layout.places[code.instructions.len()].start, &thrown)))
            .map(|(offset, frame)| (offset as u16, frame))
            .chain(join.as_ref().map(|(offset, frame)| (*offset, frame)))
            .collect();
        placed.sort_by_key(|&(offset, _)| offset);
        let offset_of_new = |instruction: u32| layout.places[instruction as usize].own as u16;
        (!placed.is_empty()).then(|| frames::write(self, &initial, &placed, offset_of_new)).transpose()
    }
}

/// Start, end, target and class of each handler, cut around islands.
///
/// Added code shares the handlers of the instruction that it belongs to, so it holds the same monitors under the same
/// catch-all; the JIT refuses a method where it does not.
fn handlers(code: &Code, layout: &Layout) -> Vec<[usize; 4]> {
    let mut table = Vec::new();
    for handler in &code.handlers {
        let place = |instruction: u32| layout.places[instruction as usize];
        let (mut start, end) = (place(handler.start).edge, place(handler.end).edge);
        let within = start..end;
        for stop in layout.islands.iter().copied().filter(|island| within.contains(island)).chain([end]) {
            if start < stop {
                table.push([start, stop, place(handler.target).start, handler.catches.into()]);
            }
            start = stop + ISLAND_SIZE;
        }
    }
    table
}

/// Where a range that began or ended at this offset does now. One that began the method takes in the prologue.
fn moved(offset: u32, code: &Code, layout: &Layout) -> Option<u16> {
    let instruction = code.boundary_at(offset).ok()?;
    Some(if instruction == 0 { 0 } else { layout.places[instruction as usize].edge as u16 })
}

fn lines(table: &[u8], code: &Code, layout: &Layout) -> Result<Vec<u8>> {
    let rows = Reader::new(table).list(|reader| Ok((reader.u16()?, reader.u16()?)))?;
    Ok(encode(rows.into_iter().filter_map(|(start, line)| Some([moved(start.into(), code, layout)?, line]))))
}

fn variables(table: &[u8], code: &Code, layout: &Layout) -> Result<Vec<u8>> {
    let rows = Reader::new(table).list(|r| Ok([r.u16()?, r.u16()?, r.u16()?, r.u16()?, r.u16()?]))?;
    Ok(encode(rows.into_iter().filter_map(|[start, length, name, descriptor, slot]| {
        let end = moved(u32::from(start) + u32::from(length), code, layout)?;
        let start = moved(start.into(), code, layout)?;
        Some([start, end - start, name, descriptor, slot])
    })))
}

fn encode<const N: usize>(rows: impl Iterator<Item = [u16; N]>) -> Vec<u8> {
    let mut out = vec![0, 0];
    out.extend(rows.flatten().flat_map(u16::to_be_bytes));
    let count = ((out.len() - 2) / (2 * N)) as u16;
    out[..2].copy_from_slice(&count.to_be_bytes());
    out
}
