//! Which lines each failing test depended on, and how many passing tests depended on each line.
//!
//! A test depends on its own work, on its class's fixtures and Spring context, and on static initialisers. Every test
//! has many of the last, so only those count that changed or threw.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use suitescope_profile::{HelperIndex, MethodIndex, Outcome, Profile, Served, SharedKind, SharedWork, Test, TestIndex};

use super::edits::{Change, Edits};
use super::sites::{Site, Sites};
use super::stack::{Frame, Frames};

pub(super) struct Spectrum<'p, 'e> {
    pub profile: &'p Profile,
    pub sites: Sites<'p>,
    /// Sorted by id.
    pub failing: Vec<Failing<'p, 'e>>,
    /// By site.
    pub passing: Vec<u32>,
}

pub(super) struct Failing<'p, 'e> {
    pub test: &'p Test,
    /// Sorted.
    pub sites: Vec<Site>,
    /// Those of its sites that are in its stack trace, each once, with [`Frame::weight`].
    pub thrown_through: Vec<(Site, f64)>,
    /// Those of its sites whose method changed since it last passed.
    pub changed: Vec<(Site, Change)>,
    /// With those of its fixtures.
    pub helpers: Vec<HelperIndex>,
    /// `None` if it is not known to have passed.
    pub edits: Option<&'e Edits<'e>>,
}

impl<'p, 'e> Spectrum<'p, 'e> {
    pub fn of(profile: &'p Profile, edits: &'e [Edits<'e>]) -> Self {
        let (sites, frames) = (Sites::of(profile), Frames::of(profile));
        let rows: Vec<(TestIndex, &Test)> = (0..).zip(&profile.tests).filter(|it| it.1.outcome.is_failure()).collect();
        let frames_of = |test: &Test| test.failure.as_ref().map(|failure| frames.find(failure)).unwrap_or_default();
        let stacks: Vec<Vec<Frame>> = rows.iter().map(|(_, test)| frames_of(test)).collect();

        let changed = edits.iter().flat_map(|edits| edits.methods.keys().copied());
        let notable = changed.chain(stacks.iter().flatten().map(|frame| frame.method)).collect();
        let shared = shared_work(profile, &sites, &notable);

        let describe = |((row, test), stack): ((TestIndex, &'p Test), Vec<Frame>)| {
            let serving: Vec<&Shared> = shared.iter().filter(|it| it.rows.binary_search(&row).is_ok()).collect();
            let edits = edits.iter().find(|edits| edits.baseline.tests.contains(&test.id));
            Failing::of(test, &sites, &serving, &stack, edits)
        };
        let failing = rows.into_par_iter().zip(stacks).map(describe).collect();
        Self { profile, passing: count_passing(profile, &sites, &shared), sites, failing }
    }
}

/// Work outside tests that a failing test may have depended on.
struct Shared<'p> {
    work: &'p SharedWork,
    sites: Vec<Site>,
    /// All that it served, ascending.
    rows: Vec<TestIndex>,
}

fn shared_work<'p>(profile: &'p Profile, sites: &Sites, notable: &BTreeSet<MethodIndex>) -> Vec<Shared<'p>> {
    let served = Served::of(profile);
    let mut all = Vec::new();
    for work in &profile.shared {
        let is_notable = work.methods.iter().any(|(method, _)| notable.contains(method));
        let rows = match &work.kind {
            SharedKind::Fixture(class) | SharedKind::Context(class) => served.rows_of_class(work.module, class).into(),
            SharedKind::Initializer(class) if is_notable => served.rows_using(class),
            SharedKind::Startup | SharedKind::Unowned if is_notable => {
                (0..).zip(&profile.tests).filter(|it| it.1.module == work.module).map(|it| it.0).collect()
            }
            _ => continue,
        };
        let covered = work.methods.iter().flat_map(|&(method, trace)| sites.covered(method, trace));
        if rows.iter().any(|&row| profile.test(row).outcome.is_failure()) {
            all.push(Shared { work, sites: covered.collect(), rows });
        }
    }
    all
}

/// Where a line ran both in tests and for them, the larger count stands, so that no test counts twice.
fn count_passing(profile: &Profile, sites: &Sites, shared: &[Shared]) -> Vec<u32> {
    // Many tests cover a method alike, so they are counted before their lines are looked up.
    let mut by_trace = FxHashMap::<_, u32>::default();
    for call in profile.tests.iter().filter(|test| test.outcome == Outcome::Pass).flat_map(|test| &test.calls) {
        *by_trace.entry((call.method, call.trace)).or_default() += 1;
    }
    let mut passing = vec![0; sites.count()];
    for ((method, trace), tests) in by_trace {
        for site in sites.covered(method, trace) {
            passing[site as usize] += tests;
        }
    }
    for Shared { sites, rows, .. } in shared {
        let tests = rows.iter().filter(|&&row| profile.test(row).outcome == Outcome::Pass).count() as u32;
        for &site in sites {
            passing[site as usize] = passing[site as usize].max(tests);
        }
    }
    passing
}

impl<'p, 'e> Failing<'p, 'e> {
    fn of(test: &'p Test, all: &Sites, serving: &[&Shared], stack: &[Frame], edits: Option<&'e Edits<'e>>) -> Self {
        let own: BTreeSet<Site> = test.calls.iter().flat_map(|call| all.covered(call.method, call.trace)).collect();
        let mut sites = own.clone();
        let mut thrown_through = FxHashMap::<Site, f64>::default();
        for frame in stack {
            let Some(site) = all.at(frame.method, frame.line) else { continue };
            let weight = thrown_through.entry(site).or_default();
            *weight = weight.max(frame.weight);
            // Coverage can miss the last lines before an exception that no call threw.
            sites.extend((all.of_method(frame.method).start..=site).rev().take_while(|site| !own.contains(site)));
        }
        sites.extend(serving.iter().flat_map(|shared| &shared.sites));
        // A test that ended its JVM, or was stopped, may have left no record of its work. It may have run any edit.
        let left_no_record = test.calls.is_empty() && test.helpers.is_empty() && stack.is_empty();
        if let Some(edits) = edits.filter(|_| left_no_record) {
            sites.extend(edits.methods.keys().flat_map(|&method| all.of_method(method)));
        }

        let mut changed = Vec::new();
        if let Some(edits) = edits {
            for &site in edits.methods.keys().flat_map(|&method| sites.range(all.of_method(method))) {
                changed.push((site, edits.change_of(all.method(site), all.line(site).map(|line| line.number))));
            }
        }
        let helpers = test.helpers.iter().chain(serving.iter().flat_map(|shared| &shared.work.helpers));
        Self {
            test,
            sites: sites.into_iter().collect(),
            thrown_through: thrown_through.into_iter().collect(),
            changed,
            helpers: helpers.copied().collect(),
            edits,
        }
    }
}

/// How well "ran it" and "failed" agree, from 0 to 1. Of `all_failing` tests, `failing` ran it; so did `passing` others.
pub(super) fn ochiai(failing: usize, passing: u32, all_failing: usize) -> f64 {
    failing as f64 / (all_failing as f64 * (failing as f64 + f64::from(passing))).sqrt()
}
