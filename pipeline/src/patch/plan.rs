//! Some rows' edits together: the files that they make, and what becomes of each test.

use std::collections::BTreeMap;

use suitescope_patch::{Draft, Edit, FileChange, Made, Obstacle, TestName};
use suitescope_profile::TestIndex;
use suitescope_surgeon::Suite;

use super::observed::{Ran, ran_as};
use super::sift::Row;

/// The method that each test of the profile runs, by the class that declares it.
pub(super) struct Declared(BTreeMap<Ran, TestName>);

impl Declared {
    pub fn of(suite: &Suite) -> Self {
        let rows = (0 as TestIndex..).zip(&suite.profile().tests);
        Self(rows.filter_map(|(row, test)| Some((ran_as(test), suite.declared_name(row)?))).collect())
    }
}

pub(super) struct Plan {
    pub outcomes: BTreeMap<Row, Result<Made, Obstacle>>,
    pub changes: Vec<FileChange>,
    /// Every test that an edit has touched, as it ran before.
    pub touched: BTreeMap<Ran, Touched>,
}

pub(super) struct Touched {
    /// Ascending, and never empty.
    pub by: Vec<Row>,
    /// `None` if it was dropped.
    pub becomes: Option<Ran>,
}

impl Plan {
    /// The edits are made in the order of their rows.
    pub fn new(edits: &BTreeMap<Row, Edit>, rows: &[Row], declared: &Declared) -> Self {
        let mut draft = Draft::default();
        let outcomes: BTreeMap<_, _> = rows.iter().map(|&row| (row, draft.apply(&edits[&row]))).collect();
        let mut plan = Self { outcomes, changes: draft.changes(), touched: BTreeMap::new() };
        plan.touched =
            declared.0.iter().filter_map(|(ran, name)| Some((ran.clone(), plan.follow(ran, name)?))).collect();
        plan
    }

    pub fn made(&self) -> impl Iterator<Item = (Row, &Made)> {
        self.outcomes.iter().filter_map(|(&row, outcome)| Some((row, outcome.as_ref().ok()?)))
    }

    /// Follows a test through each edit in turn. `None` if none touches it.
    fn follow(&self, ran: &Ran, declared: &TestName) -> Option<Touched> {
        let mut by = Vec::new();
        let mut current = Some(declared);
        for (row, made) in self.made() {
            if let Some(fate) = made.fates.iter().find(|fate| Some(&fate.test) == current) {
                by.push(row);
                current = fate.becomes.as_ref();
            }
        }
        // An inherited test goes on running in its heir, unless it has moved.
        let becomes = current.map(|now| {
            let stays = (now.module, &now.class) == (declared.module, &declared.class);
            if stays { Ran { method: now.method.clone(), ..ran.clone() } } else { now.clone() }
        });
        (!by.is_empty()).then_some(Touched { by, becomes })
    }

    /// How a test runs after the edits. `None` if it was dropped.
    pub fn successor<'a>(&'a self, ran: &'a Ran) -> Option<&'a Ran> {
        self.touched.get(ran).map_or(Some(ran), |touched| touched.becomes.as_ref())
    }

    /// The edited tests as they run now, each with the rows that made it so.
    pub fn successors(&self) -> BTreeMap<&Ran, Vec<Row>> {
        let mut successors = BTreeMap::<_, Vec<Row>>::new();
        for touched in self.touched.values() {
            if let Some(successor) = &touched.becomes {
                successors.entry(successor).or_default().extend(&touched.by);
            }
        }
        successors.into_iter().map(|(successor, rows)| (successor, distinct(rows))).collect()
    }

    /// The rows that touched any of these tests; ascending.
    pub fn rows_touching<'a>(&self, tests: impl IntoIterator<Item = &'a Ran>) -> Vec<Row> {
        distinct(tests.into_iter().filter_map(|test| self.touched.get(test)).flat_map(|it| it.by.clone()).collect())
    }

    /// The rows that took a test from this one's class, gave it one, or edited one there; ascending.
    pub fn rows_around(&self, test: &Ran) -> Vec<Row> {
        let is_classmate = |other: &Ran| (other.module, &other.class) == (test.module, &test.class);
        let around =
            self.touched.iter().filter(|(old, it)| is_classmate(old) || it.becomes.as_ref().is_some_and(is_classmate));
        self.rows_touching(around.map(|(old, _)| old))
    }
}

fn distinct(mut rows: Vec<Row>) -> Vec<Row> {
    rows.sort_unstable();
    rows.dedup();
    rows
}
