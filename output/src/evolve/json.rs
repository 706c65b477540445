//! The JSON of `evolve` and `impacted`.

use std::collections::BTreeMap;

use serde::Serialize;
use suitescope_classifier::{Evolution, Rule};
use suitescope_profile::TestRef;
use suitescope_selection::Impacted;

use super::gate::Gate;

/// What `evolve --json` prints: the result, and every rule's gate, whether or not the rule was asked for.
/// `weakened` is there only with mutants.
#[derive(Serialize)]
pub struct Judged<'e> {
    #[serde(flatten)]
    evolution: &'e Evolution,
    rules: BTreeMap<Rule, Gate>,
}

impl<'e> Judged<'e> {
    /// Takes the result as [`without_sources`] leaves it.
    pub fn of(evolution: &'e Evolution) -> Self {
        let has_mutants = evolution.pairs.iter().any(|pair| pair.mutants.is_some());
        let rules = Rule::ALL.into_iter().filter(|&rule| rule != Rule::Weakened || has_mutants);
        Self { evolution, rules: rules.map(|rule| (rule, Gate::of(rule, evolution))).collect() }
    }
}

/// The result as `--json` prints it: without the tests' source, which only the report shows.
pub fn without_sources(mut evolution: Evolution) -> Evolution {
    for row in evolution.pairs.iter_mut().flat_map(|pair| &mut pair.tests) {
        row.old_source = None;
        row.new_source = None;
    }
    evolution
}

/// What `impacted --json` prints.
#[derive(Serialize)]
pub struct ImpactedTests<'a> {
    tests: Vec<ImpactedTest<'a>>,
}

#[derive(Serialize)]
struct ImpactedTest<'a> {
    id: &'a TestRef,
    reason: String,
}

impl<'a> ImpactedTests<'a> {
    /// Gives each reason in the words that the terminal shows.
    pub fn of(tests: &'a [Impacted]) -> Self {
        Self {
            tests: tests.iter().map(|test| ImpactedTest { id: &test.id, reason: test.reason.to_string() }).collect(),
        }
    }
}
