//! The rows of one test method: its cases, with repeats and retries folded in, and their numbers.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use suitescope_profile::Outcome;

use crate::attempts::{Attempts, Occasion, Row};
use crate::names::Said;
use crate::work::Ledger;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CaseKey {
    None,
    Numbers(Vec<u32>),
    /// The order in which its label first came, and its row under that label.
    Ranked(usize, u32),
}

#[derive(Default)]
pub struct Cases {
    rows: BTreeMap<CaseKey, Attempts>,
    /// By label and by how often the label had come before.
    ranks: FxHashMap<(String, u32), usize>,
    /// By JVM, round, label and row.
    times_seen: FxHashMap<(usize, u32, String, u32), u32>,
    is_numbered: bool,
}

impl Cases {
    /// The case that a JVM's event is about. Unless `is_settled`, the same name will mean the same case again.
    pub fn key(&mut self, jvm: usize, said: Said, is_settled: bool) -> CaseKey {
        match said {
            Said::NoCase => CaseKey::None,
            Said::Numbers(numbers) => CaseKey::Numbers(numbers),
            Said::Label { label, round, row, certain } => {
                self.is_numbered |= certain;
                let seen = self.times_seen.entry((jvm, round, label.clone(), row)).or_default();
                let (occurrence, next_rank) = (*seen, self.ranks.len());
                *seen += u32::from(is_settled);
                CaseKey::Ranked(*self.ranks.entry((label, occurrence)).or_insert(next_rank), row)
            }
        }
    }

    pub fn forget_labels(&mut self, jvm: usize) {
        self.times_seen.retain(|key, _| key.0 != jvm);
    }

    pub fn add_run(&mut self, key: CaseKey, run: Row, occasion: Occasion, ledger: &mut Ledger) {
        match self.rows.get_mut(&key) {
            Some(attempts) => attempts.add(run, occasion, ledger),
            None => drop(self.rows.insert(key, Attempts::new(run, occasion))),
        }
    }

    /// Gives a group's verdict to the case if it has no row. A failure that is the test's own also overturns a pass.
    pub fn add_verdict(&mut self, key: CaseKey, verdict: &Row, occasion: Occasion, blame: Blame) {
        let means_all = key == CaseKey::None;
        let is_new = self.rows.is_empty() || !means_all && !self.rows.contains_key(&key);
        // As when TestNG's data provider fails after some rows, which keep their outcomes.
        let is_beside_cases = means_all && blame == Blame::Method && self.is_numbered && !self.has_failure();
        if is_new || is_beside_cases && verdict.outcome.is_failure() {
            self.rows.insert(key, Attempts::new(verdict.clone(), occasion));
        } else if verdict.outcome.is_failure()
            && (blame == Blame::Class || blame == Blame::Method && !self.has_failure())
        {
            let rows = if means_all { self.rows.range_mut(..) } else { self.rows.range_mut(&key..=&key) };
            rows.for_each(|(_, attempts)| attempts.overturn(verdict, occasion));
        }
    }

    pub fn has_failure(&self) -> bool {
        self.rows.values().any(|attempts| attempts.outcome().is_failure())
    }

    /// Each row with the numbers of its case, if it is one.
    pub fn into_rows(mut self, ledger: &mut Ledger) -> Vec<(Vec<u32>, Row)> {
        // Spock announces a feature as a test, and then its iterations inside it.
        if self.rows.len() > 1 && self.rows.get(&CaseKey::None).is_some_and(|own| own.outcome() <= Outcome::Pass) {
            self.rows.remove(&CaseKey::None);
        }
        let is_numbered = self.is_numbered || self.rows.len() > 1;
        let mut rank = 0;
        let mut rows = Vec::with_capacity(self.rows.len());
        for (key, attempts) in self.rows {
            let case = match key {
                CaseKey::Numbers(numbers) => numbers,
                CaseKey::Ranked(..) if is_numbered => {
                    rank += 1;
                    vec![rank]
                }
                _ => Vec::new(),
            };
            rows.push((case, attempts.into_row(ledger)));
        }
        rows
    }
}

/// What failed, seen from a test, when several fail as a whole.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Blame {
    /// Its class, or one around that.
    Class,
    /// The test itself, though it was never started.
    Method,
    /// Something else, such as a suite that gathers it.
    Other,
}
