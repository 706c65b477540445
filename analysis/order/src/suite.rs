//! The tests that share a JVM, and the orders in which a build could run them.

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::Normaliser;
use suitescope_profile::class_names::{enclosing, top_level};
use suitescope_profile::{ModuleIndex, Outcome, Profile, TestId, TestIndex, Turn};

use crate::declared::{self, Declared};

/// A position in [`Suite::tests`].
pub type At = usize;

/// A test method with all its cases, and with its overloads, which a runner cannot tell apart.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Test {
    /// Without parameters, if it stands for overloads.
    pub id: TestId,
    pub class: String,
    pub method: String,
    /// Its rows in the profile; never empty.
    pub rows: Vec<TestIndex>,
    /// The JVM in which it was recorded.
    pub jvm: u32,
}

#[derive(Clone, Debug, Default)]
pub struct Suite {
    pub module: ModuleIndex,
    /// In the recorded order.
    pub tests: Vec<Test>,
    /// By test: its *block*, ascending. That is the tests whose order among each other is declared, or just itself.
    blocks: Vec<Vec<At>>,
    /// The classes whose place among their siblings is declared, each with its first test.
    placed_classes: FxHashMap<String, At>,
}

impl Suite {
    /// One for each module; or for each class, where the build gives it a JVM of its own.
    ///
    /// `has_method_order` says whether a module's configuration declares an order for the methods of all its classes.
    pub fn all_in(
        profile: &Profile,
        classes: &Normaliser,
        has_method_order: impl Fn(ModuleIndex) -> bool,
    ) -> Vec<Self> {
        let mut suites = Vec::new();
        for (index, module) in (0..).zip(&profile.run.build.modules) {
            let mut parts = BTreeMap::<String, Vec<Test>>::new();
            for test in tests_of(profile, index) {
                let part = if module.forks_per_class { top_level(&test.class) } else { "" };
                parts.entry(part.into()).or_default().push(test);
            }
            let (has_method_order, has_class_order) = (has_method_order(index), !module.suite_files.is_empty());
            for tests in parts.into_values() {
                let tie = |test: &Test| match declared::order_of(classes, &test.class, &test.method) {
                    Declared::Free => has_method_order,
                    Declared::Shuffled => false,
                    Declared::Tied => true,
                };
                let is_placed = |class: &str| match enclosing(class).nth(1) {
                    Some(outer) => declared::orders_nested_classes(classes, outer),
                    None => has_class_order,
                };
                suites.push(Self { module: index, ..Self::new(tests, tie, is_placed) });
            }
        }
        suites
    }

    /// The tests of a class that `is_tied` picks form one block.
    pub(crate) fn new(tests: Vec<Test>, is_tied: impl Fn(&Test) -> bool, is_placed: impl Fn(&str) -> bool) -> Self {
        let mut blocks: Vec<Vec<At>> = (0..tests.len()).map(|at| vec![at]).collect();
        let mut tied = FxHashMap::<&str, Vec<At>>::default();
        let mut placed_classes = FxHashMap::default();
        for (at, test) in tests.iter().enumerate() {
            if is_tied(test) {
                tied.entry(&test.class).or_default().push(at);
            }
            for class in enclosing(&test.class) {
                placed_classes.entry(class.to_owned()).or_insert(at);
            }
        }
        placed_classes.retain(|class, _| is_placed(class));
        for block in tied.values() {
            block.iter().for_each(|&at| blocks[at].clone_from(block));
        }
        Self { module: 0, tests, blocks, placed_classes }
    }

    pub(crate) fn all(&self) -> Vec<At> {
        (0..self.tests.len()).collect()
    }

    pub(crate) fn block_of(&self, test: At) -> &[At] {
        &self.blocks[test]
    }

    /// The outermost class, whose tests all run together.
    pub(crate) fn class_of(&self, test: At) -> &str {
        top_level(&self.tests[test].class)
    }

    /// In single test executions.
    pub(crate) fn cost_of(&self, order: &[At]) -> usize {
        order.iter().map(|&at| self.tests[at].rows.len()).sum()
    }

    /// The nearest order that a build could produce, with each block whole.
    pub(crate) fn order_like(&self, wish: &[At]) -> Vec<At> {
        self.arrange(wish.iter().flat_map(|&at| self.block_of(at)).copied())
    }

    /// A test with its declared predecessors, without which it is not meant to run.
    pub(crate) fn alone(&self, test: At) -> Vec<At> {
        self.block_of(test).iter().copied().filter(|&at| at <= test).collect()
    }

    /// Just these tests and then `last`, as far as a build could run them so.
    pub(crate) fn order_before(&self, first: &[At], last: At) -> Vec<At> {
        let others = first.iter().copied().filter(|at| !self.block_of(last).contains(at));
        let (near, far): (Vec<At>, Vec<At>) = others.partition(|&at| self.class_of(at) == self.class_of(last));
        self.arrange([far, near, self.alone(last)].into_iter().flatten())
    }

    /// A class runs when its first test is due, with its own tests before its nested classes. So does a block.
    fn arrange(&self, wish: impl Iterator<Item = At>) -> Vec<At> {
        let mut seen = FxHashSet::default();
        let (mut class_ranks, mut block_ranks) = (FxHashMap::<&str, usize>::default(), FxHashMap::default());
        let mut ranked = Vec::new();
        for (position, at) in wish.filter(|&at| seen.insert(at)).enumerate() {
            let mut path = Vec::new();
            for class in enclosing(&self.tests[at].class) {
                let rank = self.placed_classes.get(class).copied().unwrap_or(position);
                path.insert(0, *class_ranks.entry(class).or_insert(rank));
            }
            ranked.push((path, *block_ranks.entry(self.block_of(at)[0]).or_insert(position), at));
        }
        ranked.sort_unstable();
        ranked.into_iter().map(|(.., at)| at).collect()
    }
}

/// Leaves out disabled tests, and those with no method, which a runner cannot place.
fn tests_of(profile: &Profile, module: ModuleIndex) -> Vec<Test> {
    let mut methods = BTreeMap::<(&str, &str), Vec<TestIndex>>::new();
    for (index, row) in (0..).zip(&profile.tests).filter(|(_, row)| row.module == module) {
        let is_disabled = row.outcome == Outcome::Skip && row.helpers.is_empty();
        if let Some(method) = &row.method
            && !is_disabled
        {
            methods.entry((&row.class, method)).or_default().push(index);
        }
    }
    let mut tests = Vec::new();
    let mut turn = Turn { jvm: 0, position: 0 };
    for ((class, method), rows) in methods {
        // The tests of a class whose fixture failed never began. Classes run by name, so they follow the one before.
        turn = rows.iter().filter_map(|&row| profile.test(row).turn).min().unwrap_or(turn);
        let id = profile.test(rows[0]).method_id();
        let has_overloads = rows.iter().any(|&row| profile.test(row).method_id() != id);
        let id = if has_overloads { id.without_parameters() } else { id }.to_owned();
        tests.push((turn, Test { id, class: class.into(), method: method.into(), rows, jvm: turn.jvm }));
    }
    tests.sort_by_key(|(turn, _)| *turn);
    tests.into_iter().map(|(_, test)| test).collect()
}
