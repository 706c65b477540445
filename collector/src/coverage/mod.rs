//! What counts toward a method's coverage, and how much of that a set of probes proves.

pub mod filters;
pub mod inlined;

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

use filters::Filtered;
use suitescope_classfile::probe::{Edge, Executed, Flow, Probe};
use suitescope_classfile::{ClassFile, Code, Member, Operand, text};
use suitescope_profile::{Line, Method, Trace};

/// The [`Trace::lines`] of a method of this class in which these instructions ran.
pub fn count_lines(class: &[u8], method: &Method, ran: &[Range<u32>]) -> Option<Vec<(u32, u32)>> {
    let class = ClassFile::parse(class).ok()?;
    let member = member_of(&class, method)?;
    let code = class.code(member).ok()??;
    let instructions = (0..code.instructions.len() as u32).map(|index| ran.iter().any(|range| range.contains(&index)));
    let executed = Executed { instructions: instructions.collect(), edges: Default::default() };
    let lines = MethodCoverage::of(&class, member, &code).trace_of(executed).lines;
    // An inlined line counts as one instruction.
    let at_most_its_own = |(number, count): (u32, u32)| {
        Some((number, method.lines.iter().find(|line| line.number == number)?.instructions.min(count)))
    };
    Some(lines.into_iter().filter_map(at_most_its_own).collect())
}

/// The method in its class file.
pub fn member_of<'c, 'a>(class: &'c ClassFile<'a>, method: &Method) -> Option<&'c Member<'a>> {
    class.methods.iter().find(|member| text(member.name) == method.name && text(member.descriptor) == method.descriptor)
}

/// One method's code, with the filters applied.
pub struct MethodCoverage<'c> {
    flow: Flow<'c>,
    code: &'c Code<'c>,
    filtered: Filtered,
    /// The instructions that count, by line.
    counted: BTreeMap<u32, Vec<u32>>,
    /// The lines that count as one instruction with no branches.
    inlined: BTreeSet<u32>,
}

impl<'c> MethodCoverage<'c> {
    pub fn of(class: &ClassFile, method: &Member, code: &'c Code<'c>) -> Self {
        let filtered = filters::apply(class, method, code);
        let mut counted = BTreeMap::<_, Vec<_>>::new();
        for (index, instruction) in (0..).zip(&code.instructions).filter(|&(index, _)| filtered.counts(index)) {
            counted.entry(instruction.line.into()).or_default().push(index);
        }
        Self { flow: Flow::of(code), code, filtered, counted, inlined: BTreeSet::new() }
    }

    /// These lines of its class have [copies](inlined).
    pub fn with_inlined(self, inlined: BTreeSet<u32>) -> Self {
        Self { inlined, ..self }
    }

    fn weight(&self, line: u32, instructions: usize) -> u32 {
        if self.inlined.contains(&line) { 1 } else { instructions as u32 }
    }

    /// The totals: all that counts, covered or not.
    pub fn lines(&self) -> Vec<Line> {
        let line = |(&number, instructions): (&u32, &Vec<u32>)| Line {
            number,
            instructions: self.weight(number, instructions.len()),
            decisions: instructions.iter().map(|&index| self.branches(index)).filter(|&ways| ways > 0).collect(),
        };
        self.counted.iter().map(line).collect()
    }

    /// 0 unless the instruction can go at least two ways.
    fn branches(&self, index: u32) -> u32 {
        let instruction = &self.code.instructions[index as usize];
        let ways = match self.filtered.replaced.get(&index) {
            Some(branches) => branches.len(),
            None if instruction.is_conditional() => 2,
            None => instruction.targets().len(),
        };
        if ways < 2 || self.inlined.contains(&instruction.line.into()) { 0 } else { ways as u32 }
    }

    /// What an entry into the method and these probes cover.
    pub fn trace(&self, probes: &[Probe]) -> Trace {
        self.trace_of(self.flow.infer(probes.iter().copied()))
    }

    fn trace_of(&self, executed: Executed) -> Trace {
        let mut trace = Trace { instructions: executed.ranges(), ..Trace::default() };
        let (mut ran, mut edges) = (executed.instructions, executed.edges);
        // What ran in any copy of a `finally` block counts for the copy that stands for them all.
        for (copy, original) in self.filtered.copies() {
            ran[original as usize] |= ran[copy as usize];
            for branch in 0..self.branches(original) {
                if edges.contains(&Edge { source: copy, branch }) {
                    edges.insert(Edge { source: original, branch });
                }
            }
        }
        let was_taken = |edge: &Edge| {
            let source = self.filtered.original_of(edge.source);
            let instruction = &self.code.instructions[source as usize];
            // An instruction that has no choice went its way if it ran.
            let has_choice = instruction.is_conditional() || matches!(instruction.operand, Operand::Switch(_));
            edges.contains(&Edge { source, ..*edge }) || !has_choice && ran[source as usize]
        };

        let mut next_branch = 0;
        for (&line, instructions) in &self.counted {
            let covered = instructions.iter().filter(|&&index| ran[index as usize]).count();
            if covered > 0 {
                trace.lines.push((line, self.weight(line, covered)));
            }
            for &source in instructions {
                let replaced = self.filtered.replaced.get(&source);
                for branch in 0..self.branches(source) {
                    let is_covered = match replaced {
                        Some(branches) => branches[branch as usize].iter().any(was_taken),
                        None => was_taken(&Edge { source, branch }),
                    };
                    if is_covered {
                        trace.branches.push(next_branch);
                    }
                    next_branch += 1;
                }
            }
        }
        trace
    }
}
