//! Adds counters and probes to a class of the project. A method that has no room gets less, and the others lose nothing.

use suitescope_classfile::edit::{ClassEditor, Splice};
use suitescope_classfile::op::{ASTORE, POP};
use suitescope_classfile::probe::{Alignment, Flow, Probe, is_listed};
use suitescope_classfile::{ClassFile, Code, Member, Result, access, text};
use suitescope_recording::{Measure, ProbeSite};

use super::calls;
use crate::shim::numbers::FIRST_PROBE;

/// HotSpot never compiles a longer method.
const JIT_LIMIT: usize = 8000;

/// What is added to a class.
pub enum Treatment<'t> {
    /// Entries are counted, with or without their receivers, and probes show what ran.
    Program { receivers: bool },
    /// Entries are counted, and the statements around the instructions that the function gives are marked as asserting.
    Tests(&'t mut dyn FnMut(&Code) -> Vec<u32>),
    /// Only the static initialiser is marked, since what it runs belongs to no test.
    Excluded,
}

/// Rewrites `received`, which is `original` or what another agent made of it. Methods are numbered from `first_id` in
/// the original's order. Returns the new bytes, if any, and how far each method is measured.
pub fn class(
    original: &ClassFile,
    received: &ClassFile,
    first_id: u32,
    treatment: Treatment,
) -> (Option<Vec<u8>>, Vec<Measure>) {
    let mut rewriter = Rewriter { original, received, editor: ClassEditor::new(received), treatment, first_id };
    let measures = (0..original.methods.len())
        .map(|position| rewriter.method(position).unwrap_or_else(|error| Measure::Untouched(error.to_string())))
        .collect();
    (rewriter.editor.finish(), measures)
}

struct Rewriter<'c, 'a, 't> {
    original: &'c ClassFile<'a>,
    received: &'c ClassFile<'a>,
    editor: ClassEditor<'c, 'a>,
    treatment: Treatment<'t>,
    first_id: u32,
}

/// A method as the JVM was given it.
struct Received<'a> {
    position: usize,
    code: Code<'a>,
}

/// What a method gets, and what it falls back on.
struct Splices {
    full: Splice,
    entries_only: Splice,
}

impl<'a> Rewriter<'_, 'a, '_> {
    fn method(&mut self, position: usize) -> Result<Measure> {
        let method = &self.original.methods[position];
        let is_initializer = method.name == b"<clinit>";
        let is_excluded = matches!(self.treatment, Treatment::Excluded) && !is_initializer;
        if is_excluded || !is_listed(self.original, method) {
            return Ok(Measure::Unlisted);
        }
        let Some(Received { position: received_at, code }) = self.as_received(position)? else {
            return Ok(Measure::Untouched("a class loader or another agent removed its code".into()));
        };

        let Splices { mut full, mut entries_only } = self.entries(method, self.first_id + position as u32)?;
        let probes = self.add_to_body(method, &code, &mut full)?;
        if is_initializer {
            for splice in [&mut full, &mut entries_only] {
                calls::initializer_ends(&mut self.editor, self.original.name, &code, splice)?;
            }
        }

        let reason = match probes {
            Some(probes) => match self.editor.splice(received_at, &code, &full) {
                Ok(length) => {
                    let outgrew_jit = !is_initializer && code.bytes.len() <= JIT_LIMIT && length > JIT_LIMIT;
                    return Ok(Measure::Probed { probes, outgrew_jit });
                }
                Err(error) => error.to_string(),
            },
            None => "a class loader or another agent changed its code".into(),
        };
        self.editor.splice(received_at, &code, &entries_only)?;
        Ok(Measure::EntriesOnly(reason))
    }

    fn is_altered(&self) -> bool {
        !std::ptr::eq(self.original, self.received)
    }

    fn as_received(&self, original_position: usize) -> Result<Option<Received<'a>>> {
        let position = if self.is_altered() {
            self.received.counterpart(self.original, original_position)
        } else {
            Some(original_position)
        };
        let Some(position) = position else { return Ok(None) };
        Ok(self.received.code(&self.received.methods[position])?.map(|code| Received { position, code }))
    }

    /// The prologues. Unless the class is excluded, the full one leaves the cell on the stack.
    fn entries(&mut self, method: &Member, id: u32) -> Result<Splices> {
        let mut full = Splice { stack: calls::STACK, ..Splice::default() };
        if method.name == b"<clinit>" {
            full.prologue = calls::initializer_begins(&mut self.editor, self.original.name)?;
        }
        let mut entries_only = full.clone();
        if !matches!(self.treatment, Treatment::Excluded) {
            // A constructor may not pass `this` on yet. It runs once per object, so its calls tell its receivers.
            let has_receiver = matches!(self.treatment, Treatment::Program { receivers: true })
                && !method.is(access::STATIC)
                && !method.name.starts_with(b"<");
            let entry = calls::Entry { method: id, has_receiver };
            entries_only.prologue = entries_only.prologue.then(&entry.on_any_thread(&mut self.editor)?).op(POP);
            entry.add_to(&mut self.editor, &mut full)?;
        }
        Ok(Splices { full, entries_only })
    }

    /// Adds the probes or the marks of assertions. Returns the probes' sites, or `None` if they cannot be placed.
    fn add_to_body(&mut self, method: &Member<'a>, code: &Code, splice: &mut Splice) -> Result<Option<Vec<ProbeSite>>> {
        match &mut self.treatment {
            Treatment::Program { .. } => {
                let unaltered = if self.is_altered() { self.original.code(method)? } else { None };
                return Ok(place_probes(unaltered.as_ref(), code, splice));
            }
            Treatment::Tests(find_assertions) => {
                splice.prologue.0.push(POP);
                let assertions = if method.name.starts_with(b"<") { Vec::new() } else { find_assertions(code) };
                self.mark_assertions(method, code, &assertions, splice)?;
            }
            Treatment::Excluded => {}
        }
        Ok(Some(Vec::new()))
    }

    fn mark_assertions(&mut self, method: &Member, code: &Code, assertions: &[u32], splice: &mut Splice) -> Result<()> {
        if !assertions.is_empty() {
            let mark = calls::asserting(&mut self.editor, host_of(&text(method.name)))?;
            for statement in code.statement_starts(&self.received.pool, assertions)? {
                splice.add_before(statement, &mark);
            }
        }
        Ok(())
    }
}

/// The method that a lambda was written in, since a dynamic test's body is a lambda of its factory. Else the method.
fn host_of(method: &str) -> &str {
    method.strip_prefix("lambda$").and_then(|rest| rest.rsplit_once('$')).map_or(method, |(host, _number)| host)
}

/// Plans on the code as compiled, and places in the code as received. `None` if the two cannot be aligned.
/// The prologue so far must leave the cell on the stack.
fn place_probes(unaltered: Option<&Code>, code: &Code, splice: &mut Splice) -> Option<Vec<ProbeSite>> {
    let flow = Flow::of(unaltered.unwrap_or(code));
    let plan = flow.plan();
    if plan.is_empty() {
        splice.prologue.0.push(POP);
        return Some(Vec::new());
    }
    let alignment = if unaltered.is_some() { Some(Alignment::of(&flow, code)?) } else { None };
    let cell = code.max_locals;
    splice.prologue = std::mem::take(&mut splice.prologue).local(ASTORE, cell);
    splice.new_local = Some(calls::CELL);
    // A plan too long for this index is also too long for the method, and is refused as such.
    for (index, &probe) in (FIRST_PROBE..=i16::MAX).zip(&plan) {
        let hit = calls::hit(cell, index);
        match alignment.as_ref().map_or(probe, |alignment| alignment.place(probe)) {
            Probe::Reached(instruction) => splice.add_before(instruction, &hit),
            Probe::Taken(edge) => {
                splice.on_edge.insert(edge, hit);
            }
        }
    }
    Some(plan.into_iter().map(site_of).collect())
}

fn site_of(probe: Probe) -> ProbeSite {
    match probe {
        Probe::Reached(instruction) => ProbeSite { instruction, branch: None },
        Probe::Taken(edge) => ProbeSite { instruction: edge.source, branch: Some(edge.branch) },
    }
}
