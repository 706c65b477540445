//! Holds a suite with some edits against the suite without them. The cheap checks come first.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::sync::{Mutex, PoisonError};

use rayon::prelude::*;
use suitescope_builds as builds;
use suitescope_patch::{Proof, Sizes};
use suitescope_profile::{Class, Profile, Role, Selected, Status, content_hash};
use suitescope_runner::{self as runner, Batch, Limits, Order, Pool, Setup};

use super::error::Error;
use super::kills::{Judge, Kills};
use super::observed::{self, Observed, Point, Ran, ran_as, short};
use super::plan::Plan;
use super::sift::{Blame, Fault, Row};
use super::workshop::{Event, Workshop};
use crate::run::{self, DEFAULT_TIMEOUT};

pub(super) struct Prover<'a> {
    workshop: Workshop<'a>,
    on_event: &'a (dyn Fn(Event) + Sync),
    /// How many tests the unedited suite has, cases counted singly.
    tests: usize,
    /// What every unedited run showed, and so what an edited one must.
    steady: Observed,
    /// What any unedited run covered.
    ever_covered: BTreeSet<Point>,
    /// Of the tests that some row may touch.
    covered_by: BTreeMap<Ran, BTreeSet<Point>>,
    kills: Kills,
    /// Of the test classes, by which to see that a build took the edits in.
    class_hashes: BTreeSet<[u8; 16]>,
    /// What the user should know.
    pub notices: BTreeSet<String>,
}

/// A proof, or else the faults of the first check that failed.
pub(super) type Verdict = Result<Proof, Vec<Fault>>;

impl<'a> Prover<'a> {
    /// Runs the unedited copy, since other files than the tests may have changed since the profile was made.
    pub fn new(
        mut workshop: Workshop<'a>,
        recorded: &Profile,
        may_be_touched: &BTreeSet<Ran>,
        on_event: &'a (dyn Fn(Event) + Sync),
    ) -> Result<Self, Error> {
        on_event(Event::Testing { rows: 0 });
        let unedited = workshop.run(&[]).map_err(Error::Unedited)?;
        if let Some(gap) = unedited.run.incomplete.first() {
            return Err(Error::Incomplete(gap.clone()));
        }
        if !module_names(&unedited).eq(module_names(recorded)) {
            return Err(Error::OtherModules);
        }
        let mut steady = Observed::of(&unedited);
        let mut ever_covered = steady.covered.clone();
        if observed::have_same_classes(&unedited, recorded) {
            let earlier = Observed::of(recorded);
            steady.keep_steady(&earlier);
            ever_covered.extend(earlier.covered);
        }
        Ok(Self {
            kills: Kills::before(&Judge { workshop: &workshop, profile: &unedited, on_event }, may_be_touched)?,
            covered_by: observed::covered_by(&unedited, |test| may_be_touched.contains(test)),
            class_hashes: test_classes(&unedited).map(|class| content_hash(&class.bytes)).collect(),
            tests: unedited.tests.len(),
            notices: BTreeSet::new(),
            workshop,
            on_event,
            steady,
            ever_covered,
        })
    }

    pub fn prove(&mut self, plan: &Plan) -> Result<Verdict, Error> {
        let mut faults = self.unproved_tests(plan);
        if !faults.is_empty() {
            return Ok(Err(faults));
        }
        let profile = match self.build_and_run(plan)? {
            Ok(profile) => profile,
            Err(fault) => return Ok(Err(vec![fault])),
        };
        faults = self.uncompiled_edits(plan, &profile);
        if !faults.is_empty() {
            return Ok(Err(faults));
        }
        let mut seen = Observed::of(&profile);
        faults = self.differences(plan, &profile, &seen);
        // Far from any edit, the cause may be a test that goes by the clock or by chance.
        if !faults.is_empty()
            && faults.iter().all(|fault| fault.blame == Blame::Likely(Vec::new()))
            && let Ok(again) = self.build_and_run(plan)?
        {
            seen.add(Observed::of(&again));
            let lasting = self.differences(plan, &profile, &seen);
            let passing = faults.iter().filter(|fault| !lasting.contains(fault));
            self.notices.extend(
                passing.map(|it| format!("in one of two runs with the edits, and far from them, {}", it.reason)),
            );
            faults = lasting;
        }
        if faults.is_empty() {
            faults = self.failures_alone(plan, &profile)?;
        }
        if faults.is_empty() {
            faults = self
                .kills
                .lost(&Judge { workshop: &self.workshop, profile: &profile, on_event: self.on_event }, plan)?;
        }
        Ok(if faults.is_empty() { Ok(self.proof(plan, &profile, &seen)) } else { Err(faults) })
    }

    /// A test that does not pass without the edits shows nothing about them. One that never ran is only compiled.
    fn unproved_tests(&self, plan: &Plan) -> Vec<Fault> {
        let passes = |test: &Ran| self.steady.passes.get(test).is_some_and(|&passes| passes > 0);
        let has_passing_test = |row: &Row| plan.touched.iter().any(|(test, it)| it.by.contains(row) && passes(test));
        let unproved = plan.made().map(|(row, _)| row).filter(|row| !has_passing_test(row));
        let reason = "its tests do not pass in an unedited copy of the project";
        unproved
            .map(|row| Fault { symptom: reason.into(), reason: reason.into(), blame: Blame::AnyOf(vec![row]) })
            .collect()
    }

    /// A build that takes its test classes from elsewhere would pass every check, and prove nothing.
    fn uncompiled_edits(&self, plan: &Plan, profile: &Profile) -> Vec<Fault> {
        let new_classes =
            test_classes(profile).filter(|class| !self.class_hashes.contains(&content_hash(&class.bytes)));
        let new_names: BTreeSet<&str> = new_classes.map(|class| class.name.as_str()).collect();
        let faults = plan.made().filter_map(|(row, made)| {
            let old = made.fates.iter().find(|fate| !new_names.contains(fate.test.class.as_str()))?;
            let reason = format!("the build does not compile {} from the edited source", old.test.class);
            Some(Fault { symptom: reason.clone(), reason, blame: Blame::AnyOf(vec![row]) })
        });
        faults.collect()
    }

    fn build_and_run(&mut self, plan: &Plan) -> Result<Result<Profile, Fault>, Error> {
        (self.on_event)(Event::Testing { rows: plan.made().count() });
        match self.workshop.run(&plan.changes) {
            Ok(profile) => Ok(Ok(profile)),
            Err(run::Error::Builds(builds::Error::Failed { log, .. }) | run::Error::NoTests { log, .. }) => {
                Ok(Err(self.build_fault(plan, &String::from_utf8_lossy(&fs::read(&log).unwrap_or_default()))))
            }
            Err(other) => Err(other.into()),
        }
    }

    /// The last error that names an edited file says where to look. The log may hold earlier builds too.
    fn build_fault(&self, plan: &Plan, log: &str) -> Fault {
        let rows_named_by = |line: &str| {
            let is_named = |file: &std::path::PathBuf| {
                file.file_name()
                    .is_some_and(|name| line.contains(&format!("{}{}", std::path::MAIN_SEPARATOR, name.display())))
            };
            Vec::from_iter(plan.made().filter(|(_, made)| made.files().any(is_named)).map(|(row, _)| row))
        };
        let mut errors = log.lines().rev().filter(|line| line.to_lowercase().contains("error"));
        let telling = errors.find(|line| !rows_named_by(line).is_empty());
        let words = telling.map(|line| self.workshop.without_scratch(line.trim_start_matches("[ERROR]").trim()));
        Fault {
            symptom: "the build fails".into(),
            reason: words.map_or("the build fails with it".into(), |words| format!("it does not build: {words}")),
            blame: Blame::Likely(telling.map(rows_named_by).unwrap_or_default()),
        }
    }

    fn differences(&self, plan: &Plan, profile: &Profile, seen: &Observed) -> Vec<Fault> {
        let failures = self.failures(plan, profile, seen);
        // A test that fails covers less, which would only blame others.
        if failures.is_empty() { self.other_coverage(plan, profile, seen) } else { failures }
    }

    /// Each test must pass with as many cases as all the tests that live on in it did.
    fn failures(&self, plan: &Plan, profile: &Profile, seen: &Observed) -> Vec<Fault> {
        let mut expected = BTreeMap::<&Ran, usize>::new();
        for (test, passes) in &self.steady.passes {
            if let Some(successor) = plan.successor(test) {
                *expected.entry(successor).or_default() += passes;
            }
        }
        let successors = plan.successors();
        let short_of_passes = expected.into_iter().filter(|&(test, due)| seen.passes.get(test).unwrap_or(&0) < &due);
        let faults = short_of_passes.map(|(test, _)| Fault {
            symptom: format!("{test:?}"),
            reason: why_not_passing(profile, test),
            blame: match successors.get(test) {
                Some(rows) if rows.len() == 1 => Blame::AnyOf(rows.clone()),
                Some(rows) => Blame::Likely(rows.clone()),
                None => Blame::Likely(plan.rows_around(test)),
            },
        });
        faults.collect()
    }

    fn other_coverage(&self, plan: &Plan, profile: &Profile, seen: &Observed) -> Vec<Fault> {
        let mut faults = Vec::new();
        for point in self.steady.covered.difference(&seen.covered) {
            let coverers = self.covered_by.iter().filter(|(_, covered)| covered.contains(point));
            let rows = plan.rows_touching(coverers.map(|(test, _)| test));
            faults.push(Fault {
                symptom: format!("{point:?}"),
                reason: format!("{point} is no longer covered"),
                blame: if rows.is_empty() { Blame::Likely(rows) } else { Blame::AnyOf(rows) },
            });
        }
        // An edited test that runs new code no longer does what it did.
        let successors = plan.successors();
        for (test, covered) in observed::covered_by(profile, |test| successors.contains_key(test)) {
            faults.extend(covered.difference(&self.ever_covered).next().map(|point| Fault {
                symptom: format!("{point:?}"),
                reason: format!("{} now covers {point}, which no test did", short(&test)),
                blame: Blame::Likely(successors[&test].clone()),
            }));
        }
        faults
    }

    fn failures_alone(&self, plan: &Plan, profile: &Profile) -> Result<Vec<Fault>, Error> {
        let mut edited = plan.successors();
        let passed_before =
            plan.touched.iter().filter(|(old, _)| self.steady.passes.get(old).is_some_and(|&it| it > 0));
        let due: BTreeSet<&Ran> = passed_before.filter_map(|(_, touched)| touched.becomes.as_ref()).collect();
        edited.retain(|test, _| due.contains(test));
        (self.on_event)(Event::Alone { tests: edited.len() });

        let (builder, mut faults) = (&self.workshop.builder, Vec::new());
        let log = builder.runner_log()?;
        for (index, module) in (0..).zip(&profile.run.build.modules) {
            let tests: Vec<_> = edited.iter().filter(|(test, _)| test.module == index).collect();
            if tests.is_empty() {
                continue;
            }
            let class_path = module.class_path();
            let pool =
                Pool::new(builder, Setup { module, class_path: &class_path, jvm_options: Vec::new(), log: &log })?;
            let verdicts: Vec<bool> =
                tests.par_iter().map(|(test, _)| passes_alone(&pool, test)).collect::<Result<_, _>>()?;
            let failing = tests.into_iter().zip(verdicts).filter(|(_, passes)| !passes);
            faults.extend(failing.map(|((test, rows), _)| Fault {
                symptom: format!("{test:?} alone"),
                reason: format!("{} does not pass when it runs alone", short(test)),
                blame: if rows.len() == 1 { Blame::AnyOf(rows.clone()) } else { Blame::Likely(rows.clone()) },
            }));
        }
        Ok(faults)
    }

    fn proof(&self, plan: &Plan, profile: &Profile, seen: &Observed) -> Proof {
        let kills = self.kills.count(plan);
        let sizes = |tests, covered: Vec<&Point>| {
            let lines = covered.iter().filter(|point| matches!(point, Point::Line { .. })).count();
            Sizes { tests, lines, branches: covered.len() - lines, mutants_killed: kills.killed }
        };
        Proof {
            before: sizes(self.tests, self.steady.covered.iter().collect()),
            after: sizes(profile.tests.len(), self.steady.covered.intersection(&seen.covered).collect()),
            counts_all_kills: kills.is_of_whole_suite,
        }
    }
}

fn test_classes(profile: &Profile) -> impl Iterator<Item = &Class> {
    profile.classes.iter().filter(|class| class.role == Role::Test)
}

fn module_names(profile: &Profile) -> impl Iterator<Item = &str> {
    profile.run.build.modules.iter().map(|module| &*module.name)
}

fn why_not_passing(profile: &Profile, test: &Ran) -> String {
    let mut cases = profile.tests.iter().filter(|case| ran_as(case) == *test);
    let Some(failed) = cases.find(|case| case.outcome.is_failure()) else {
        return format!("{} no longer runs as it did", short(test));
    };
    let words = failed.failure.as_ref().map(|failure| failure.message.as_ref().unwrap_or(&failure.kind));
    let first_line = words.and_then(|words| words.lines().find(|line| !line.trim().is_empty()));
    format!("{} fails{}", short(test), first_line.map(|line| format!(": {line:.200}")).unwrap_or_default())
}

fn passes_alone(pool: &Pool, test: &Ran) -> builds::Result<bool> {
    let statuses = Mutex::new(Vec::new());
    let batch = Batch {
        tests: &[Selected::method(&test.class, &test.method)],
        order: Order::Natural { most_jvms: 1 },
        is_isolated: true,
        limits: &Limits::all(DEFAULT_TIMEOUT),
    };
    let mishaps = pool.run(batch, &|event| {
        if let runner::Event::Verdict(verdict) = event {
            statuses.lock().unwrap_or_else(PoisonError::into_inner).push(verdict.status);
        }
    })?;
    let statuses = statuses.into_inner().unwrap_or_else(PoisonError::into_inner);
    Ok(mishaps.is_empty() && statuses.contains(&Status::Passed) && !statuses.contains(&Status::Failed))
}
