//! Makes the runs that one pair of versions needs, and hands them to the classifier.
//!
//! The two versions' own runs come first. They say which tests changed, so that the cross runs can leave out the rest.

use std::collections::{BTreeSet, HashMap};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use suitescope_builds::Jdk;
use suitescope_bytecode::link::JdkClasses;
use suitescope_classifier::{
    ChangedFile, CrossRun, Difference, Direction, Pair, Reruns, Side, SourceTexts, changed_lines,
};
use suitescope_profile::{Build, ModuleIndex, Profile, Selected, SourceFile, TestId};
use suitescope_runner::Limits;

use super::built::{Built, newer};
use super::cache::Cache;
use super::cross::Crossing;
use super::error::Error;
use super::flakiness;
use super::gaps::{self, Runs};
use super::mutants::{Stages, Subject};
use super::sources::BuildSources;
use crate::run::{DEFAULT_TIMEOUT, OnProgress, Part, Progress, Suite, Tools, run_suite};
use crate::threads::joined;

/// In a cross run a test gets this many times what it took on its own version, and at least the minimum.
const CROSS_SLACK: u32 = 20;
const CROSS_MINIMUM: Duration = Duration::from_secs(10);

/// How much of a pair's work is taken to be done after each step, out of [`all_work`].
pub(super) const BUILT: f64 = 0.4;
const RAN_OWN: f64 = 0.7;
const COMPARED: f64 = 0.72;
const RAN_CROSSED: f64 = 0.95;
const RAN_ALONE: f64 = 0.98;
const CLASSIFIED: f64 = 1.0;
const WEIGHED: f64 = 2.0;

pub(super) fn all_work(with_mutants: bool) -> f64 {
    if with_mutants { WEIGHED } else { CLASSIFIED }
}

/// Positions in the arrays that hold something of each version.
const OLD: usize = 0;
const NEW: usize = 1;

/// What the comparison of one pair has at hand.
pub(super) struct Comparison<'a> {
    pub tools: &'a Tools<'a>,
    pub cache: &'a Cache,
    pub timeout: Option<Duration>,
    pub with_mutants: bool,
    /// Takes how much of this pair's work is done, the step that goes on, and a tally within that.
    pub progress: &'a (dyn Fn(f64, &str, String) + Sync),
}

/// What the cross run of one direction is to run.
struct Wanted {
    /// The classes of the tests that need a verdict, by module.
    classes: BTreeSet<(ModuleIndex, String)>,
    timeouts: HashMap<TestId, Duration>,
}

/// A cross run, with what it takes to start its tests again.
#[derive(Default)]
struct Crossed {
    run: CrossRun,
    build: Build,
    /// Holds the build's patched classes.
    _patched: Option<tempfile::TempDir>,
}

impl Comparison<'_> {
    pub fn of(&self, old: &Built, new: &Built) -> Result<Pair, Error> {
        let jdk = newer(old.jdk.clone(), new.jdk.clone());
        let key = (&old.key, &new.key, &old.sources_key, &new.sources_key, &jdk.version, self.timeout);
        self.cache.pair(&(key, self.with_mutants), || {
            Ok(Pair { java: Some(jdk.version.clone()), ..self.compare([old, new], &jdk)? })
        })
    }

    fn compare(&self, versions: [&Built; 2], jdk: &Jdk) -> Result<Pair, Error> {
        let builds = versions.map(|version| version.on(jdk));
        let key = |side: usize| (&versions[side].key, &jdk.version, self.timeout);
        let own = self.both(BUILT..RAN_OWN, "running each version's tests", |side, on_progress| {
            let mut profile = self.cache.run(&key(side), || {
                let suite = Suite::whole(builds[side].clone(), self.timeout())?;
                Ok(run_suite(&suite, self.tools, on_progress)?)
            })?;
            // A cached run may be of another copy of the build, which is gone.
            profile.run.build = builds[side].clone();
            Ok(profile)
        })?;

        (self.progress)(RAN_OWN, "comparing the tests", String::new());
        let sources = builds.each_ref().map(|build| BuildSources::open(build, |module| &module.test_sources));
        let readers =
            sources.each_ref().map(|sources| move |module: ModuleIndex, path: &str| sources.java(module, path));
        let sides = [OLD, NEW].map(|side| Side::new(&own[side], &readers[side]));
        let difference = Difference::between(&sides[OLD], &sides[NEW]);

        let wanted = [Direction::OldOnNew, Direction::NewOnOld].map(|direction| self.wanted(&difference, direction));
        let [forward, backward] =
            self.both(COMPARED..RAN_CROSSED, "running tests on the other program", |side, on_progress| {
                let other = if side == OLD { NEW } else { OLD };
                let key = (key(side), &versions[other].key, &wanted[side].classes);
                self.cross(&key, &builds[side], &builds[other], jdk, &wanted[side], on_progress)
            })?;
        let alone = self.rerun(&key(NEW), &builds[NEW], &difference)?;
        if !alone.tests.is_empty() {
            (self.progress)(RAN_ALONE, "seeking the causes of new failures", String::new());
        }
        let evidence =
            flakiness::examine(difference.regressions().collect(), &own[NEW], &alone, self.tools, self.timeout())?;
        let reruns = Reruns { alone, flakiness: evidence.by_test };

        (self.progress)(RAN_ALONE, "classifying", String::new());
        let mut pair = difference.classify(&forward.run, &backward.run, &reruns);
        pair.changed_files = changed_files(&builds, &own);
        let names = builds.each_ref().map(|build| build.name.as_str());
        let crossed = [&forward.run.profile, &backward.run.profile];
        gaps::note(&mut pair, &Runs { names, own: own.each_ref(), crossed, reruns: &reruns.alone });
        pair.notices.extend(evidence.notices);
        pair.notices.extend(unfollowed_settings(&builds));
        if self.with_mutants {
            let progress =
                |done: f64, tally| (self.progress)(CLASSIFIED + (WEIGHED - CLASSIFIED) * done, "trying mutants", tally);
            let stages = Stages {
                old_on_old: Subject { build: &builds[OLD], profile: &own[OLD] },
                old_on_new: Subject { build: &forward.build, profile: &forward.run.profile },
                new_on_new: Subject { build: &builds[NEW], profile: &own[NEW] },
            };
            stages.weigh(&difference, &mut pair, self.tools, &progress)?;
        }
        Ok(pair)
    }

    fn timeout(&self) -> Duration {
        self.timeout.unwrap_or(DEFAULT_TIMEOUT)
    }

    /// Does a step for the old side and the new at once, which fills the cores.
    fn both<T: Send>(
        &self,
        span: std::ops::Range<f64>,
        activity: &str,
        step: impl Fn(usize, OnProgress) -> Result<T, Error> + Sync,
    ) -> Result<[T; 2], Error> {
        let latest = Mutex::new([Progress::default(); 2]);
        let run = |side: usize| {
            step(side, &|progress: Progress| {
                let mut latest = latest.lock().unwrap_or_else(PoisonError::into_inner);
                latest[side] = progress;
                let [old, new] = *latest;
                let share = (old.classes_done + new.classes_done) as f64
                    / (old.classes_total + new.classes_total).max(1) as f64;
                let tests = old.tests_done + new.tests_done;
                (self.progress)(span.start + (span.end - span.start) * share, activity, format!("{tests} done"));
            })
        };
        let (old, new) = thread::scope(|scope| {
            let old = scope.spawn(|| run(OLD));
            let new = run(NEW);
            (joined(old), new)
        });
        Ok([old?, new?])
    }

    fn wanted(&self, difference: &Difference, direction: Direction) -> Wanted {
        let mut timeouts = HashMap::<TestId, Duration>::new();
        if self.timeout.is_none() {
            for test in difference.tests_of(direction) {
                let limit = timeouts.entry(test.name().to_owned()).or_insert(CROSS_MINIMUM);
                *limit = (test.duration() * CROSS_SLACK).max(*limit);
            }
        }
        let classes = difference.to_cross(direction).map(|test| (test.module(), test.class().into())).collect();
        Wanted { classes, timeouts }
    }

    fn cross(
        &self,
        key: &impl Serialize,
        tests: &Build,
        program: &Build,
        jdk: &Jdk,
        wanted: &Wanted,
        on_progress: OnProgress,
    ) -> Result<Crossed, Error> {
        if wanted.classes.is_empty() {
            return Ok(Crossed::default());
        }
        let scratch = self.tools.results.scratch()?;
        let crossing = Crossing::new(tests, program, &JdkClasses::open(&jdk.home)?, &wanted.classes, scratch.path())?;
        let Crossing { build, parts, stubs } = crossing;
        let suite = Suite { build, parts, limits: Limits { usual: self.timeout(), by_test: wanted.timeouts.clone() } };
        let profile = self.cache.run(key, || Ok(run_suite(&suite, self.tools, on_progress)?))?;
        Ok(Crossed { run: CrossRun { profile, stubs }, build: suite.build, _patched: Some(scratch) })
    }

    /// Runs each test that newly fails in a JVM of its own, to tell a regression from a flaky test.
    fn rerun(&self, key: &impl Serialize, build: &Build, difference: &Difference) -> Result<Profile, Error> {
        let failing: BTreeSet<_> =
            difference.regressions().filter_map(|test| Some((test.module(), test.class(), test.method()?))).collect();
        if failing.is_empty() {
            return Ok(Profile::default());
        }
        let mut parts = Vec::new();
        for (index, module) in build.modules.iter().enumerate() {
            let own = failing.iter().filter(|(owner, ..)| *owner as usize == index);
            let batches = own.map(|&(_, class, method)| vec![Selected::method(class, method)]).collect();
            parts.push(Part { module: index, class_path: module.class_path(), batches });
        }
        let suite = Suite { build: build.clone(), parts, limits: Limits::all(self.timeout()) };
        let report = self.progress;
        let on_progress = |progress: Progress| {
            let tally = format!("{} of {}", progress.classes_done, progress.classes_total);
            report(RAN_CROSSED, "running new failures alone", tally);
        };
        self.cache.run(&(key, &failing), || Ok(run_suite(&suite, self.tools, &on_progress)?))
    }
}

fn unfollowed_settings(builds: &[Build]) -> BTreeSet<String> {
    let mut notices = BTreeSet::new();
    for module in builds.iter().flat_map(|build| &build.modules).filter(|module| !module.tests.is_empty()) {
        let notice = |setting| format!("in {}, suitescope's runner does not follow {setting}", module.name);
        notices.extend(module.unfollowed.iter().map(notice));
    }
    notices
}

/// Of the new program.
fn changed_files(builds: &[Build; 2], own: &[Profile; 2]) -> Option<Vec<ChangedFile>> {
    let sources = builds.each_ref().map(|build| BuildSources::open(build, |module| &module.program_sources));
    let readers = sources.each_ref().map(|sources| move |file: &SourceFile| sources.text(file.module, &file.path));
    let [old, new] = [OLD, NEW].map(|side| SourceTexts { profile: &own[side], read: &readers[side] });
    changed_lines(old, new)
}
