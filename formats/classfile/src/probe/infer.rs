//! From the probes that were hit to the instructions and edges that ran.

use std::ops::Range;

use rustc_hash::FxHashSet;

use super::{Edge, Flow, Probe};

/// What ran of one method. A block that began counts whole, so the line of a call that threw is in.
pub struct Executed {
    /// By instruction.
    pub instructions: Vec<bool>,
    pub edges: FxHashSet<Edge>,
}

impl Executed {
    /// The instructions that ran, ascending.
    pub fn ranges(&self) -> Vec<Range<u32>> {
        let mut ranges = Vec::<Range<u32>>::new();
        for (index, _) in (0..).zip(&self.instructions).filter(|(_, ran)| **ran) {
            match ranges.last_mut() {
                Some(last) if last.end == index => last.end += 1,
                _ => ranges.push(index..index + 1),
            }
        }
        ranges
    }
}

impl Flow<'_> {
    /// What an entry into the method and these probes prove. A probe that names no place in it proves nothing.
    pub fn infer(&self, hit: impl IntoIterator<Item = Probe>) -> Executed {
        let mut executed = Executed { instructions: vec![false; self.block_of.len()], edges: FxHashSet::default() };
        let mut facts: Vec<Probe> = hit.into_iter().chain([Probe::Reached(0)]).collect();
        while let Some(fact) = facts.pop() {
            let (Probe::Reached(instruction) | Probe::Taken(Edge { source: instruction, .. })) = fact;
            let Some(&was_known) = executed.instructions.get(instruction as usize) else { continue };
            let block = self.block_at(instruction);
            if let Probe::Taken(edge) = fact
                && executed.edges.insert(edge)
                && let Ok(way) = block.ways_out.binary_search_by_key(&edge.branch, |way| way.branch)
            {
                facts.push(Probe::Reached(self.blocks[block.ways_out[way].to as usize].start));
            }
            if !was_known {
                executed.instructions[block.start as usize..=block.last as usize].fill(true);
                facts.extend(block.only_way_in().map(Probe::Taken));
                facts.extend(block.certain_successor().map(|next| Probe::Reached(self.blocks[next as usize].start)));
            }
        }
        executed
    }
}
