//! Hides the code that compilers make up, by the same rules as JaCoCo 0.8.16, so that totals agree with its.

mod finally;
mod generated;
mod pattern;
mod resources;
mod statements;
mod switches;

use std::collections::BTreeMap;
use std::ops::Range;

use pattern::Body;
use suitescope_classfile::probe::Edge;
use suitescope_classfile::{ClassFile, Code, Member};

pub struct Filtered {
    hidden: Vec<bool>,
    /// For an instruction that is a copy, another one of the same source.
    copy_of: BTreeMap<u32, u32>,
    /// Instructions whose branches are as the source has them: each is covered if one of its edges is.
    pub replaced: BTreeMap<u32, Vec<Vec<Edge>>>,
}

pub fn apply(class: &ClassFile, method: &Member, code: &Code) -> Filtered {
    let body = Body { class, code };
    let hidden = vec![generated::is_generated(body, method); code.instructions.len()];
    let mut filtered = Filtered { hidden, copy_of: BTreeMap::new(), replaced: BTreeMap::new() };
    let filters = [
        statements::hide_monitor_release,
        statements::hide_assertion_checks,
        statements::hide_record_pattern_handlers,
        statements::hide_kotlin_inlining,
        resources::hide_closing,
        finally::merge_copies,
        switches::hide_dispatch,
    ];
    filters.iter().for_each(|filter| filter(body, &mut filtered));
    filtered
}

impl Filtered {
    pub fn counts(&self, instruction: u32) -> bool {
        !self.hidden[instruction as usize] && !self.copy_of.contains_key(&instruction)
    }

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

    fn hide(&mut self, instructions: Range<u32>) {
        self.hidden.get_mut(instructions.start as usize..instructions.end as usize).unwrap_or_default().fill(true);
    }

    fn merge(&mut self, original: u32, copy: u32) {
        let (original, copy) = (self.original_of(original), self.original_of(copy));
        if original != copy {
            self.copy_of.insert(copy, original);
        }
    }
}
