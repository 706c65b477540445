//! Picks the tests of a new build that must run.

use suitescope_builds::{Error, Jdk};
use suitescope_profile::{Build, Profile};
pub use suitescope_selection::{Selection, stamp};

pub fn select(old: &Profile, new: &Build) -> Result<Selection, Error> {
    let jdk_home = || Some(Jdk::of(new.modules.first()?).ok()?.home);
    Ok(suitescope_selection::select(old, new, &jdk_home)?)
}
