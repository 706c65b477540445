//! Chooses the probes of a method.
//!
//! They must prove every branch, every run that calls, and all that JaCoCo's probes prove, even when an exception cuts
//! the method short. A probe that others imply is left out; a method with one run has none, as its count says it ran.

use super::flow::Run;
use super::{Flow, Probe};

impl Flow<'_> {
    pub fn plan(&self) -> Vec<Probe> {
        let mut probes = Vec::new();
        let mut required = vec![false; self.runs.len()];
        let mut require = |instruction: u32| required[self.run_of[instruction as usize] as usize] = true;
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
        self.code
            .handlers
            .iter()
            .filter(|handler| handler.start != handler.target)
            .for_each(|handler| require(handler.start));
        for run in &self.runs {
            if run.ways_out.is_empty() {
                require(run.last);
            }
            // Where ways join, the way back is lost, so each must be proved on its own.
            for &edge in run.ways_in.iter().filter(|_| run.only_way_in().is_none()) {
                if self.is_decision(edge.source) { probes.push(Probe::Taken(edge)) } else { require(edge.source) }
            }
        }

        // Runs that are certain to follow one another share a probe; `proved` marks the first of them.
        let mut first_of_chain: Vec<usize> = (0..self.runs.len()).collect();
        let mut proved: Vec<bool> =
            self.runs.iter().map(|run| run.start == 0 || self.follows_from_ways_in(run)).collect();
        for (index, run) in self.runs.iter().enumerate() {
            let before = run.only_way_in().map(|edge| self.run_of[edge.source as usize] as usize);
            if let Some(before) =
                before.filter(|&before| before < index && self.runs[before].certain_successor().is_some())
            {
                first_of_chain[index] = first_of_chain[before];
            }
            if required[index] && !std::mem::replace(&mut proved[first_of_chain[index]], true) {
                probes.push(Probe::Reached(self.site_in(run)));
            }
        }
        probes
    }

    /// The run's start, unless that is a handler which guards itself: HotSpot's first compiler refuses a probe there.
    fn site_in(&self, run: &Run) -> u32 {
        let own = self.code.handlers.iter().filter(|h| h.target == run.start && (h.start..h.end).contains(&h.target));
        own.map(|handler| handler.end).max().filter(|&end| end <= run.last).unwrap_or(run.start)
    }

    fn is_decision(&self, instruction: u32) -> bool {
        self.run_at(instruction).ways_out.len() > 1
    }

    /// Whether this is a join that each of its proved ways in is certain to reach.
    fn follows_from_ways_in(&self, run: &Run) -> bool {
        let is_certain = |source| self.is_decision(source) || self.run_at(source).certain_successor().is_some();
        !run.has_side_door && run.ways_in.len() > 1 && run.ways_in.iter().all(|edge| is_certain(edge.source))
    }
}
