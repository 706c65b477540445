//! Chooses the probes of a method.
//!
//! They must prove every branch, every block that calls, and all that JaCoCo's probes prove, even when an exception
//! cuts the method short. A probe that others imply is left out; a method with one block has none, as its count says
//! that it ran.

use super::flow::Block;
use super::{Edge, Flow, Probe};

impl Flow<'_> {
    /// A probe's position in the list is its bit in a recording.
    pub fn plan(&self) -> Vec<Probe> {
        let decisions = self.edges_into_joins().filter(|edge| self.is_decision(edge.source));
        let mut probes: Vec<_> = decisions.map(Probe::Taken).collect();

        // Blocks that are certain to follow one another share a probe; `is_proved` marks the first of them.
        let mut first_of_chain: Vec<usize> = (0..self.blocks.len()).collect();
        let mut is_proved: Vec<bool> =
            self.blocks.iter().map(|block| block.start == 0 || self.follows_from_ways_in(block)).collect();
        for (index, is_required) in self.required_blocks().into_iter().enumerate() {
            if let Some(before) = self.certain_predecessor(index) {
                first_of_chain[index] = first_of_chain[before];
            }
            let first = first_of_chain[index];
            if is_required && !is_proved[first] {
                is_proved[first] = true;
                probes.push(Probe::Reached(self.site_in(&self.blocks[index])));
            }
        }
        probes
    }

    /// Where ways join, the way back is lost, so each must be proved on its own.
    fn edges_into_joins(&self) -> impl Iterator<Item = Edge> {
        let joins = self.blocks.iter().filter(|block| block.only_way_in().is_none());
        joins.flat_map(|block| &block.ways_in).copied()
    }

    /// By block: whether it must be known to have run even if no later probe is hit.
    fn required_blocks(&self) -> Vec<bool> {
        let mut required = vec![false; self.blocks.len()];
        let mut require = |instruction: u32| required[self.block_of[instruction as usize] as usize] = true;
        let mut line_start = 0;
        for (index, instruction) in (0..).zip(&self.code.instructions) {
            if instruction.starts_line {
                line_start = index;
            }
            if instruction.is_call() {
                require(index);
                require(line_start);
            }
        }
        for handler in self.code.handlers.iter().filter(|handler| handler.start != handler.target) {
            require(handler.start);
        }
        for exit in self.blocks.iter().filter(|block| block.ways_out.is_empty()) {
            require(exit.last);
        }
        for edge in self.edges_into_joins().filter(|edge| !self.is_decision(edge.source)) {
            require(edge.source);
        }
        required
    }

    /// The earlier block that runs exactly when this one does.
    fn certain_predecessor(&self, block: usize) -> Option<usize> {
        let before = self.block_of[self.blocks[block].only_way_in()?.source as usize] as usize;
        (before < block && self.blocks[before].certain_successor().is_some()).then_some(before)
    }

    /// The block's start, unless that is a handler which guards itself: HotSpot's first compiler refuses a probe there.
    fn site_in(&self, block: &Block) -> u32 {
        let handlers = self.code.handlers.iter();
        let own = handlers.filter(|it| it.target == block.start && (it.start..it.end).contains(&it.target));
        own.map(|handler| handler.end).max().filter(|&end| end <= block.last).unwrap_or(block.start)
    }

    fn is_decision(&self, instruction: u32) -> bool {
        self.block_at(instruction).ways_out.len() > 1
    }

    /// Whether this is a join that each of its proved ways in is certain to reach.
    fn follows_from_ways_in(&self, block: &Block) -> bool {
        let is_certain = |source| self.is_decision(source) || self.block_at(source).certain_successor().is_some();
        !block.has_side_door && block.ways_in.len() > 1 && block.ways_in.iter().all(|edge| is_certain(edge.source))
    }
}
