//! Asks the search of `flaky` why tests newly fail.

use std::collections::BTreeMap;
use std::time::Duration;

use suitescope_classifier::{Dependence, Flakiness};
use suitescope_order::{Finding, Kind};
use suitescope_profile::{ModuleIndex, Outcome, Profile, TestId, WholeTest, whole_tests};

use crate::flaky;
use crate::run::{self, Tools};

/// Each test costs several JVMs, and many new failures at once are seldom chance.
const MOST_EXAMINED: usize = 20;
/// A test that hangs would be waited for several times more.
const LONGEST_WAIT: Duration = Duration::from_secs(60);

/// What is confirmed of the new failures, and what the user should know of the search.
#[derive(Default)]
pub(super) struct Evidence {
    pub by_test: BTreeMap<(ModuleIndex, TestId), Flakiness>,
    pub notices: Vec<String>,
}

/// `failing` are tests of the run `own`, and `alone` has each run by itself. Those that passed there come first.
pub(super) fn examine(
    mut failing: Vec<&WholeTest>,
    own: &Profile,
    alone: &Profile,
    tools: &Tools,
    timeout: Duration,
) -> Result<Evidence, run::Error> {
    let mut evidence = Evidence::default();
    failing.retain(|test| test.method().is_some());
    if failing.is_empty() {
        return Ok(evidence);
    }
    let reruns = whole_tests(alone);
    failing.sort_by_key(|test| reruns.get(&(test.module(), test.id)).is_none_or(|it| it.outcome() != Outcome::Pass));
    if failing.len() > MOST_EXAMINED {
        let all = failing.len();
        evidence.notices.push(format!(
            "only {MOST_EXAMINED} of the {all} new failures were searched for an order or a chance that they depend on; \
             `suitescope flaky` searches all"
        ));
        failing.truncate(MOST_EXAMINED);
    }
    let ids: Vec<TestId> = failing.iter().map(|test| id_in(own, test)).collect();
    let findings = match flaky::examine(own, &ids, tools, timeout.min(LONGEST_WAIT)) {
        Err(error) if !error.is_interrupted() => {
            // Without evidence a test that fails alone stays a regression, so no gate is eased.
            evidence.notices.push(format!("the new failures could not be searched for flakiness: {error}"));
            return Ok(evidence);
        }
        other => other?,
    };
    for (test, id) in failing.iter().zip(&ids) {
        evidence.by_test.extend(findings.of(id).map(|found| ((test.module(), test.id.to_owned()), flakiness(found))));
    }
    Ok(evidence)
}

/// With its module's name, where the profile needs that.
fn id_in(profile: &Profile, test: &WholeTest) -> TestId {
    let of_module = profile.tests.iter().filter(|row| row.module == test.module());
    let found = of_module.map(|row| row.method_id()).find(|id| profile.unprefixed(test.module(), id) == test.id);
    found.unwrap_or(test.id).to_owned()
}

fn flakiness(found: &Finding) -> Flakiness {
    let kind = match found.kind {
        Kind::Victim => Dependence::Victim,
        Kind::Brittle => Dependence::Brittle,
        Kind::Random => Dependence::Random,
    };
    Flakiness { kind, because_of: found.because_of.clone(), state: found.state.clone() }
}
