//! What the filters found in one method. Instructions go by their positions in its code.

use std::collections::BTreeMap;
use std::ops::Range;

use suitescope_classfile::Code;
use suitescope_classfile::probe::Edge;

pub struct Filtered {
    hidden: Vec<bool>,
    /// For an instruction that is a copy, another one of the same source.
    copy_of: BTreeMap<u32, u32>,
    /// Instructions whose branches are as the source has them: each is covered if one of its edges is.
    pub replaced: BTreeMap<u32, Vec<Vec<Edge>>>,
}

impl Filtered {
    pub(super) fn nothing_of(code: &Code) -> Self {
        Self { hidden: vec![false; code.instructions.len()], copy_of: BTreeMap::new(), replaced: BTreeMap::new() }
    }

    pub fn counts(&self, instruction: u32) -> bool {
        !self.hidden[instruction as usize] && !self.copy_of.contains_key(&instruction)
    }

    /// The instruction that counts for this one: itself, unless it is a copy.
    pub fn original_of(&self, mut instruction: u32) -> u32 {
        while let Some(&other) = self.copy_of.get(&instruction) {
            instruction = other;
        }
        instruction
    }

    /// Each copy, with the instruction that counts for it.
    pub fn copies(&self) -> impl Iterator<Item = (u32, u32)> {
        self.copy_of.keys().map(|&copy| (copy, self.original_of(copy)))
    }

    /// Leaves them out of the totals.
    pub(super) fn hide(&mut self, instructions: Range<u32>) {
        self.hidden.get_mut(instructions.start as usize..instructions.end as usize).unwrap_or_default().fill(true);
    }

    /// Counts the two as one, which is covered if either ran.
    pub(super) fn merge(&mut self, original: u32, copy: u32) {
        let (original, copy) = (self.original_of(original), self.original_of(copy));
        if original != copy {
            self.copy_of.insert(copy, original);
        }
    }
}
