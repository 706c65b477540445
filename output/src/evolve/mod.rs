//! What `evolve` and `impacted` found, as JSON and summed up for people.

mod digest;
mod gate;
mod markdown;

pub use digest::{Digest, Listed, RepairTally};
pub use gate::{Gate, Judged};
pub use markdown::markdown;

use serde::Serialize;
use suitescope_classifier::Evolution;
use suitescope_selection::Impacted;

/// The result as `--json` prints it: without the tests' source, which only the report shows.
pub fn without_sources(mut evolution: Evolution) -> Evolution {
    for row in evolution.pairs.iter_mut().flat_map(|pair| &mut pair.tests) {
        (row.old_source, row.new_source) = (None, None);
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
    id: &'a str,
    reason: String,
}

impl<'a> ImpactedTests<'a> {
    pub fn of(tests: &'a [Impacted]) -> Self {
        Self {
            tests: tests.iter().map(|test| ImpactedTest { id: &test.id, reason: test.reason.to_string() }).collect(),
        }
    }
}
