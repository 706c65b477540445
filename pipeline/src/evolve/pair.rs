//! Makes the runs that one pair of versions needs, and hands them to the classifier.
//!
//! The two versions' own runs come first. They say which tests changed, so that the cross runs can leave out the rest.

use std::collections::{BTreeSet, HashMap};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::thread;
use std::time::Duration;

use serde::Serialize;
use suitescope_builds::{Builder, Jdk, Step, Version, key};
use suitescope_bytecode::link::JdkClasses;
use suitescope_classifier::{CrossRun, Difference, Direction, Pair, Side};
use suitescope_profile::{Build, Module, ModuleIndex, Profile, Selected, TestId};
use suitescope_runner::Limits;
use suitescope_source::Sources;

use super::Error;
use super::cache::Cache;
use super::cross::Crossing;
use super::gaps::{self, Runs};
use crate::run::{DEFAULT_TIMEOUT, OnProgress, Part, Progress, Suite, Tools, run_suite};
use crate::threads::joined;

/// In a cross run a test gets this many times what it took on its own version, and at least the minimum.
const CROSS_SLACK: u32 = 20;
const CROSS_MINIMUM: Duration = Duration::from_secs(10);

/// The share of a pair's work that building is taken to be.
pub(super) const BUILT: f64 = 0.4;

/// A version, built.
pub(super) struct Built {
    build: Build,
    key: String,
    sources_key: String,
    /// The newest that any of its modules uses.
    jdk: Jdk,
}

impl Built {
    pub fn new(version: &Version, builder: &Builder, on_step: &dyn Fn(Step)) -> Result<Self, Error> {
        let build = builder.build(version, on_step)?;
        let mut jdk = Jdk::of(build.modules.first().unwrap_or(&Module::default()))?;
        for module in &build.modules {
            jdk = newer(jdk, Jdk::of(module)?);
        }
        let as_sources = |module: &Module| Module {
            tests: module.test_sources.clone(),
            encoding: module.encoding.clone(),
            ..Module::default()
        };
        let sources = Build { modules: build.modules.iter().map(as_sources).collect(), ..Build::default() };
        Ok(Self { key: key::of_content(&build)?, sources_key: key::of_content(&sources)?, jdk, build })
    }

    fn on(&self, jdk: &Jdk) -> Build {
        let mut build = self.build.clone();
        build.modules.iter_mut().for_each(|module| module.java_home = Some(jdk.home.clone()));
        build
    }
}

fn newer(one: Jdk, other: Jdk) -> Jdk {
    let numbers = |jdk: &Jdk| -> (u32, Vec<u32>) {
        (jdk.feature, jdk.version.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse().ok()).collect())
    };
    if numbers(&one) > numbers(&other) { one } else { other }
}

pub(super) struct Comparison<'a> {
    pub tools: &'a Tools<'a>,
    pub cache: &'a Cache,
    pub timeout: Option<Duration>,
    /// Takes the share of this pair's work that is done, and what goes on.
    pub progress: &'a (dyn Fn(f64, &str) + Sync),
}

/// What the cross run of one direction is to run.
struct Wanted {
    /// The classes of the tests that need a verdict, by module.
    classes: BTreeSet<(ModuleIndex, String)>,
    timeouts: HashMap<TestId, Duration>,
}

impl Comparison<'_> {
    pub fn of(&self, old: &Built, new: &Built) -> Result<Pair, Error> {
        let jdk = newer(old.jdk.clone(), new.jdk.clone());
        let key = (&old.key, &new.key, &old.sources_key, &new.sources_key, &jdk.version, self.timeout);
        self.cache.pair(&key, || Ok(Pair { java: Some(jdk.version.clone()), ..self.compare([old, new], &jdk)? }))
    }

    fn compare(&self, versions: [&Built; 2], jdk: &Jdk) -> Result<Pair, Error> {
        let builds = versions.map(|version| version.on(jdk));
        let key = |side: usize| (&versions[side].key, &jdk.version, self.timeout);
        let own = self.both(BUILT..0.7, "running each version's tests", |side, on_progress| {
            self.cache.run(&key(side), || {
                let suite = Suite::whole(builds[side].clone(), self.timeout())?;
                Ok(run_suite(&suite, self.tools, on_progress)?)
            })
        })?;

        (self.progress)(0.7, "comparing the tests");
        let sources = builds.each_ref().map(open_sources);
        let readers = sources.each_ref().map(|sources| {
            move |module: ModuleIndex, path: &str| {
                let mut own_first = sources.get(module as usize).into_iter().chain(sources).flatten();
                own_first.find_map(|sources| sources.java(path).ok())
            }
        });
        let sides = [0, 1].map(|side| Side::new(&own[side], &readers[side]));
        let difference = Difference::between(&sides[0], &sides[1]);

        let wanted = [Direction::OldOnNew, Direction::NewOnOld].map(|direction| self.wanted(&difference, direction));
        let [forward, backward] =
            self.both(0.72..0.95, "running tests on the other program", |side, on_progress| {
                let key = (key(side), &versions[1 - side].key, &wanted[side].classes);
                self.cross(&key, [&builds[side], &builds[1 - side]], jdk, &wanted[side], on_progress)
            })?;
        let reruns = self.rerun(&key(1), &builds[1], &difference)?;

        (self.progress)(0.98, "classifying");
        let mut pair = difference.classify(&forward, &backward, &reruns);
        let names = builds.each_ref().map(|build| build.name.as_str());
        let crossed = [&forward.profile, &backward.profile];
        gaps::note(&mut pair, &Runs { names, own: own.each_ref(), crossed, reruns: &reruns });
        pair.notices.extend(unfollowed_settings(&builds));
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
        let counts: [[AtomicUsize; 3]; 2] = Default::default();
        let run = |side: usize| {
            step(side, &|progress: Progress| {
                let figures = [progress.classes_done, progress.classes_total, progress.tests_done];
                counts[side].iter().zip(figures).for_each(|(count, figure)| count.store(figure, Relaxed));
                let [done, total, tests] = [0, 1, 2].map(|i| counts[0][i].load(Relaxed) + counts[1][i].load(Relaxed));
                let done = span.start + (span.end - span.start) * done as f64 / total.max(1) as f64;
                (self.progress)(done, &format!("{activity} ({tests} done)"));
            })
        };
        let (old, new) = thread::scope(|scope| {
            let old = scope.spawn(|| run(0));
            let new = run(1);
            (joined(old), new)
        });
        Ok([old?, new?])
    }

    fn wanted(&self, difference: &Difference, direction: Direction) -> Wanted {
        let mut timeouts = HashMap::<TestId, Duration>::new();
        for test in difference.tests_of(direction).filter(|_| self.timeout.is_none()) {
            let limit = timeouts.entry(test.name().to_owned()).or_insert(CROSS_MINIMUM);
            *limit = (test.duration() * CROSS_SLACK).max(*limit);
        }
        let classes = difference.to_cross(direction).map(|test| (test.module(), test.class().into())).collect();
        Wanted { classes, timeouts }
    }

    fn cross(
        &self,
        key: &impl Serialize,
        [tests, program]: [&Build; 2],
        jdk: &Jdk,
        wanted: &Wanted,
        on_progress: OnProgress,
    ) -> Result<CrossRun, Error> {
        if wanted.classes.is_empty() {
            return Ok(CrossRun::default());
        }
        let scratch = self.tools.results.scratch()?;
        let crossing = Crossing::new(tests, program, &JdkClasses::open(&jdk.home)?, &wanted.classes, scratch.path())?;
        let Crossing { build, parts, stubs } = crossing;
        let suite = Suite { build, parts, limits: Limits { usual: self.timeout(), by_test: wanted.timeouts.clone() } };
        Ok(CrossRun { profile: self.cache.run(key, || Ok(run_suite(&suite, self.tools, on_progress)?))?, stubs })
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
            report(
                0.95,
                &format!("running new failures alone ({} of {})", progress.classes_done, progress.classes_total),
            );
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

/// By module. Without its sources a module is classified from bytecode.
fn open_sources(build: &Build) -> Vec<Option<Sources>> {
    build.modules.iter().map(|module| Sources::open(&module.test_sources, module.encoding.as_deref()).ok()).collect()
}
