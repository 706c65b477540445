//! The rows of one test method: its cases, with repeats and retries folded in, and their numbers.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use suitescope_profile::Outcome;

use crate::attempts::{Attempts, Occasion, Row};
use crate::ledger::Ledger;
use crate::names::{Label, Said};

/// Tells a method's cases apart, and sorts them, before their numbers are known.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CaseKey {
    None,
    /// The framework's own.
    Numbers(Vec<u32>),
    /// `rank` is the order in which its label first came.
    Ranked {
        rank: usize,
        row: u32,
    },
}

/// The events of one JVM among which a label that comes again means a new case.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Tally {
    /// The tests that began or were skipped.
    Tests(usize),
    /// The members of one failed group. It may follow the very cases that it names, so it counts afresh.
    Failure(usize),
}

#[derive(PartialEq, Eq, Hash)]
struct Sighting {
    tally: Tally,
    round: u32,
    label: Label,
    row: u32,
}

#[derive(Default)]
pub struct Cases {
    rows: BTreeMap<CaseKey, Attempts>,
    /// By label and by how often the label had come before.
    ranks: FxHashMap<(Label, u32), usize>,
    times_seen: FxHashMap<Sighting, u32>,
    /// Whether the method is known to have cases, even if there is only one.
    is_numbered: bool,
}

impl Cases {
    /// The case that an event is about. Unless `is_settled`, the same name will mean the same case again.
    pub fn key(&mut self, tally: Tally, said: Said, is_settled: bool) -> CaseKey {
        match said {
            Said::NoCase => CaseKey::None,
            Said::Numbers(numbers) => CaseKey::Numbers(numbers),
            Said::Label { label, round, row, certain } => {
                self.is_numbered |= certain;
                let seen = self.times_seen.entry(Sighting { tally, round, label: label.clone(), row }).or_default();
                let (occurrence, next_rank) = (*seen, self.ranks.len());
                if is_settled {
                    *seen += 1;
                }
                CaseKey::Ranked { rank: *self.ranks.entry((label, occurrence)).or_insert(next_rank), row }
            }
        }
    }

    /// Forgets which labels have come in this tally.
    pub fn restart(&mut self, tally: Tally) {
        self.times_seen.retain(|sighting, _| sighting.tally != tally);
    }

    pub fn add_attempt(&mut self, key: CaseKey, attempt: Row, occasion: Occasion, ledger: &mut Ledger) {
        if let Some(attempts) = self.rows.get_mut(&key) {
            attempts.add(attempt, occasion, ledger);
        } else {
            self.rows.insert(key, Attempts::new(attempt, occasion));
        }
    }

    /// Gives a group's outcome to the case if it has no row. A failure that is the test's own also overturns a pass.
    pub fn add_group(&mut self, key: CaseKey, group: &Row, occasion: Occasion, blame: Blame) {
        let means_all = key == CaseKey::None;
        let is_new = self.rows.is_empty() || !means_all && !self.rows.contains_key(&key);
        if is_new {
            self.rows.insert(key, Attempts::new(group.clone(), occasion));
            return;
        }
        let is_own_failure = group.outcome.is_failure()
            && match blame {
                Blame::Class => true,
                Blame::Method => !self.has_failure(),
                Blame::Other => false,
            };
        if !is_own_failure {
            return;
        }
        if means_all && blame == Blame::Method && self.is_numbered {
            // As when TestNG's data provider fails after some rows, which keep their outcomes.
            let turn = self.rows.get(&key).and_then(|replaced| replaced.first_turn);
            self.rows.insert(key, Attempts::new(Row { turn, ..group.clone() }, occasion));
            return;
        }
        let rows = if means_all { self.rows.range_mut(..) } else { self.rows.range_mut(&key..=&key) };
        for (_, attempts) in rows {
            attempts.overturn(group, occasion);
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
                CaseKey::Ranked { .. } if is_numbered => {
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
