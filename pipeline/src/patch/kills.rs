//! Whether edits cost the suite a kill.
//!
//! A mutant's status comes from running each test alone, so only a kill of a touched test can be lost.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use suitescope_mutants::{Mutant, Mutation};
use suitescope_profile::{Profile, Test, TestRef};

use super::error::Error;
use super::observed::{Ran, ids_of};
use super::plan::Plan;
use super::sift::{Blame, Fault};
use super::workshop::{Event, Workshop};
use crate::mutate::{self, Request};

/// Up to so many covered lines, it costs little to count the kills of the whole suite.
const SMALL_PROGRAM: u64 = 1000;

/// When a test that was not edited is asked to make up for a kill. Most are made up for in the touched tests' own class.
#[derive(PartialEq)]
enum Turn {
    Neighbour,
    Other,
    Slow,
}

/// The kills before any edit.
pub(super) struct Kills {
    /// Of the tests that some row may touch.
    at_stake: Vec<Kill>,
    /// How many more mutants the other tests kill; `None` for a large program.
    of_others: Option<usize>,
}

struct Kill {
    mutant: Mutant,
    killers: Vec<Ran>,
}

/// How many mutants are killed.
pub(super) struct Count {
    pub killed: usize,
    /// If not, they are those that the touched tests killed.
    pub is_of_whole_suite: bool,
}

/// Has mutants judged in the workshop's latest build.
pub(super) struct Judge<'a> {
    pub workshop: &'a Workshop<'a>,
    /// Of that build.
    pub profile: &'a Profile,
    pub on_event: &'a (dyn Fn(Event) + Sync),
}

impl Kills {
    pub fn before(judge: &Judge, may_be_touched: &BTreeSet<Ran>) -> Result<Self, Error> {
        let tests = ids_of(judge.profile, |test| may_be_touched.contains(test));
        let matrix = judge.judge(&|_| true, &|test| tests.contains_key(test), true)?;
        let killed = matrix.mutants.iter().filter(|judged| judged.status.is_detected());
        let at_stake = Vec::from_iter(killed.map(|judged| Kill {
            mutant: judged.mutant.clone(),
            killers: matrix.ids(&judged.killed_by).map(|id| tests[id].clone()).collect(),
        }));

        let mut of_others = None;
        if judge.profile.totals().lines.covered <= SMALL_PROGRAM {
            let counted: BTreeSet<&str> = at_stake.iter().map(|kill| &*kill.mutant.id).collect();
            let rest = judge.judge(&|it| !counted.contains(&*it.id), &|test| !tests.contains_key(test), false)?;
            of_others = Some(rest.counts().detected());
        }
        Ok(Self { at_stake, of_others })
    }

    pub fn count(&self, plan: &Plan) -> Count {
        let by_touched = |kill: &&Kill| kill.killers.iter().any(|test| plan.touched.contains_key(test));
        match self.of_others {
            Some(others) => Count { killed: self.at_stake.len() + others, is_of_whole_suite: true },
            None => Count { killed: self.at_stake.iter().filter(by_touched).count(), is_of_whole_suite: false },
        }
    }

    /// Tries the edited tests first, which most often kill all that they did, and the others only on what is left.
    pub fn lost(&self, judge: &Judge, plan: &Plan) -> Result<Vec<Fault>, Error> {
        let has_only_touched_killers = |kill: &&Kill| kill.killers.iter().all(|test| plan.touched.contains_key(test));
        let mut alive: BTreeMap<&str, &Kill> =
            self.at_stake.iter().filter(has_only_touched_killers).map(|kill| (&*kill.mutant.id, kill)).collect();

        let successors = plan.successors();
        let edited = ids_of(judge.profile, |test| successors.contains_key(test));
        judge.strike_killed(&mut alive, &edited.keys().copied().collect())?;
        let classes: BTreeSet<&str> = plan.touched.keys().map(|test| &*test.class).collect();
        let turn = |test: &Test| match test {
            // With mutants woven in, one such test can take longer than all the others.
            _ if Duration::from_nanos(test.duration_ns) > mutate::LONG => Turn::Slow,
            _ if classes.contains(&*test.class) => Turn::Neighbour,
            _ => Turn::Other,
        };
        for now in [Turn::Neighbour, Turn::Other, Turn::Slow] {
            let reaching = tests_that_may_reach(judge.profile, alive.values().map(|kill| &kill.mutant));
            let tests = reaching.into_iter().filter(|test| turn(test) == now).map(Test::method_id);
            let tests = tests.filter(|test| !edited.contains_key(test)).collect();
            judge.strike_killed(&mut alive, &tests)?;
        }

        let faults = alive.into_values().map(|Kill { mutant, killers }| Fault {
            symptom: mutant.id.clone(),
            reason: format!(
                "a mutant would no longer be killed: at {}:{}, {}",
                mutant.file, mutant.line, mutant.change
            ),
            blame: Blame::AnyOf(plan.rows_touching(killers)),
        });
        Ok(faults.collect())
    }
}

impl Judge<'_> {
    fn judge(
        &self,
        wants_mutant: &(dyn Fn(&Mutant) -> bool + Sync),
        wants_test: &(dyn Fn(&TestRef) -> bool + Sync),
        is_matrix: bool,
    ) -> Result<Mutation, Error> {
        let on_progress = &|progress| (self.on_event)(Event::Mutating(progress));
        let whole = Request::new(&self.profile.run.build, self.profile);
        let request = Request { wants_mutant, wants_test, is_matrix, on_progress, ..whole };
        Ok(mutate::judge(&request, self.workshop.results, &self.workshop.builder)?)
    }

    fn strike_killed(&self, alive: &mut BTreeMap<&str, &Kill>, tests: &BTreeSet<&TestRef>) -> Result<(), Error> {
        if alive.is_empty() || tests.is_empty() {
            return Ok(());
        }
        let verdicts = self.judge(&|mutant| alive.contains_key(&*mutant.id), &|test| tests.contains(test), false)?;
        for judged in verdicts.mutants.iter().filter(|judged| judged.status.is_detected()) {
            alive.remove(&*judged.mutant.id);
        }
        Ok(())
    }
}

/// Those that ran one of the mutants' methods. Work that tests share, such as an initialiser's, may fall to any test.
fn tests_that_may_reach<'p, 'm>(profile: &'p Profile, mutants: impl Iterator<Item = &'m Mutant>) -> Vec<&'p Test> {
    let methods: BTreeSet<&str> = mutants.map(|mutant| &*mutant.method).collect();
    let is_mutated = |method| methods.contains(&*profile.method(method).id);
    let is_shared = profile.shared.iter().flat_map(|work| &work.methods).any(|&(method, _)| is_mutated(method));
    profile.tests.iter().filter(|test| is_shared || test.calls.iter().any(|call| is_mutated(call.method))).collect()
}
