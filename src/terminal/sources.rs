//! Tells the user which test sources could not be used, and where a file is.

use suitescope_profile::SourceFile;
use suitescope_source::Error;
use suitescope_surgeon::Suite;

use crate::terminal::{count, warn};

const HOW_TO_GIVE_SOURCES: &str =
    "`suitescope run` finds them in a Maven or Gradle project; in a .toml file, set `test-sources`";

/// More unusable files of one kind than this are counted, not named.
const MAX_NAMED: usize = 5;

/// `loss` is what a test without source goes without.
pub fn warn_of_unusable(suite: &Suite, loss: &str) {
    let (missing, others): (Vec<_>, Vec<_>) =
        suite.warnings().into_iter().partition(|error| matches!(error, Error::Missing(_)));
    if !suite.has_sources() && others.is_empty() {
        return warn(format_args!("no test sources were found, so tests get {loss}. {HOW_TO_GIVE_SOURCES}"));
    }
    warn_of_some(&missing, loss);
    warn_of_some(&others, loss);
}

fn warn_of_some(errors: &[&Error], loss: &str) {
    for error in errors.iter().take(MAX_NAMED) {
        let remedy = if matches!(error, Error::Edited(_)) { " until you run them again" } else { "" };
        warn(format_args!("{error}, so its tests get {loss}{remedy}"));
    }
    if errors.len() > MAX_NAMED {
        warn(format_args!("the same holds for {}", count(errors.len() - MAX_NAMED, "more file")));
    }
}

/// A path that an editor can open from here; for a file in a jar, its name there.
pub fn path(file: &SourceFile) -> String {
    match &file.found {
        Some((folder, _)) if folder.is_dir() => {
            let here = std::env::current_dir().unwrap_or_default();
            folder.strip_prefix(here).unwrap_or(folder).join(&file.path).to_string_lossy().into_owned()
        }
        _ => file.path.clone(),
    }
}
