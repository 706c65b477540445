//! A method's control flow, in runs: straight stretches of instructions on one line.

use super::Edge;
use crate::op::*;
use crate::{Code, Instruction};

pub struct Flow<'c> {
    pub(super) code: &'c Code<'c>,
    pub(super) runs: Vec<Run>,
    /// By instruction.
    pub(super) run_of: Vec<u32>,
}

pub(super) struct Run {
    pub start: u32,
    pub last: u32,
    /// Whether an instruction can end it early.
    pub may_throw: bool,
    /// Whether control also arrives by no edge: on entry, by an exception, or from a subroutine.
    pub has_side_door: bool,
    pub ways_in: Vec<Edge>,
    /// Each branch out of its last instruction, with the run that it leads to.
    pub ways_out: Vec<(u32, u32)>,
}

impl Run {
    /// The edge that must have been taken if this run was reached.
    pub fn only_way_in(&self) -> Option<Edge> {
        if let ([edge], false) = (self.ways_in.as_slice(), self.has_side_door) { Some(*edge) } else { None }
    }

    /// The run that must follow once this one is reached.
    pub fn certain_successor(&self) -> Option<u32> {
        if let ([(_, next)], false) = (self.ways_out.as_slice(), self.may_throw) { Some(*next) } else { None }
    }
}

impl<'c> Flow<'c> {
    pub fn of(code: &'c Code<'c>) -> Self {
        let instructions = &code.instructions;
        let mut starts = vec![false; instructions.len() + 1];
        starts[0] = true;
        for (index, instruction) in instructions.iter().enumerate() {
            let targets = instruction.targets();
            starts[index + 1] |= !targets.is_empty() || !instruction.falls_through();
            starts[index] |= index > 0 && instructions[index - 1].line != instruction.line;
            targets.into_iter().for_each(|target| starts[target as usize] = true);
        }
        for handler in &code.handlers {
            starts[handler.start as usize] = true;
            starts[handler.target as usize] = true;
        }

        let mut flow = Self { code, runs: Vec::new(), run_of: Vec::with_capacity(instructions.len()) };
        for (index, instruction) in (0..).zip(instructions) {
            if starts[index as usize] {
                let has_side_door = index == 0 || instructions[index as usize - 1].op == JSR;
                let (ways_in, ways_out) = (Vec::new(), Vec::new());
                flow.runs.push(Run { start: index, last: index, may_throw: false, has_side_door, ways_in, ways_out });
            }
            let current = flow.runs.len() - 1;
            flow.run_of.push(current as u32);
            flow.runs[current].last = index;
            flow.runs[current].may_throw |= may_throw(instruction);
        }
        for handler in &code.handlers {
            flow.runs[flow.run_of[handler.target as usize] as usize].has_side_door = true;
        }
        for run in 0..flow.runs.len() {
            flow.connect(run);
        }
        flow
    }

    fn connect(&mut self, run: usize) {
        let source = self.runs[run].last;
        let last = &self.code.instructions[source as usize];
        let next = (last.falls_through() && last.op != JSR).then_some((0, source + 1));
        let first_jump = u32::from(!matches!(last.op, TABLESWITCH | LOOKUPSWITCH));
        for (branch, target) in next.into_iter().chain((first_jump..).zip(last.targets())) {
            let Some(&target) = self.run_of.get(target as usize) else { continue };
            self.runs[run].ways_out.push((branch, target));
            self.runs[target as usize].ways_in.push(Edge { source, branch });
        }
    }

    pub(super) fn run_at(&self, instruction: u32) -> &Run {
        &self.runs[self.run_of[instruction as usize] as usize]
    }
}

fn may_throw(instruction: &Instruction) -> bool {
    // A subroutine call counts: what follows it is not certain either.
    matches!(instruction.op, IALOAD..=SALOAD | IASTORE..=SASTORE | IDIV | LDIV | IREM | LREM | LDC | JSR)
        || matches!(instruction.op, GETSTATIC..=MULTIANEWARRAY)
}
