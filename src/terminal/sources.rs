//! Tells the user which test sources could not be used, and where a file is.

use suitescope_profile::SourceFile;
use suitescope_source::Error;
use suitescope_surgeon::Suite;

use crate::terminal::{count, warn};

pub const HOW_TO_GIVE_SOURCES: &str =
    "`suitescope run` finds them in a Maven or Gradle project; in a .toml file, set `test-sources`";

/// More unusable files of one kind than this are counted, not named.
const NAMED: usize = 5;

/// `loss` is what a test without source goes without.
pub fn warn_of_unusable(suite: &Suite, loss: &str) {
    let (missing, others): (Vec<_>, Vec<_>) =
        suite.warnings().into_iter().partition(|error| matches!(error, Error::Missing(_)));
    if !suite.has_sources() && others.is_empty() {
        return warn(format_args!("no test sources were found, so tests get {loss}. {HOW_TO_GIVE_SOURCES}"));
    }
    for errors in [missing, others] {
        for error in errors.iter().take(NAMED) {
            let next = if matches!(error, Error::Edited(_)) { " until you run them again" } else { "" };
            warn(format_args!("{error}, so its tests get {loss}{next}"));
        }
        if errors.len() > NAMED {
            warn(format_args!("the same holds for {}", count(errors.len() - NAMED, "more file")));
        }
    }
}

/// A path that an editor can open from here; for a file in a jar, its name there.
pub fn path(file: &SourceFile) -> String {
    let Some((root, _)) = file.found.as_ref().filter(|(root, _)| root.is_dir()) else { return file.path.clone() };
    let here = std::env::current_dir().unwrap_or_default();
    root.strip_prefix(here).unwrap_or(root).join(&file.path).to_string_lossy().into_owned()
}
