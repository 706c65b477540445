//! Keeps the findings and the history in the results folder.

use suitescope_order::{Findings, History};
use suitescope_profile::{Profile, Test};

use crate::results::{Error, Kept, Results};

impl Kept for Findings {
    const FILE: &'static str = "flaky/findings.json";
    const MADE_BY: &'static str = "suitescope flaky";
}

impl Kept for History {
    const FILE: &'static str = "history/outcomes.json";
    const MADE_BY: &'static str = "suitescope run";
}

/// Adds the rows that `has_run` picks, and gives the history. The profile must have its inputs.
///
/// A damaged history starts anew, since nothing else could mend it.
pub fn add_to_history(results: &Results, profile: &Profile, has_run: impl Fn(&Test) -> bool) -> Result<History, Error> {
    let mut history = match History::load(results.dir()) {
        Err(Error::Damaged { .. }) => History::default(),
        loaded => loaded?.unwrap_or_default(),
    };
    history.add(profile, has_run);
    history.save(results)?;
    Ok(history)
}
