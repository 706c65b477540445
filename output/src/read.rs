//! The JSON of the commands that read a profile.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;
use suitescope_profile::{Outcome, Profile, ProfileFile, StoreError, Test, TestIndex, Totals};

#[derive(Serialize)]
pub struct Tests<'p> {
    pub tests: Vec<TestRow<'p>>,
    pub not_run: &'p [String],
}

#[derive(Serialize)]
pub struct TestRow<'p> {
    pub id: &'p str,
    pub outcome: Outcome,
    pub attempts: u32,
    pub duration_ms: f64,
    pub failure: Option<Failure<'p>>,
}

#[derive(Serialize)]
pub struct Failure<'p> {
    pub r#type: &'p str,
    pub message: Option<&'p str>,
}

impl<'p> TestRow<'p> {
    pub fn of(test: &'p Test) -> Self {
        let failure = test.failure.as_ref().map(|f| Failure { r#type: &f.kind, message: f.message.as_deref() });
        let duration_ms = (test.duration_ns / 1000) as f64 / 1000.0;
        Self { id: &test.id, outcome: test.outcome, attempts: test.attempts, duration_ms, failure }
    }
}

/// What one test did, or its cases together.
#[derive(Serialize)]
pub struct Shown<'p> {
    pub id: String,
    pub outcome: Outcome,
    pub methods: Vec<MethodRow<'p>>,
    pub lines: BTreeMap<&'p str, BTreeSet<u32>>,
}

#[derive(Serialize)]
pub struct MethodRow<'p> {
    pub method: &'p str,
    pub calls: u64,
    pub receivers: Option<u64>,
    pub receivers_capped: Option<bool>,
    pub calls_before_assertion: u64,
}

impl<'p> Shown<'p> {
    pub fn of(profile: &'p ProfileFile, id: String, rows: &[TestIndex]) -> Result<Self, StoreError> {
        let mut shown = Self { id, outcome: Outcome::Skip, methods: Vec::new(), lines: BTreeMap::new() };
        for &row in rows {
            shown.outcome = shown.outcome.max(profile.tests.get(row)?.outcome);
        }
        let cap = profile.run.receiver_cap;
        for (method, calls) in profile.calls_of(rows)? {
            let method = profile.methods.get(method)?;
            shown.methods.push(MethodRow {
                method: &method.id,
                calls: calls.iter().map(|call| call.calls).sum(),
                receivers: (cap > 0).then(|| calls.iter().map(|call| u64::from(call.receivers)).sum()),
                receivers_capped: (cap > 0).then(|| calls.iter().any(|call| call.receivers >= cap)),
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

#[derive(Serialize)]
pub struct Coverage<'p> {
    #[serde(flatten)]
    pub totals: Totals,
    pub files: Vec<FileRow<'p>>,
    pub unmeasured: Vec<Unmeasured<'p>>,
}

#[derive(Serialize)]
pub struct FileRow<'p> {
    pub file: &'p str,
    #[serde(flatten)]
    pub totals: Totals,
    pub covered_lines: Vec<u32>,
}

#[derive(Serialize)]
pub struct Unmeasured<'p> {
    pub method: &'p str,
    pub reason: &'p str,
}

impl<'p> Coverage<'p> {
    pub fn of(profile: &'p Profile) -> Self {
        let mut coverage = Self { totals: Totals::default(), files: Vec::new(), unmeasured: Vec::new() };
        for (file, sums) in profile.coverage_by_file().filter(|(_, sums)| sums.totals.methods.total > 0) {
            coverage.totals += sums.totals;
            let covered_lines = sums.covered_lines().collect();
            coverage.files.push(FileRow { file: &file.path, totals: sums.totals, covered_lines });
        }
        let unmeasured = |method: &'p suitescope_profile::Method| {
            Some(Unmeasured { method: &method.id, reason: method.unmeasured.as_ref()? })
        };
        coverage.unmeasured = profile.methods.iter().filter_map(unmeasured).collect();
        coverage
    }
}

#[derive(Serialize)]
pub struct Covering<'p> {
    pub tests: Vec<&'p str>,
}

/// How a run went.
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
    pub fn of(profile: &'p Profile) -> Self {
        use Outcome::*;
        let mut outcomes = BTreeMap::from([Pass, Skip, FailAe, FailRe, FailCe, Unfinished].map(|outcome| (outcome, 0)));
        profile.tests.iter().for_each(|test| *outcomes.entry(test.outcome).or_default() += 1);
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
