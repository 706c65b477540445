//! Writes a method's `Code` attribute with a [`Splice`] in it, and moves its handlers, frames and debug tables to match.

use super::frames::{self, Frame, Type};
use super::layout::{ISLAND_SIZE, Layout, lay_out};
use super::{ClassEditor, Join, Splice, infer};
use crate::op::ATHROW;
use crate::reader::Reader;
use crate::{Code, Error, Result};

/// The first class-file version whose verifier reads frames.
const FRAMES_SINCE: u16 = 50;

/// A row of the exception table, by byte offsets.
struct PlacedHandler {
    start: usize,
    end: usize,
    target: usize,
    catches: u16,
}

/// An attribute of the new code.
struct Table {
    name_index: u16,
    data: Vec<u8>,
}

impl<'a> ClassEditor<'_, 'a> {
    /// Edits the method at this position, whose decoded code is `code`. Returns the new length of its code.
    /// After an error the method is as it was.
    pub fn splice(&mut self, method: usize, code: &Code<'a>, splice: &Splice) -> Result<usize> {
        let mut layout = lay_out(code, splice)?;
        let mut handlers = handlers(code, &layout);
        if let Some(on_throw) = &splice.on_throw {
            // It comes last, so that the method's own handlers are tried first.
            let end = layout.bytes.len();
            handlers.push(PlacedHandler { start: layout.places[0].edge, end, target: end, catches: 0 });
            layout.bytes.extend(&on_throw.0);
            layout.bytes.push(ATHROW);
        }
        two_bytes(layout.bytes.len())?;

        let mut tables = debug_tables(code, &layout)?;
        if let Some(data) = self.stack_map(method, code, splice, &layout)? {
            tables.push(Table { name_index: self.utf8(b"StackMapTable")?, data });
        }

        let mut out = Vec::with_capacity(layout.bytes.len() * 2 + 64);
        // Even a method that uses no stack has an exception on it under `on_throw`.
        out.extend(two_bytes(usize::from(code.max_stack.max(1)) + usize::from(splice.stack))?);
        out.extend(two_bytes(usize::from(code.max_locals) + usize::from(splice.new_local.is_some()))?);
        out.extend((layout.bytes.len() as u32).to_be_bytes());
        out.extend(&layout.bytes);
        out.extend(two_bytes(handlers.len())?);
        for PlacedHandler { start, end, target, catches } in handlers {
            for field in [start, end, target, catches.into()] {
                out.extend(two_bytes(field)?);
            }
        }
        out.extend(two_bytes(tables.len())?);
        for Table { name_index, data } in tables {
            out.extend(name_index.to_be_bytes());
            out.extend((data.len() as u32).to_be_bytes());
            out.extend(data);
        }
        self.replace_code(method, out);
        Ok(layout.bytes.len())
    }

    /// `None` where the method needs none.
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
        // Once an island lies before the first instruction, that is jumped to, and its frame no longer goes unsaid.
        let first = layout.places[0];
        if first.start > first.edge && known.first().is_none_or(|&(instruction, _)| instruction > 0) {
            known.insert(0, (0, initial.clone()));
        }
        let mut around_skips = Vec::new();
        for &call in splice.skips.keys() {
            let own = layout.places[call as usize].own;
            let [before, after] = infer::frames_around(self, code, &initial, &known, call)?;
            around_skips.extend([(own as u32, before), ((own + code.encoded(call as usize).len()) as u32, after)]);
        }
        if let Some(class) = splice.new_local {
            for (_, frame) in known.iter_mut().chain(&mut around_skips) {
                frame.add_local(code.max_locals, class);
            }
        }

        let mut placed: Vec<(u16, &Frame)> = Vec::with_capacity(known.len() + layout.landings.len() + 2);
        for (instruction, frame) in &known {
            placed.push((layout.places[*instruction as usize].start as u16, frame));
        }
        placed.extend(around_skips.iter().map(|(offset, frame)| (*offset as u16, frame)));
        for landing in &layout.landings {
            if let Ok(position) = known.binary_search_by_key(&landing.frame_of, |&(instruction, _)| instruction) {
                placed.push((landing.offset as u16, &known[position].1));
            }
        }
        let thrown = Frame { locals: Vec::new(), stack: vec![Type::Named(b"java/lang/Throwable")] };
        if splice.on_throw.is_some() {
            placed.push((layout.places[code.instructions.len()].start as u16, &thrown));
        }
        let frame_at = |join: &Join| Frame {
            locals: initial.locals.clone(),
            stack: join.stack.iter().copied().map(Type::of).collect(),
        };
        let joined: Vec<_> = splice.joins.iter().map(frame_at).collect();
        placed.extend(splice.joins.iter().map(|join| join.offset).zip(&joined));
        if placed.is_empty() {
            return Ok(None);
        }
        placed.sort_by_key(|&(offset, _)| offset);
        frames::write(self, &initial, &placed, |new| layout.places[new as usize].own as u16).map(Some)
    }
}

fn two_bytes(value: usize) -> Result<[u8; 2]> {
    u16::try_from(value).map(u16::to_be_bytes).map_err(|_| Error::CodeTooLong)
}

/// The method's handlers, cut around islands.
///
/// Added code shares the handlers of the instruction that it belongs to, so it holds the same monitors under the same
/// catch-all; the JIT refuses a method where it does not.
fn handlers(code: &Code, layout: &Layout) -> Vec<PlacedHandler> {
    let mut table = Vec::new();
    for handler in &code.handlers {
        let guarded = layout.places[handler.start as usize].edge..layout.places[handler.end as usize].edge;
        let target = layout.places[handler.target as usize].start;
        let mut start = guarded.start;
        for end in layout.islands.iter().copied().filter(|island| guarded.contains(island)).chain([guarded.end]) {
            if start < end {
                table.push(PlacedHandler { start, end, target, catches: handler.catches });
            }
            start = end + ISLAND_SIZE;
        }
    }
    table
}

fn debug_tables(code: &Code, layout: &Layout) -> Result<Vec<Table>> {
    let mut tables = Vec::new();
    for attribute in &code.attributes {
        let data = match attribute.name {
            b"LineNumberTable" => lines(attribute.data, code, layout)?,
            b"LocalVariableTable" | b"LocalVariableTypeTable" => variables(attribute.data, code, layout)?,
            // Frames are written apart. The others hold offsets that we cannot move, and the JVM ignores them.
            _ => continue,
        };
        tables.push(Table { name_index: attribute.name_index, data });
    }
    Ok(tables)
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

/// A count, and the rows.
fn encode<const N: usize>(rows: impl Iterator<Item = [u16; N]>) -> Vec<u8> {
    let mut out = vec![0, 0];
    out.extend(rows.flatten().flat_map(u16::to_be_bytes));
    let count = ((out.len() - 2) / (2 * N)) as u16;
    out[..2].copy_from_slice(&count.to_be_bytes());
    out
}
