//! Adds the calls to the shim: counters and probes to the project's classes, and hooks to the test frameworks.
//!
//! It adds no member, and maps bytes to bytes. A method that has no room gets less, and its neighbours lose nothing.

mod calls;
mod hooks;

pub use hooks::{hook, is_hooked};
use suitescope_classfile::edit::{Asm, ClassEditor, Splice};
use suitescope_classfile::op::{ALOAD, ASTORE, LASTORE, LCONST_1, POP};
use suitescope_classfile::probe::{Alignment, Flow, Probe, is_listed};
use suitescope_classfile::{ClassFile, Code, Member, Result, access, text};
use suitescope_recording::{Measure, ProbeSite};

/// Where a cell's probes start, as in the shim.
const FIRST_PROBE: i16 = 3;
/// HotSpot never compiles a longer method.
const JIT_LIMIT: usize = 8000;

pub enum Treatment<'t> {
    Program {
        receivers: bool,
    },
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
    let mut rewriter = Rewriter { original, received, editor: ClassEditor::new(received), treatment };
    let measure = |(position, method)| match is_listed(original, method) {
        true => {
            rewriter.method(method, position, first_id).unwrap_or_else(|error| Measure::Untouched(error.to_string()))
        }
        false => Measure::Unlisted,
    };
    let measures = original.methods.iter().enumerate().map(measure).collect();
    (rewriter.editor.finish(), measures)
}

struct Rewriter<'c, 'a, 't> {
    original: &'c ClassFile<'a>,
    received: &'c ClassFile<'a>,
    editor: ClassEditor<'c, 'a>,
    treatment: Treatment<'t>,
}

impl<'a> Rewriter<'_, 'a, '_> {
    fn method(&mut self, method: &Member<'a>, position: usize, first_id: u32) -> Result<Measure> {
        let is_initializer = method.name == b"<clinit>";
        if matches!(self.treatment, Treatment::Excluded) && !is_initializer {
            return Ok(Measure::Unlisted);
        }
        let is_altered = !std::ptr::eq(self.original, self.received);
        let slot = if is_altered { self.received.counterpart(self.original, position) } else { Some(position) };
        let Some((slot, Some(code))) =
            slot.map(|at| self.received.code(&self.received.methods[at]).map(|code| (at, code))).transpose()?
        else {
            return Ok(Measure::Untouched("a class loader or another agent removed its code".into()));
        };

        let mut entry = Splice { stack: 5, ..Splice::default() };
        if is_initializer {
            entry.prologue = calls::initializer_begins(&mut self.editor, self.original.name)?;
        }
        let has_receiver = matches!(self.treatment, Treatment::Program { receivers: true })
            && !method.is(access::STATIC)
            && !method.name.starts_with(b"<");
        let id = first_id + position as u32;
        let mut full = entry.clone();
        if !matches!(self.treatment, Treatment::Excluded) {
            entry.prologue = entry.prologue.then(&calls::enter(&mut self.editor, id, has_receiver)?).op(POP);
            calls::enter_fast(&mut self.editor, id, has_receiver, &mut full)?;
        }

        let probes = match &mut self.treatment {
            Treatment::Program { .. } => {
                let unaltered = if is_altered { self.original.code(method)? } else { None };
                place_probes(unaltered.as_ref(), &code, &mut full)
            }
            Treatment::Tests(find_assertions) => {
                full.prologue = full.prologue.op(POP);
                let assertions = if method.name.starts_with(b"<") { Vec::new() } else { find_assertions(&code) };
                self.mark_assertions(method, &code, &assertions, &mut full)?;
                Some(Vec::new())
            }
            Treatment::Excluded => Some(Vec::new()),
        };
        if is_initializer {
            for splice in [&mut full, &mut entry] {
                calls::initializer_ends(&mut self.editor, self.original.name, &code, splice)?;
            }
        }

        let reason = match probes.map(|probes| (probes, self.editor.splice(slot, &code, &full))) {
            Some((probes, Ok(length))) => {
                let outgrew_jit = !is_initializer && code.bytes.len() <= JIT_LIMIT && length > JIT_LIMIT;
                return Ok(Measure::Probed { probes, outgrew_jit });
            }
            Some((_, Err(error))) => error.to_string(),
            None => "a class loader or another agent changed its code".into(),
        };
        self.editor.splice(slot, &code, &entry)?;
        Ok(Measure::EntriesOnly(reason))
    }

    fn mark_assertions(&mut self, method: &Member, code: &Code, assertions: &[u32], splice: &mut Splice) -> Result<()> {
        if !assertions.is_empty() {
            // A dynamic test's body is a lambda of its factory.
            let name = text(method.name);
            let host =
                name.strip_prefix("lambda$").and_then(|rest| rest.rsplit_once('$')).map_or(&*name, |(host, _)| host);
            let mark = calls::asserting(&mut self.editor, host)?;
            for statement in code.statement_starts(&self.received.pool, assertions)? {
                splice.add_before(statement, &mark);
            }
        }
        Ok(())
    }
}

/// Plans on the code as compiled, and places in the code as received. `None` if the two cannot be aligned.
/// The prologue so far must leave the cell on the stack.
fn place_probes(unaltered: Option<&Code>, code: &Code, splice: &mut Splice) -> Option<Vec<ProbeSite>> {
    let flow = Flow::of(unaltered.unwrap_or(code));
    let plan = flow.plan();
    let prologue = std::mem::take(&mut splice.prologue);
    if plan.is_empty() {
        splice.prologue = prologue.op(POP);
        return Some(Vec::new());
    }
    let alignment = if unaltered.is_some() { Some(Alignment::of(&flow, code)?) } else { None };
    splice.prologue = prologue.local(ASTORE, code.max_locals);
    splice.new_local = Some(calls::CELL);
    // A plan too long for this index is also too long for the method, and is refused as such.
    for (index, &probe) in (FIRST_PROBE..=i16::MAX).zip(&plan) {
        let hit = Asm::default()
            .local(ALOAD, code.max_locals) // ..., cell
            .short(index) //                  ..., cell, index
            .op(LCONST_1) //                  ..., cell, index, 1L
            .op(LASTORE); //                  ...
        match alignment.as_ref().map_or(probe, |alignment| alignment.place(probe)) {
            Probe::Reached(instruction) => splice.add_before(instruction, &hit),
            Probe::Taken(edge) => drop(splice.on_edge.insert(edge, hit)),
        }
    }
    let site = |probe| match probe {
        Probe::Reached(instruction) => ProbeSite { instruction, branch: None },
        Probe::Taken(edge) => ProbeSite { instruction: edge.source, branch: Some(edge.branch) },
    };
    Some(plan.into_iter().map(site).collect())
}
