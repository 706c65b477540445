//! Holds a profile's tests against the build tool's own results. The tool's failures stand.
//!
//! Tools name a test by its class and method where they can, and those are compared one by one. The rest have display
//! names, or stand in for a class that failed as a whole. Of those, only what cannot be a matter of naming is compared:
//! whether any test of the class ran, and whether any failed.

mod compiled;
mod pairing;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use suitescope_profile::class_names::top_level;
use suitescope_profile::{Failure, Outcome, Profile, ReportedTest, Status, Test, ToolReports};

use crate::outcome::outcome_of_trace;
use compiled::{Compiled, TestClasses};
use pairing::{Named, Pairing, method_names};

/// Where a profile and the tool's results differ.
#[derive(Debug, Default)]
pub struct Differences {
    /// Each names its class.
    pub lines: BTreeSet<String>,
    /// The tool reports a failure that no row shows.
    pub has_hidden_failure: bool,
}

/// Fails each row that the tool reports as failed, and gives all differences.
pub fn hold_against(profile: &mut Profile, reports: &ToolReports) -> Differences {
    hold_rows_against(&mut profile.tests, reports, &TestClasses::of(&profile.classes))
}

fn hold_rows_against(rows: &mut [Test], reports: &ToolReports, classes: &impl Compiled) -> Differences {
    let mut comparison = Comparison::new(rows, reports);
    let pairing = Pairing::of(rows, reports, classes);
    for named in &pairing.named {
        comparison.compare_named(named);
    }
    comparison.compare_the_rest(&pairing, classes);

    let Comparison { differences, overturned, .. } = comparison;
    for Overturned { row, failure } in overturned {
        rows[row].outcome = failure.as_ref().map_or(Outcome::FailRe, outcome_of_trace);
        rows[row].failure = failure;
    }
    differences
}

/// A row that passed or was skipped, and that the tool reports as failed.
struct Overturned {
    row: usize,
    failure: Option<Failure>,
}

/// The tests of one family that have no partner by name.
#[derive(Default)]
struct Unpaired<'a> {
    theirs: Vec<&'a ReportedTest>,
    ours: Vec<&'a Test>,
}

/// The family of the tests that no class tells apart, such as Cucumber's scenarios.
const NO_FAMILY: &str = "";

struct Comparison<'a> {
    tool: &'a str,
    rows: &'a [Test],
    our_families: FxHashSet<&'a str>,
    our_failing_families: FxHashSet<&'a str>,
    their_families: FxHashSet<&'a str>,
    their_failing_families: FxHashSet<&'a str>,
    differences: Differences,
    overturned: Vec<Overturned>,
}

impl<'a> Comparison<'a> {
    fn new(rows: &'a [Test], reports: &'a ToolReports) -> Self {
        let our_family = |test: &'a Test| family(test.holder());
        let their_families = |test: &'a ReportedTest| [family(&test.class), family(&test.suite)];
        let their_failures = reports.tests.iter().filter(|test| test.status == Status::Failed);
        Self {
            tool: reports.tool,
            rows,
            our_families: rows.iter().map(our_family).collect(),
            our_failing_families: rows.iter().filter(|test| test.outcome.is_failure()).map(our_family).collect(),
            their_families: reports.tests.iter().flat_map(their_families).collect(),
            their_failing_families: their_failures.flat_map(their_families).collect(),
            differences: Differences::default(),
            overturned: Vec::new(),
        }
    }

    fn compare_named(&mut self, Named { rows, reported }: &Named) {
        let Some(worst) = rows.iter().map(|&row| &self.rows[row]).max_by_key(|test| test.outcome) else { return };
        let is_explained = match (reported.status, worst.outcome) {
            (Status::Failed, ours) => ours.is_failure(),
            (Status::Passed, Outcome::Pass) | (Status::Skipped, Outcome::Skip) => true,
            (Status::Passed, Outcome::Skip) | (Status::Skipped, Outcome::Pass) => false,
            // TestNG skips the tests whose set-up failed, and Gradle the one during which its JVM ended.
            (Status::Skipped, _) | (_, Outcome::Unfinished) => true,
            // A failed tear-down is its class's to the tool, and each test's to us.
            (Status::Passed, _) => self.their_failing_families.contains(family(&worst.class)),
        };
        if is_explained {
            return;
        }
        let (theirs, ours) = (in_words(reported.status), worst.outcome.as_str());
        self.differ(format!(
            "{} reports {} as {theirs}, but it was recorded as `{ours}`",
            self.tool,
            worst.method_id()
        ));
        if reported.status == Status::Failed {
            self.overturn(rows, reported);
        }
    }

    /// Tools number cases in several ways, so every case of the method is taken to have failed.
    fn overturn(&mut self, rows: &[usize], reported: &ReportedTest) {
        let is_in_module = |row: &usize| self.rows[*row].module == reported.module;
        let has_twin_there = rows.iter().any(is_in_module);
        let failed: Vec<usize> = rows.iter().copied().filter(|row| !has_twin_there || is_in_module(row)).collect();
        self.overturned.extend(failed.into_iter().map(|row| Overturned { row, failure: reported.failure.clone() }));
    }

    fn compare_the_rest(&mut self, pairing: &Pairing<'a>, classes: &impl Compiled) {
        let mut by_family = BTreeMap::<&str, Unpaired>::new();
        for &reported in pairing.their_rest.iter().filter(|test| test.status != Status::Skipped) {
            let mut families = [family(&reported.class), family(&reported.suite)].into_iter();
            let own = families.find(|family| self.our_families.contains(family));
            let is_method = method_names(&reported.name).any(|name| classes.has_method(&reported.class, name));
            // TestNG reports a failed set-up under the name of its method.
            let is_fixture = reported.status == Status::Failed && own.is_some_and(|own| self.has_failure_in(own));
            if is_method && !is_fixture {
                self.not_recorded(reported);
            } else {
                by_family.entry(own.unwrap_or(NO_FAMILY)).or_default().theirs.push(reported);
            }
        }
        for &test in pairing.our_rest.iter().filter(|test| test.outcome != Outcome::Skip) {
            let own = family(test.holder());
            let has_class = test.method.is_some() || test.id.class_segment().is_some();
            let is_known = has_class && self.their_families.contains(own);
            by_family.entry(if is_known { own } else { NO_FAMILY }).or_default().ours.push(test);
        }
        for (family, unpaired) in by_family {
            self.compare_family(family, &unpaired);
        }
    }

    fn compare_family(&mut self, family: &str, Unpaired { theirs, ours }: &Unpaired) {
        let has_own_rows = family != NO_FAMILY;
        let shows_a_failure =
            has_own_rows && self.has_failure_in(family) || ours.iter().any(|test| test.outcome.is_failure());
        for reported in theirs {
            let may_be_a_row = match reported.status {
                Status::Failed => shows_a_failure,
                _ => has_own_rows || !ours.is_empty(),
            };
            if !may_be_a_row {
                self.not_recorded(reported);
            }
        }
        let they_show_a_failure = has_own_rows && self.their_failing_families.contains(family)
            || theirs.iter().any(|test| test.status == Status::Failed);
        for test in ours.iter().filter(|test| test.outcome != Outcome::Unfinished) {
            let may_be_reported = if test.outcome.is_failure() { they_show_a_failure } else { !theirs.is_empty() };
            if !may_be_reported {
                let (id, outcome) = (test.method_id(), test.outcome.as_str());
                self.differ(format!("{id} was recorded as `{outcome}`, which {} does not report", self.tool));
            }
        }
    }

    fn has_failure_in(&self, family: &str) -> bool {
        self.our_failing_families.contains(family)
    }

    fn not_recorded(&mut self, reported: &ReportedTest) {
        let ReportedTest { class, name, status, failure, .. } = reported;
        let place = if name.is_empty() || name == class { class.clone() } else { format!("{class}#{name}") };
        let cause = failure.as_ref().map(|failure| format!(" ({})", failure.kind)).unwrap_or_default();
        self.differ(format!("{} reports {place} as {}{cause}, which was not recorded", self.tool, in_words(*status)));
        self.differences.has_hidden_failure |= *status == Status::Failed;
    }

    fn differ(&mut self, line: String) {
        self.differences.lines.insert(line);
    }
}

/// Tests that cannot be paired by name are grouped under their outermost class.
fn family(class: &str) -> &str {
    top_level(class)
}

fn in_words(status: Status) -> &'static str {
    match status {
        Status::Skipped => "skipped",
        Status::Passed => "passed",
        Status::Failed => "failed",
    }
}
