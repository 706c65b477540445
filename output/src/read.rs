//! The JSON of the commands that read a profile.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use suitescope_explain::{ChangedCoverage, ChangedFileCoverage};
use suitescope_profile::{Method, Outcome, Profile, ProfileFile, StoreError, Test, TestIndex, TestRef, Totals};

/// All six, from mildest to worst.
pub(crate) const OUTCOMES: [Outcome; 6] =
    [Outcome::Skip, Outcome::Pass, Outcome::FailAe, Outcome::FailRe, Outcome::FailCe, Outcome::Unfinished];

/// Cut to whole microseconds, to keep the JSON short.
pub fn milliseconds(nanoseconds: u64) -> f64 {
    (nanoseconds / 1000) as f64 / 1000.0
}

/// What `tests --json` prints.
#[derive(Serialize)]
pub struct Tests<'p> {
    pub tests: Vec<TestRow<'p>>,
    /// Test classes that were compiled and never ran.
    pub not_run: &'p [String],
}

/// A test or a case, without its work.
#[derive(Serialize)]
pub struct TestRow<'p> {
    pub id: &'p TestRef,
    pub outcome: Outcome,
    pub attempts: u32,
    pub duration_ms: f64,
    pub failure: Option<Failure<'p>>,
}

/// Without its stack trace, which would swamp a list.
#[derive(Serialize)]
pub struct Failure<'p> {
    pub r#type: &'p str,
    pub message: Option<&'p str>,
}

impl<'p> TestRow<'p> {
    pub fn of(test: &'p Test) -> Self {
        let failure =
            test.failure.as_ref().map(|failure| Failure { r#type: &failure.kind, message: failure.message.as_deref() });
        let duration_ms = milliseconds(test.duration_ns);
        Self { id: &test.id, outcome: test.outcome, attempts: test.attempts, duration_ms, failure }
    }
}

/// What `show --json` prints: the work of one test, or of its cases together.
#[derive(Serialize)]
pub struct Shown<'p> {
    pub id: &'p TestRef,
    /// The worst of its cases'.
    pub outcome: Outcome,
    pub methods: Vec<MethodRow<'p>>,
    /// By file.
    pub lines: BTreeMap<&'p str, BTreeSet<u32>>,
}

/// A test's use of one method. The figures on receivers are null where those were off.
#[derive(Serialize)]
pub struct MethodRow<'p> {
    pub method: &'p str,
    pub calls: u64,
    pub receivers: Option<u64>,
    pub receivers_capped: Option<bool>,
    pub calls_before_assertion: u64,
}

impl<'p> Shown<'p> {
    /// `rows` are those that `id` stands for. Only they and their methods are read.
    pub fn of(profile: &'p ProfileFile, id: &'p TestRef, rows: &[TestIndex]) -> Result<Self, StoreError> {
        let mut shown = Self { id, outcome: Outcome::Skip, methods: Vec::new(), lines: BTreeMap::new() };
        for &row in rows {
            shown.outcome = shown.outcome.max(profile.tests.get(row)?.outcome);
        }
        let cap = profile.run.receiver_cap;
        let has_receivers = cap > 0;
        for (method, calls) in profile.calls_of(rows)? {
            let method = profile.methods.get(method)?;
            shown.methods.push(MethodRow {
                method: &method.id,
                calls: calls.iter().map(|call| call.calls).sum(),
                receivers: has_receivers.then(|| calls.iter().map(|call| u64::from(call.receivers)).sum()),
                receivers_capped: has_receivers.then(|| calls.iter().any(|call| call.receivers >= cap)),
                calls_before_assertion: calls.iter().map(|call| call.calls_before_assertion).sum(),
            });
            let file = &profile.files.get(method.file)?.path;
            for call in calls {
                for line in profile.traces.get(call.trace)?.line_numbers() {
                    shown.lines.entry(file).or_default().insert(line);
                }
            }
        }
        Ok(shown)
    }
}

/// What `coverage --json` prints.
#[derive(Serialize)]
pub struct Coverage<'p> {
    #[serde(flatten)]
    pub totals: Totals,
    pub files: Vec<FileRow<'p>>,
    pub unmeasured: Vec<Unmeasured<'p>>,
}

/// The coverage of one source file.
#[derive(Serialize)]
pub struct FileRow<'p> {
    pub file: &'p str,
    #[serde(flatten)]
    pub totals: Totals,
    pub covered_lines: Vec<u32>,
    /// Only under `--since`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missed_lines: Option<&'p [u32]>,
}

/// A method that counts neither as covered nor as missed.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Unmeasured<'p> {
    pub method: &'p str,
    pub reason: &'p str,
}

impl<'p> Unmeasured<'p> {
    /// `None` for a method that was measured.
    pub(crate) fn of(method: &'p Method) -> Option<Self> {
        Some(Self { method: &method.id, reason: method.unmeasured.as_ref()? })
    }
}

impl<'p> Coverage<'p> {
    /// Needs only the profile's files and methods. A file with no code to cover has no row.
    pub fn of(profile: &'p Profile) -> Self {
        let mut coverage = Self { totals: Totals::default(), files: Vec::new(), unmeasured: Vec::new() };
        for (file, sums) in profile.coverage_by_file().filter(|(_, sums)| sums.totals.methods.total > 0) {
            coverage.totals += sums.totals;
            let covered_lines = sums.covered_lines().collect();
            coverage.files.push(FileRow { file: &file.path, totals: sums.totals, covered_lines, missed_lines: None });
        }
        coverage.unmeasured = profile.methods.iter().filter_map(Unmeasured::of).collect();
        coverage
    }

    pub fn of_changes(changed: &'p ChangedCoverage) -> Self {
        let row = |file: &'p ChangedFileCoverage| FileRow {
            file: &file.file.path,
            totals: file.totals,
            covered_lines: file.covered_lines.clone(),
            missed_lines: Some(&file.missed_lines),
        };
        let unmeasured = changed.unmeasured.iter().filter_map(|method| Unmeasured::of(method)).collect();
        Self { totals: changed.totals, files: changed.files.iter().map(row).collect(), unmeasured }
    }
}

/// What `covering --json` prints.
#[derive(Serialize)]
pub struct Covering<'p> {
    pub tests: Vec<&'p TestRef>,
}

/// How a run went, as `run`, `collect` and `merge` print it.
#[derive(Serialize)]
pub struct Summary<'p> {
    pub tests: usize,
    /// Every outcome, with how many rows had it.
    pub outcomes: BTreeMap<Outcome, usize>,
    pub failures: Vec<TestRow<'p>>,
    pub coverage: Totals,
    pub not_run: &'p [String],
    pub incomplete: &'p [String],
    pub notices: &'p [String],
}

impl<'p> Summary<'p> {
    /// An outcome that no row had is there as 0, so that a script need not test for its key.
    pub fn of(profile: &'p Profile) -> Self {
        let mut outcomes = BTreeMap::from(OUTCOMES.map(|outcome| (outcome, 0)));
        for test in &profile.tests {
            *outcomes.entry(test.outcome).or_default() += 1;
        }
        Self {
            tests: profile.tests.len(),
            outcomes,
            failures: profile.tests.iter().filter(|test| test.outcome.is_failure()).map(TestRow::of).collect(),
            coverage: profile.totals(),
            not_run: &profile.run.not_run,
            incomplete: &profile.run.incomplete,
            notices: &profile.run.notices,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::sample;

    #[test]
    fn a_summary_counts_every_outcome_and_lists_only_failures() {
        let profile = sample::profile();
        let summary = Summary::of(&profile);
        let outcomes = r#"{"skip":1,"pass":1,"fail-ae":1,"fail-re":0,"fail-ce":0,"unfinished":0}"#;
        assert_eq!(serde_json::to_string(&summary.outcomes).unwrap(), outcomes);
        assert_eq!(summary.failures.iter().map(|test| test.id.member()).collect::<Vec<_>>(), ["fails"]);
    }
}
