//! `--format`, for the commands that pick tests.

use suitescope_output::export::selection::{Selection, gradle, surefire};
use suitescope_profile::{Build, Class};

use crate::terminal::warn;

/// The build tools that can be told to run just some tests.
#[derive(Clone, Copy, clap::ValueEnum)]
pub enum SelectionFormat {
    /// A file for `mvn test -Dsurefire.includesFile=FILE`
    Surefire,
    /// An init script for `gradle test -I FILE`
    Gradle,
}

impl SelectionFormat {
    /// Warns where the file will run more than `tests`.
    pub fn render<'a>(self, build: &'a Build, compiled: &[Class], tests: impl IntoIterator<Item = &'a str>) -> String {
        let selection = Selection::new(build, compiled, tests);
        if let Some(test) = selection.unnamed {
            warn(format_args!("no filter can name {test}, which has no method, so this file runs every test"));
        } else if let (Self::Surefire, Some(version)) = (self, selection.old_surefire) {
            let effect = if version == "2.12.4" { "ignores this file" } else { "runs whole classes" };
            warn(format_args!("Surefire {version} {effect}; from 3.0.0-M6 it runs single methods"));
        }
        match self {
            Self::Surefire => surefire(&selection),
            Self::Gradle => gradle(&selection),
        }
    }
}
