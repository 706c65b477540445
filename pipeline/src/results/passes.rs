//! Keeps, from one profile to the next, the code on which the tests that do not pass last did.

use std::fs;
use std::path::Path;

use suitescope_explain::LastPasses;
use suitescope_profile::{Profile, ProfileFile};

use super::ours::Kind;
use super::sealed;

const FILE: &str = "history/passes.json";

/// Empty where there is none, or it cannot be read: `why` then says that it does not know what changed.
pub fn last_passes(dir: &Path) -> LastPasses {
    fs::read(dir.join(FILE)).ok().and_then(|bytes| sealed::open(&bytes)).unwrap_or_default()
}

/// `new` has just taken the place of `old`. This never fails a run: a file that missed a profile does not fit the next.
pub(super) fn follow(dir: &Path, old: &ProfileFile, new: &Profile) -> Option<()> {
    let path = dir.join(FILE);
    let exists = fs::symlink_metadata(&path).is_ok();
    if exists && !Kind::Kept.is_at(&path) {
        return None;
    }
    let mut passes = Some(last_passes(dir)).filter(|passes| passes.fits(&old.run)).unwrap_or_default();
    passes.follow_tests(&old.tests.all().ok()?, &new.tests, &new.run);
    if passes.is_empty() {
        return if exists { fs::remove_file(&path).ok() } else { Some(()) };
    }
    passes.follow_classes(&old.classes.all().ok()?, &new.classes);
    fs::create_dir_all(path.parent()?).ok()?;
    sealed::write(&path, &passes).ok()
}
