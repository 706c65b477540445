//! Counts tests by class, and compares the build's counts with suitescope's.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use crate::reports::Reported;
use crate::results::Test;

/// Ordered so that the greater of two is the one that stays when a test has both.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Skipped,
    Passed,
    Failed,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Skipped => "is skipped",
            Self::Passed => "passes",
            Self::Failed => "fails",
        }
    }
}

#[derive(Default, PartialEq)]
pub struct Tally {
    pub tests: usize,
    pub failed: usize,
    skipped: usize,
}

impl Tally {
    pub fn of(reported: &[Reported]) -> Self {
        let mut total = Self::default();
        for test in reported {
            total.add(test.verdict);
        }
        total
    }

    fn add(&mut self, verdict: Verdict) {
        self.tests += 1;
        self.failed += usize::from(verdict == Verdict::Failed);
        self.skipped += usize::from(verdict == Verdict::Skipped);
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} tests ({} failed, {} skipped)", self.tests, self.failed, self.skipped)
    }
}

/// Tests that are compared together.
#[derive(Default)]
struct Group<'a> {
    classes: BTreeSet<&'a str>,
    build: Tally,
    suitescope: Tally,
}

/// A line for each class whose counts differ. Reports may name a class by its display name, and a Cucumber scenario has
/// no class, so the classes that only one side names are compared as one total.
pub fn differences(reported: &[Reported], recorded: &[Test]) -> Vec<String> {
    let recorded_classes: BTreeSet<_> = recorded.iter().map(|test| outermost(test.class())).collect();
    // The key is a class that both sides name, or `None` for all others.
    let mut groups: BTreeMap<Option<&str>, Group> = BTreeMap::new();
    for Reported { name, verdict } in reported {
        let names = [outermost(&name.class), outermost(&name.suite)];
        let shared = names.into_iter().find(|class| recorded_classes.contains(class));
        let group = groups.entry(shared).or_default();
        group.classes.insert(shared.unwrap_or(&name.class));
        group.build.add(*verdict);
    }
    for test in recorded {
        let class = outermost(test.class());
        let shared = groups.contains_key(&Some(class)).then_some(class);
        let group = groups.entry(shared).or_default();
        group.classes.insert(class);
        group.suitescope.add(test.verdict());
    }
    groups.values().filter(|group| group.build != group.suitescope).map(Group::describe).collect()
}

impl Group<'_> {
    fn describe(&self) -> String {
        let classes = Vec::from_iter(self.classes.iter().copied()).join(", ");
        format!("{classes}: the build has {}, and suitescope {}", self.build, self.suitescope)
    }
}

/// Tools differ in whether they report a nested class by itself.
fn outermost(class: &str) -> &str {
    class.split_once('$').map_or(class, |(outer, _)| outer)
}
