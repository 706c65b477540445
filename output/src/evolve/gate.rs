//! What became of a `--fail-on` rule. The terminal, the Markdown summary and the JSON all ask here.

use std::collections::BTreeMap;

use serde::Serialize;
use suitescope_classifier::{Evolution, Rule};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Gate {
    Passed,
    Failed,
    /// It did not fire on what ran, but not everything ran.
    Undecided,
}

impl Gate {
    pub fn of(rule: Rule, evolution: &Evolution) -> Self {
        if evolution.breaks(&[rule]) {
            Self::Failed
        } else if evolution.is_conclusive() {
            Self::Passed
        } else {
            Self::Undecided
        }
    }
}

/// What `evolve --json` prints: the result, and every rule's gate, whether or not the rule was asked for.
#[derive(Serialize)]
pub struct Judged<'e> {
    #[serde(flatten)]
    evolution: &'e Evolution,
    rules: BTreeMap<Rule, Gate>,
}

impl<'e> Judged<'e> {
    pub fn of(evolution: &'e Evolution) -> Self {
        Self { evolution, rules: Rule::ALL.map(|rule| (rule, Gate::of(rule, evolution))).into() }
    }
}
