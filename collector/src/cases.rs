//! The rows of one test method: its cases, with repeats and retries folded in, and their numbers.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use suitescope_profile::{Failure, Outcome};

use crate::names::Said;
use crate::work::{Done, Ledger};

#[derive(Clone, Default)]
pub struct Row {
    pub outcome: Outcome,
    pub failure: Option<Failure>,
    pub attempts: u32,
    pub duration_ns: u64,
    pub done: Done,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum CaseKey {
    None,
    Numbers(Vec<u32>),
    /// The order in which its label first came, and its row under that label.
    Ranked(usize, u32),
}

#[derive(Default)]
pub struct Cases {
    rows: BTreeMap<CaseKey, Row>,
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

    pub fn add_run(&mut self, key: CaseKey, run: Row, ledger: &mut Ledger) {
        match self.rows.get_mut(&key) {
            None => drop(self.rows.insert(key, run)),
            Some(row) if row.outcome.is_failure() => *row = Row { attempts: row.attempts + 1, ..run },
            Some(row) => {
                if run.outcome > row.outcome {
                    (row.outcome, row.failure, row.duration_ns) = (run.outcome, run.failure, run.duration_ns);
                }
                ledger.add_repeat(&mut row.done, run.done);
            }
        }
    }

    /// Gives a group's verdict to the case if it has no row. The failure of its own class also overturns a pass.
    pub fn add_verdict(&mut self, key: CaseKey, verdict: &Row, is_own_class: bool) {
        let means_all = key == CaseKey::None;
        if self.rows.is_empty() || !means_all && !self.rows.contains_key(&key) {
            self.rows.insert(key, verdict.clone());
        } else if is_own_class && verdict.outcome.is_failure() {
            let rows = if means_all { self.rows.range_mut(..) } else { self.rows.range_mut(&key..=&key) };
            for (_, row) in rows.filter(|(_, row)| row.outcome == Outcome::Pass) {
                (row.outcome, row.failure) = (verdict.outcome, verdict.failure.clone());
            }
        }
    }

    /// Each row with what follows the test's id: nothing, `[2]` or `[2][1]`.
    pub fn into_rows(mut self) -> impl Iterator<Item = (String, Row)> {
        // Spock announces a feature as a test, and then its iterations inside it.
        if self.rows.len() > 1 && self.rows.get(&CaseKey::None).is_some_and(|row| !row.outcome.is_failure()) {
            self.rows.remove(&CaseKey::None);
        }
        let is_numbered = self.is_numbered || self.rows.len() > 1;
        let mut rank = 0;
        self.rows.into_iter().map(move |(key, row)| match key {
            CaseKey::Numbers(numbers) => (numbers.iter().map(|number| format!("[{number}]")).collect(), row),
            CaseKey::Ranked(..) if is_numbered => {
                rank += 1;
                (format!("[{rank}]"), row)
            }
            _ => (String::new(), row),
        })
    }
}
