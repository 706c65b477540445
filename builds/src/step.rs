//! What a builder tells of its progress.

use std::fmt;
use std::path::PathBuf;

/// A slow step that is about to begin.
#[derive(Clone, Debug)]
pub enum Step {
    CheckingOut { version: String },
    Building { version: String, tool: &'static str },
    Testing { version: String, tool: &'static str, log: PathBuf },
    Fetching { what: String },
}

impl fmt::Display for Step {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let spoken = |version: &str| if version == "." { "this project".into() } else { version.to_owned() };
        match self {
            Self::CheckingOut { version } => write!(out, "checking out {version}"),
            Self::Building { version, tool } => write!(out, "building {} with {tool}", spoken(version)),
            Self::Testing { version, tool, .. } => write!(out, "testing {} with {tool}", spoken(version)),
            Self::Fetching { what } => write!(out, "fetching {what}"),
        }
    }
}
