//! A method's control flow, in blocks: straight stretches of instructions on one line.

use super::Edge;
use crate::op::*;
use crate::{Code, Instruction};

/// The graph on which probes are planned, and from which the rest is inferred.
pub struct Flow<'c> {
    pub(super) code: &'c Code<'c>,
    pub(super) blocks: Vec<Block>,
    /// By instruction.
    pub(super) block_of: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Block {
    pub start: u32,
    pub last: u32,
    /// Whether an instruction can end it early.
    pub may_throw: bool,
    /// Whether control also arrives by no edge: on entry, by an exception, or from a subroutine.
    pub has_side_door: bool,
    pub ways_in: Vec<Edge>,
    /// By ascending branch.
    pub ways_out: Vec<WayOut>,
}

/// A branch of a block's last instruction.
pub(super) struct WayOut {
    pub branch: u32,
    /// The block that it leads to.
    pub to: u32,
}

impl Block {
    /// The edge that must have been taken if this block was reached.
    pub fn only_way_in(&self) -> Option<Edge> {
        match self.ways_in[..] {
            [edge] if !self.has_side_door => Some(edge),
            _ => None,
        }
    }

    /// The block that must follow once this one is reached.
    pub fn certain_successor(&self) -> Option<u32> {
        match &self.ways_out[..] {
            [way] if !self.may_throw => Some(way.to),
            _ => None,
        }
    }
}

impl<'c> Flow<'c> {
    pub fn of(code: &'c Code<'c>) -> Self {
        let instructions = &code.instructions;
        let starts = block_starts(code);
        let mut flow = Self { code, blocks: Vec::new(), block_of: Vec::with_capacity(instructions.len()) };
        for (index, instruction) in (0..).zip(instructions) {
            if starts[index as usize] {
                let has_side_door = index == 0 || instructions[index as usize - 1].op == JSR;
                flow.blocks.push(Block { start: index, has_side_door, ..Block::default() });
            }
            let current = flow.blocks.len() - 1;
            flow.block_of.push(current as u32);
            flow.blocks[current].last = index;
            flow.blocks[current].may_throw |= may_throw(instruction);
        }
        for handler in &code.handlers {
            flow.blocks[flow.block_of[handler.target as usize] as usize].has_side_door = true;
        }
        for block in 0..flow.blocks.len() {
            flow.connect(block);
        }
        flow
    }

    fn connect(&mut self, block: usize) {
        let source = self.blocks[block].last;
        let last = &self.code.instructions[source as usize];
        if last.falls_through() && last.op != JSR {
            self.add_edge(block, Edge { source, branch: 0 }, source + 1);
        }
        let first_jump = if matches!(last.op, TABLESWITCH | LOOKUPSWITCH) { 0 } else { 1 };
        for (branch, target) in (first_jump..).zip(last.targets()) {
            self.add_edge(block, Edge { source, branch }, target);
        }
    }

    fn add_edge(&mut self, from: usize, edge: Edge, target: u32) {
        // Code that was never verified may fall off its end.
        let Some(&to) = self.block_of.get(target as usize) else { return };
        self.blocks[from].ways_out.push(WayOut { branch: edge.branch, to });
        self.blocks[to as usize].ways_in.push(edge);
    }

    pub(super) fn block_at(&self, instruction: u32) -> &Block {
        &self.blocks[self.block_of[instruction as usize] as usize]
    }
}

/// By instruction: whether a block starts there.
fn block_starts(code: &Code) -> Vec<bool> {
    let instructions = &code.instructions;
    let mut starts = vec![false; instructions.len() + 1];
    starts[0] = true;
    for (index, instruction) in instructions.iter().enumerate() {
        let targets = instruction.targets();
        starts[index + 1] |= !targets.is_empty() || !instruction.falls_through();
        starts[index] |= index > 0 && instructions[index - 1].line != instruction.line;
        for target in targets {
            starts[target as usize] = true;
        }
    }
    for handler in &code.handlers {
        starts[handler.start as usize] = true;
        starts[handler.target as usize] = true;
    }
    starts
}

fn may_throw(instruction: &Instruction) -> bool {
    // A subroutine call counts: what follows it is not certain either.
    matches!(instruction.op, IALOAD..=SALOAD | IASTORE..=SASTORE | IDIV | LDIV | IREM | LREM | LDC | JSR)
        || matches!(instruction.op, GETSTATIC..=MULTIANEWARRAY)
}
