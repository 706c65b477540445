//! The steps of `why` and `coverage --since`: what they need beside the profile.

mod since;

use std::path::Path;

pub use since::{Error, coverage_since};
use suitescope_explain::Group;
use suitescope_profile::Profile;

use crate::results::last_passes;

/// The failures of the profile of the results folder `dir`, with at most `limit` suspects for each group.
pub fn why<'p>(profile: &'p Profile, dir: &Path, limit: usize) -> Vec<Group<'p>> {
    suitescope_explain::why(profile, &last_passes(dir), limit)
}
