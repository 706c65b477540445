//! The part `advice`: the rows of `advise`, with any quote apart from its sentences, for the page to set as code.

use serde::Serialize;
use suitescope_surgeon as surgeon;

use super::html::Part;
use crate::advice::{Strength, Wording, kind_name};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Advice<'a> {
    #[cfg_attr(test, ts(type = "AdviceKind"))]
    kind: &'static str,
    strength: Strength,
    /// Sorted.
    tests: Vec<&'a str>,
    /// The larger test, or a class.
    target: Option<&'a str>,
    /// The tests that the sentences are about, and then any test that they are set against.
    sites: Vec<&'a str>,
    sentences: String,
    /// The statements that complete the sentences, if any do.
    quote: Vec<&'a str>,
}

impl<'a> Advice<'a> {
    pub fn new(advice: &'a surgeon::Advice) -> Self {
        let Wording { sentences, quote } = Wording::of(advice);
        Self {
            kind: kind_name(advice.kind()),
            strength: Strength::of(advice),
            tests: advice.tests.iter().map(|id| id.as_str()).collect(),
            target: advice.target(),
            sites: advice.sites().into_iter().map(|site| site.id.as_str()).collect(),
            sentences,
            quote: quote.unwrap_or_default(),
        }
    }
}

pub(super) fn part(advice: &[surgeon::Advice]) -> Part {
    Part::json("advice", &advice.iter().map(Advice::new).collect::<Vec<_>>())
}
