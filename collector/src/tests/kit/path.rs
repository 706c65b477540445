//! Finds a way through a method that passes given lines, and so which probes a call would hit.

use rustc_hash::FxHashSet;
use suitescope_classfile::Code;
use suitescope_classfile::op::{LOOKUPSWITCH, TABLESWITCH};
use suitescope_classfile::probe::{Edge, Probe};

/// Every probe on the way, planned or not. Of several ways, it takes the one that falls through first.
pub fn probes_along(code: &Code, lines: &[&str]) -> Vec<Probe> {
    let numbers = lines.iter().filter(|&&word| word != "!").map(|word| word.parse().unwrap());
    let mut search =
        Search { code, lines: numbers.collect(), ends_in_a_call: lines.ends_with(&["!"]), seen: FxHashSet::default() };
    if lines.is_empty() {
        return Vec::new();
    }
    search.from(0, 0).unwrap_or_else(|| panic!("no way through the method passes the lines {lines:?}"))
}

struct Search<'c> {
    code: &'c Code<'c>,
    lines: Vec<u16>,
    ends_in_a_call: bool,
    seen: FxHashSet<(u32, usize)>,
}

impl Search<'_> {
    /// `step` is the position in `lines` of the line that control comes from.
    fn from(&mut self, at: u32, mut step: usize) -> Option<Vec<Probe>> {
        let instruction = &self.code.instructions[at as usize];
        if instruction.line != self.lines[step] {
            step += 1;
        }
        if self.lines.get(step) != Some(&instruction.line) || !self.seen.insert((at, step)) {
            return None;
        }
        let leaves = !instruction.falls_through() && instruction.targets().is_empty();
        if step + 1 == self.lines.len() && if self.ends_in_a_call { instruction.is_call() } else { leaves } {
            return Some(vec![Probe::Reached(at)]);
        }
        for (branch, target) in self.ways_out(at) {
            if let Some(mut probes) = self.from(target, step) {
                probes.push(Probe::Reached(at));
                probes.extend(branch.map(|branch| Probe::Taken(Edge { source: at, branch })));
                return Some(probes);
            }
        }
        None
    }

    /// Each with its branch, which the way to a handler lacks.
    fn ways_out(&self, at: u32) -> Vec<(Option<u32>, u32)> {
        let instruction = &self.code.instructions[at as usize];
        let mut ways = Vec::new();
        if instruction.falls_through() {
            ways.push((Some(0), at + 1));
        }
        let first_jump = if matches!(instruction.op, TABLESWITCH | LOOKUPSWITCH) { 0 } else { 1 };
        ways.extend((first_jump..).map(Some).zip(instruction.targets()));
        if instruction.is_call() {
            let guards = self.code.handlers.iter().filter(|handler| (handler.start..handler.end).contains(&at));
            ways.extend(guards.map(|handler| (None, handler.target)));
        }
        ways
    }
}
