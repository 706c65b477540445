//! Adds a saved run to the history of outcomes, and says what that shows.

use std::collections::HashSet;

use suitescope_profile::{Profile, Test, TestId, TestRef};

use crate::flaky::add_to_history;
use crate::results::Results;

#[derive(Clone, Debug, Default)]
pub struct Outcomes {
    /// The profile's tests that both passed and failed on the code that they last ran on; sorted.
    pub unsteady: Vec<Unsteady>,
    /// Why the history could not be kept. That fails no run.
    pub trouble: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Unsteady {
    pub id: TestId,
    pub passes: usize,
    pub failures: usize,
}

impl Outcomes {
    /// `has_run` is false of the rows that were carried over from an earlier run.
    pub(super) fn remember(results: &Results, profile: &Profile, has_run: impl Fn(&Test) -> bool) -> Self {
        let history = match add_to_history(results, profile, has_run) {
            Ok(history) => history,
            Err(error) => return Self { trouble: Some(error.to_string()), ..Self::default() },
        };
        let present: HashSet<&TestRef> = profile.tests.iter().map(Test::method_id).collect();
        let current = history.unsteady().into_iter().filter(|test| test.is_current && present.contains(test.id));
        let unsteady = current.map(|it| Unsteady { id: it.id.to_owned(), passes: it.passes, failures: it.failures });
        Self { unsteady: unsteady.collect(), trouble: None }
    }
}
