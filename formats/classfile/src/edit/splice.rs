//! Says what code to add to a method, and where.

use std::collections::BTreeMap;

use super::Asm;
use crate::Code;
use crate::probe::Edge;

/// What to add to one method. Each piece must leave the stack as it found it.
#[derive(Clone, Debug, Default)]
pub struct Splice {
    /// Runs once, on entry.
    pub prologue: Asm,
    /// Where jumps within the prologue land.
    pub joins: Vec<Join>,
    /// Runs whenever control reaches the instruction.
    pub before: BTreeMap<u32, Asm>,
    /// Takes the instruction's place, with the same effect on the stack. In place of a conditional jump it leaves an int
    /// besides, and the jump is taken unless that is 0.
    pub instead: BTreeMap<u32, Asm>,
    /// For calls that are only made sometimes.
    pub skips: BTreeMap<u32, Skip>,
    /// Runs when a conditional jump or a switch takes the edge.
    pub on_edge: BTreeMap<Edge, Asm>,
    /// Runs when an exception leaves the method, with it on the stack and no locals. Not for constructors.
    pub on_throw: Option<Asm>,
    /// The class of a reference that the prologue stores in a new local, at the method's `max_locals`.
    pub new_local: Option<&'static [u8]>,
    /// The most stack slots that a piece needs.
    pub stack: u16,
}

/// A jump's target in the prologue, before that has stored anything.
#[derive(Clone, Copy, Debug)]
pub struct Join {
    pub offset: u16,
    /// The descriptors of what is on the stack.
    pub stack: &'static [&'static [u8]],
}

/// A way around a call to a void method.
#[derive(Clone, Debug)]
pub struct Skip {
    /// Leaves an int, and the call is made if that is 0.
    pub condition: Asm,
    /// Pops the call's arguments and receiver.
    pub discard: Asm,
}

impl Splice {
    /// Comes after what was added there already.
    pub fn add_before(&mut self, instruction: u32, code: &Asm) {
        self.before.entry(instruction).or_default().0.extend(&code.0);
    }

    pub fn add_before_returns(&mut self, method: &Code, code: &Asm) {
        for (index, _) in (0..).zip(&method.instructions).filter(|(_, instruction)| instruction.is_return()) {
            self.add_before(index, code);
        }
    }
}
