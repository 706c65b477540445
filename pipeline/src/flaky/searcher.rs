//! Searches each set of a profile's tests that share a JVM.

use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use suitescope_builds::Step;
use suitescope_bytecode::normal::Normaliser;
use suitescope_classfile::Root;
use suitescope_order::{Findings, Progress, Search, Settings, Suite, Test, Touches, Verdict, code_of};
use suitescope_profile::{Module, Profile, TestId};
use suitescope_runner::{Limits, Pool, Setup};
use suitescope_source::RecordedSources;

use super::notices::Doubts;
use super::stage::Jvms;
use crate::run::{self, Tools};

/// What a command needs to make a test fail.
pub struct Replay<'a> {
    pub tests: &'a [TestId],
    /// The limit at which it counted as hanging, if it hung.
    pub timeout: Option<Duration>,
}

pub enum Event {
    Step(Step),
    Recording(run::Progress),
    Searching { progress: Progress, test_runs: u64 },
}

pub(super) struct Searcher<'a> {
    pub profile: &'a Profile,
    pub tools: &'a Tools<'a>,
    pub settings: Settings,
    pub limits: &'a (dyn Fn(&Suite) -> Limits + Sync),
    pub is_wanted: &'a (dyn Fn(&Test) -> bool + Sync),
    /// If not, only the recorded failures are examined.
    pub is_whole: bool,
    pub replay: &'a (dyn Fn(Replay) -> String + Sync),
    pub on_event: &'a (dyn Fn(Event) + Sync),
    pub test_runs: AtomicU64,
}

impl Searcher<'_> {
    pub fn search(&self) -> Result<Findings, run::Error> {
        let (profile, build) = (self.profile, &self.profile.run.build);
        let classes = Normaliser::new(profile.classes.iter().map(|class| &class.bytes[..]));
        let touches = Touches::of(profile, &classes);
        let mut suites = Suite::all_in(profile, &classes, |module| has_method_order(&build.modules[module as usize]));
        suites.retain(|suite| suite.tests.iter().any(self.is_wanted));

        let mut findings = Findings { version: build.name.clone(), code: code_of(profile), ..Findings::default() };
        let (mut doubts, log) = (Doubts::default(), self.tools.builder.runner_log()?);
        'modules: for suites in suites.chunk_by(|a, b| a.module == b.module) {
            let module = &build.modules[suites[0].module as usize];
            let class_path = module.class_path();
            let setup = Setup { module, class_path: &class_path, jvm_options: Vec::new(), log: &log };
            let pool = Pool::new(self.tools.builder, setup)?;
            for suite in suites {
                match self.search_suite(suite, &pool, &touches, &mut findings, &mut doubts) {
                    Err(error) if error.is_interrupted() => {
                        findings.is_interrupted = true;
                        break 'modules;
                    }
                    other => other?,
                }
            }
        }
        findings.tests.sort_by(|a, b| a.id.cmp(&b.id));
        findings.test_runs = self.test_runs.load(Relaxed);
        findings.notices = doubts.into_notices();
        quote_sources(&mut findings, profile);
        Ok(findings)
    }

    /// Adds what it has confirmed, also if it fails.
    fn search_suite(
        &self,
        suite: &Suite,
        pool: &Pool,
        touches: &Touches,
        findings: &mut Findings,
        doubts: &mut Doubts,
    ) -> Result<(), suitescope_builds::Error> {
        let on_progress =
            |progress| (self.on_event)(Event::Searching { progress, test_runs: self.test_runs.load(Relaxed) });
        let jvms = Jvms::new(suite, pool, (self.limits)(suite), &self.test_runs, &on_progress);
        let is_wanted = suite.tests.iter().map(self.is_wanted).collect();
        let mut search = Search::new(suite, touches.sharing_in(suite), &jvms, self.settings, is_wanted);
        search.learn_from(self.profile);
        // The stage knows why it stopped.
        let _ = if self.is_whole { search.run() } else { search.explain() };
        for mut finding in search.findings() {
            let has_hung = finding.failure == Verdict::Hung.failure();
            let tests = (0..suite.tests.len()).filter(|&at| finding.failing_order.contains(&suite.tests[at].id));
            let timeout = has_hung.then(|| jvms.limit_of(tests));
            finding.replay = (self.replay)(Replay { tests: &finding.failing_order, timeout });
            findings.tests.push(finding);
        }
        doubts.unconfirmed.extend(search.unconfirmed());
        doubts.never_passed.extend(search.never_passed());
        doubts.untried_writers += search.untried_writers();
        jvms.take_error().map_or(Ok(()), Err)
    }
}

/// Whether Jupiter is configured to order the methods of every class.
fn has_method_order(module: &Module) -> bool {
    let roots = Root::open_all(&module.tests).unwrap_or_default();
    let file = roots.iter().find_map(|root| root.read("junit-platform.properties").ok()?).unwrap_or_default();
    let file = String::from_utf8_lossy(&file);
    let mut settings = module.jvm_args.iter().rev().filter_map(|it| it.strip_prefix("-D")).chain(file.lines());
    let orderer = settings.find_map(|line| line.trim().strip_prefix("junit.jupiter.testmethod.order.default"));
    orderer.is_some_and(|orderer| !orderer.ends_with("$Random"))
}

/// A line whose source is gone is still named.
fn quote_sources(findings: &mut Findings, profile: &Profile) {
    let sources = RecordedSources::new(&profile.run.build, &profile.files);
    let mut texts = HashMap::new();
    for write in findings.tests.iter_mut().flat_map(|finding| &mut finding.writes) {
        let text = texts
            .entry(write.file.clone())
            .or_insert_with(|| sources.text(profile.files.iter().find(|file| file.path == write.file)?).ok());
        let line = text.as_ref().and_then(|text| text.lines().nth((write.line as usize).checked_sub(1)?));
        write.source = line.map(|line| line.trim().into());
    }
}
