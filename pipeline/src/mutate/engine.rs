//! Fills the ledger module by module: weaves the classes that its tests can load, and sets up the benches for a round.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::time::Duration;

use suitescope_builds::Builder;
use suitescope_mutants::TestNumber;
use suitescope_mutation::{Mark, Weaving};
use suitescope_profile::{Module, ModuleIndex, Target};
use suitescope_runner::trials::{Lab, Way};

use super::bench::{Bench, Workshop};
use super::error::Error;
use super::journal::Journal;
use super::ledger::{Baseline, Ledger};
use super::mirror::{Original, Plan};
use super::request::Request;
use super::round::Round;
use super::subject::Subject;
use super::woven::WovenJar;
use crate::results::Results;

/// A module is small while its tests' time, times its mutants, is below this.
const SMALL: Duration = Duration::from_secs(3000);
/// A test that takes this long needs the optimising compiler, however few the mutants are.
const HEAVY_TEST: Duration = Duration::from_secs(5);

pub(super) struct Findings {
    pub subject: Subject,
    pub ledger: Ledger,
    /// The sites that no class had room for, so that their mutants have no status.
    pub unwoven: Vec<Mark>,
}

struct Engine<'a> {
    request: &'a Request<'a>,
    subject: &'a Subject,
    journal: &'a Journal<'a>,
    results: &'a Results,
    builder: &'a Builder,
}

pub(super) fn find(request: &Request, results: &Results, builder: &Builder) -> Result<Findings, Error> {
    let subject = Subject::of(request)?;
    let journal = Journal::open(&subject, request, results)?;
    let engine = Engine { request, subject: &subject, journal: &journal, results, builder };
    let modules = (0..).zip(&request.build.modules);
    let unwoven: Result<Vec<_>, _> = modules.map(|(index, module)| engine.run_module(index, module)).collect();
    // What was finished is kept, also after an error.
    let ledger = journal.close()?;
    Ok(Findings { unwoven: unwoven?.concat(), subject, ledger })
}

impl Engine<'_> {
    /// Gives the sites that could not be woven. Only a method that is too long for all its sites needs a second round.
    fn run_module(&self, index: ModuleIndex, module: &Module) -> Result<Vec<Mark>, Error> {
        let Self { request, subject, journal, .. } = *self;
        let Subject { program, tests, is_wanted, .. } = subject;
        let own: Vec<TestNumber> =
            (0..tests.len() as TestNumber).filter(|&at| tests[at as usize].module == index).collect();
        if own.is_empty() {
            return Ok(Vec::new());
        }
        let log = self.builder.runner_log()?;
        let lab = Lab::new(self.builder, module, &log)?;
        let mut ways = HashMap::new();
        for call in own.iter().map(|&test| &tests[test as usize].call) {
            ways.entry(call.class.as_str()).or_insert_with(|| lab.ways(call));
        }

        let mut sites: Vec<Mark> = program.mutants.iter().map(|placed| placed.site).collect();
        sites.retain(|&site| program.is_visible(site, index));
        sites.dedup();
        let mut to_survey = self.unsurveyed(&own, &ways);
        loop {
            let weaving = Weaving::new(program, index, &|site| sites.binary_search(&site).is_ok());
            let woven: Vec<_> =
                sites.iter().copied().filter(|it| weaving.left_out.binary_search(it).is_err()).collect();
            let mutants = woven.iter().flat_map(|&site| program.mutants_at(site)).filter(|&at| is_wanted[at]).collect();
            let (mut long, quick): (Vec<_>, _) = to_survey.iter().partition(|&&test| tests[test as usize].is_long());
            long.sort_by_key(|&test| Reverse(tests[test as usize].recorded_time));
            let round = Round { request, subject, journal, module: index, ways: &ways, quick, long, mutants };
            if round.has_work() {
                self.run_round(&round, &weaving, &woven, &lab)?;
            }
            if weaving.left_out.is_empty() || weaving.left_out == sites {
                return Ok(weaving.left_out);
            }
            sites = weaving.left_out;
            to_survey = self.entering(&sites, &own);
        }
    }

    fn unsurveyed(&self, among: &[TestNumber], ways: &HashMap<&str, Vec<Way>>) -> Vec<TestNumber> {
        let holds = |test: TestNumber, baseline: &Baseline| {
            // A suite that gathered the test may be gone, though none of the test's own code has changed.
            let ways = &ways[self.subject.tests[test as usize].call.class.as_str()];
            baseline.trouble.is_some() || baseline.way < ways.len()
        };
        self.journal.read(|ledger| {
            let is_surveyed = |test| ledger.baselines[test as usize].as_ref().is_some_and(|it| holds(test, it));
            among.iter().copied().filter(|&test| !is_surveyed(test)).collect()
        })
    }

    /// The passing tests that enter a method with one of these sites.
    fn entering(&self, sites: &[Mark], among: &[TestNumber]) -> Vec<TestNumber> {
        let program = &self.subject.program;
        let mut methods: Vec<_> =
            sites.iter().map(|&site| program.mutants[program.mutants_at(site).start].method).collect();
        methods.dedup();
        let enters = |baseline: &Baseline| methods.iter().any(|&mark| baseline.entered.has(mark));
        self.journal
            .read(|ledger| among.iter().copied().filter(|&test| ledger.passing(test).is_some_and(enters)).collect())
    }

    fn run_round(&self, round: &Round, weaving: &Weaving, sites: &[Mark], lab: &Lab) -> Result<(), Error> {
        let tests = self.subject.tests.iter().filter(|test| test.module == round.module);
        let time: Duration = tests.clone().map(|test| test.recorded_time).sum();
        let has_heavy_test = tests.clone().any(|test| test.recorded_time >= HEAVY_TEST);
        let workshop = Workshop {
            lab,
            program: &self.subject.program,
            module: round.module,
            sites,
            woven: &WovenJar::of(weaving)?,
            plan: &self.plan_of_mirror(round.module),
            workdir: &self.request.build.modules[round.module as usize].workdir,
            is_small: !self.request.is_matrix
                && !has_heavy_test
                && time.saturating_mul(round.mutants.len() as u32) < SMALL,
        };
        let mut benches: Vec<_> = (0..self.request.jobs.max(1)).map(|_| Bench::new(&workshop)).collect();
        round.run(&mut benches)
    }

    fn plan_of_mirror(&self, module: ModuleIndex) -> Plan {
        let Request { build, profile, .. } = self.request;
        let is_class = |target: &Target| matches!(target, Target::File(name) if name.ends_with(".class"));
        // A cross run's build also has the other version's modules, which lie elsewhere.
        let mut tested = (*build).clone();
        tested.modules.retain(|module| !module.tests.is_empty());
        Plan::of(&Original {
            root: &tested.root(),
            workdir: &build.modules[module as usize].workdir,
            results: self.results.dir(),
            with_classes: profile.reads.iter().any(|read| is_class(&read.target)),
        })
    }
}
