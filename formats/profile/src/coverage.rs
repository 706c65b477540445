//! Adds methods' coverage up by line, by file and in total.

use std::collections::BTreeMap;
use std::ops::AddAssign;

use serde::Serialize;

use crate::{Method, Profile, SourceFile};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Counter {
    pub covered: u64,
    pub total: u64,
}

impl Counter {
    /// Counts one thing.
    pub fn one(covered: bool) -> Self {
        Self { covered: covered.into(), total: 1 }
    }

    pub fn missed(self) -> u64 {
        self.total - self.covered
    }
}

impl AddAssign for Counter {
    fn add_assign(&mut self, other: Self) {
        self.covered += other.covered;
        self.total += other.total;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Totals {
    pub lines: Counter,
    pub branches: Counter,
    pub methods: Counter,
}

impl AddAssign for Totals {
    fn add_assign(&mut self, other: Self) {
        self.lines += other.lines;
        self.branches += other.branches;
        self.methods += other.methods;
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct LineCoverage {
    pub instructions: Counter,
    pub branches: Counter,
}

/// The coverage of a file, or of any other group of methods from one file.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct FileCoverage {
    pub totals: Totals,
    pub instructions: Counter,
    /// By line number.
    pub lines: BTreeMap<u32, LineCoverage>,
}

impl FileCoverage {
    pub fn of<'a>(methods: impl IntoIterator<Item = &'a Method>) -> Self {
        let mut coverage = Self::default();
        for method in methods.into_iter().filter(|method| !method.lines.is_empty()) {
            coverage.add(method);
        }
        for line in coverage.lines.values() {
            coverage.totals.branches += line.branches;
            coverage.instructions += line.instructions;
        }
        // Code without a line number has instructions and branches, and is no line.
        coverage.lines.remove(&0);
        for line in coverage.lines.values() {
            coverage.totals.lines += Counter::one(line.instructions.covered > 0);
        }
        coverage
    }

    pub fn covered_lines(&self) -> impl Iterator<Item = u32> {
        self.lines.iter().filter(|(_, line)| line.instructions.covered > 0).map(|(&number, _)| number)
    }

    fn add(&mut self, method: &Method) {
        self.totals.methods += Counter::one(method.covered.is_some());
        for line in &method.lines {
            let sum = self.lines.entry(line.number).or_default();
            sum.instructions.total += u64::from(line.instructions);
            sum.branches.total += u64::from(line.branches());
        }
        let Some(trace) = &method.covered else { return };
        for &(number, instructions) in &trace.lines {
            self.lines.entry(number).or_default().instructions.covered += u64::from(instructions);
        }
        for (branch, number) in (0..).zip(method.branch_lines()) {
            if trace.branches.binary_search(&branch).is_ok() {
                self.lines.entry(number).or_default().branches.covered += 1;
            }
        }
    }
}

impl Profile {
    /// Every source file that has program methods, in order, with its coverage.
    pub fn coverage_by_file(&self) -> impl Iterator<Item = (&SourceFile, FileCoverage)> {
        self.files
            .iter()
            .filter(|file| !file.methods.is_empty())
            .map(|file| (file, FileCoverage::of(file.methods.iter().map(|&index| self.method(index)))))
    }

    pub fn totals(&self) -> Totals {
        let mut totals = Totals::default();
        for (_, coverage) in self.coverage_by_file() {
            totals += coverage.totals;
        }
        totals
    }
}
