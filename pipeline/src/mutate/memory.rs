//! Keeps the ledger between calls, and carries over all of it that no change can have touched.

use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use suitescope_mutants::{Numbers, TestNumber};
use suitescope_mutation::{Outline, Renumbering};
use suitescope_profile::{InputKind, Profile, TestId, content_hash};

use super::ledger::{Baseline, Ledger, Record};
use super::subject::Subject;
use crate::results::Kept;

#[derive(Serialize, Deserialize)]
pub(super) struct Memory {
    /// A fingerprint of the resources, libraries, JDK and options, and of our own release. `None` where those are unknown.
    setting: Option<[u8; 16]>,
    /// The project's other files that tests read.
    files: BTreeMap<String, [u8; 16]>,
    outline: Outline,
    tests: Vec<TestId>,
    /// By id.
    mutants: Vec<String>,
    pub ledger: Ledger,
}

impl Kept for Memory {
    const FILE: &'static str = "mutate/memory.json";
    const MADE_BY: &'static str = "suitescope mutate";
}

impl Memory {
    pub fn empty(subject: &Subject, profile: &Profile) -> Self {
        let (files, others): (Vec<_>, Vec<_>) =
            profile.run.inputs.iter().partition(|input| matches!(input.kind, InputKind::File(_)));
        let mut setting: Vec<_> = others.iter().map(|input| (input.module, input.kind, input.hash)).collect();
        setting.sort_unstable();
        let is_known = !setting.is_empty();
        Self {
            setting: is_known.then(|| content_hash(format!("{} {setting:?}", env!("CARGO_PKG_VERSION")).as_bytes())),
            files: files.iter().map(|file| (format!("{:?} {}", file.kind, file.name), file.hash)).collect(),
            outline: Outline::of(&subject.program),
            tests: subject.tests.iter().map(|test| test.id.clone()).collect(),
            mutants: subject.program.mutants.iter().map(|placed| placed.mutant.id.clone()).collect(),
            ledger: Ledger::empty(subject.tests.len(), subject.program.mutants.len()),
        }
    }

    /// Takes over what still holds of an earlier call's.
    pub fn recall(&mut self, earlier: Self, subject: &Subject) {
        if self.setting.is_none() || self.setting != earlier.setting {
            return;
        }
        let has_changed = |(name, hash): (&String, _)| earlier.files.get(name).is_some_and(|old| old != hash);
        let marks = earlier.outline.renumbering(&subject.program, self.files.iter().any(has_changed));

        let mut tests = Vec::new();
        for (id, baseline) in earlier.tests.iter().zip(earlier.ledger.baselines) {
            let position = self.tests.binary_search(id).ok();
            let carried = position.zip(baseline.and_then(|baseline| carry_baseline(baseline, &marks)));
            tests.push(carried.as_ref().map(|&(position, _)| position as TestNumber));
            if let Some((position, baseline)) = carried {
                self.ledger.baselines[position] = Some(baseline);
            }
        }
        let mut records: HashMap<_, _> = earlier.mutants.iter().zip(earlier.ledger.records).collect();
        for (id, record) in self.mutants.iter().zip(&mut self.ledger.records) {
            if let Some(old) = records.remove(id) {
                *record = carry_record(old, &tests, &marks);
            }
        }
    }
}

fn carry_marks(old: &Numbers, marks: &Renumbering) -> Option<Numbers> {
    old.iter().map(|&mark| marks.get(mark)).collect()
}

/// A test that did not pass gets another chance after any change.
fn carry_baseline(old: Baseline, marks: &Renumbering) -> Option<Baseline> {
    let entered = carry_marks(&old.entered, marks).filter(|_| old.trouble.is_none() || marks.is_whole)?;
    Some(Baseline { entered, ..old })
}

/// `tests` has the new number of each earlier test whose baseline still holds.
fn carry_record(old: Record, tests: &[Option<TestNumber>], marks: &Renumbering) -> Record {
    let carry = |old: &Numbers| old.iter().filter_map(|&test| *tests.get(test as usize)?).collect();
    let strays = carry_marks(&old.strays, marks).filter(|_| !old.has_unknown_strays || marks.is_whole);
    let mut record = Record {
        reached: carry(&old.reached),
        exposed: carry(&old.exposed),
        passed: carry(&old.passed),
        failed: carry(&old.failed),
        endless: carry(&old.endless),
        ..old
    };
    match strays {
        Some(strays) => record.strays = strays,
        None => record.forget_verdicts(),
    }
    record
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use suitescope_mutants::Status;

    use super::*;

    #[test]
    fn a_memory_of_version_2_opens() {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fixtures/formats/2-failing");
        let Memory { tests, ledger, .. } = Memory::load(&folder).unwrap().unwrap();
        assert_eq!(tests[0].to_string(), "farm.BasketTest#fills");
        assert_eq!(*ledger.passing(0).unwrap().entered, [2, 6, 7]);
        assert_eq!(Vec::from_iter(ledger.records.iter().map(Record::status)), [Status::Killed; 2]);
    }
}
