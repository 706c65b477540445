//! What became of a `--fail-on` rule. The terminal, the Markdown summary and the JSON all ask here.

use serde::Serialize;
use suitescope_classifier::{Evolution, Rule};

/// A rule passes only where an offence could have been seen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Gate {
    Passed,
    Failed,
    /// It did not fire on what ran, but not everything ran, or its mutants were not tried.
    Undecided,
}

impl Gate {
    /// An offence that was seen fails the rule, however much else is missing.
    pub fn of(rule: Rule, evolution: &Evolution) -> Self {
        if evolution.breaks(&[rule]) {
            Self::Failed
        } else if evolution.decides(rule) {
            Self::Passed
        } else {
            Self::Undecided
        }
    }
}
