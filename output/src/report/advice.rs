//! The part `advice`: the rows of `advise`, with any quote apart from its sentences, for the page to set as code.
//! Their diffs are in the parts `patches/N`.

use rayon::prelude::*;
use serde::Serialize;
use suitescope_surgeon::{self as surgeon, Suite};

use super::html::Part;
use crate::advice::{Preview, Strength, Wording, kind_name};

/// Drafting an edit parses its files, and a large suite has thousands of weak rows. Later ones get only their command.
const MOST_WEAK_DRAFTS: usize = 200;
/// An open row unpacks only the diffs of the rows around it.
const PATCH_CHUNK: usize = 64;

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Advice<'a> {
    /// What `patch` takes.
    id: String,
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
    /// How much shorter its edit makes the tests, where that was drafted.
    lines_saved: Option<i64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct AdviceList<'a> {
    rows: Vec<Advice<'a>>,
    /// How many rows each `patches/N` part stands for.
    patch_chunk: usize,
    /// How many rows, from the first, have a patch there.
    drafted: usize,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Patch {
    command: String,
    /// In the unified format.
    diff: Option<String>,
    /// Why there is none.
    obstacle: Option<String>,
}

impl<'a> Advice<'a> {
    pub fn new(advice: &'a surgeon::Advice) -> Self {
        let Wording { sentences, quote } = Wording::of(advice);
        Self {
            id: advice.id(),
            kind: kind_name(advice.kind()),
            strength: Strength::of(advice),
            tests: advice.tests.iter().map(|id| id.as_str()).collect(),
            target: advice.target(),
            sites: advice.sites().into_iter().map(|site| site.id.as_str()).collect(),
            sentences,
            quote: quote.unwrap_or_default(),
            lines_saved: advice.saving.as_ref().map(|saving| saving.lines),
        }
    }
}

/// `advice` has its strong rows first.
pub(super) fn parts(suite: &Suite, advice: &[surgeon::Advice]) -> Vec<Part> {
    let drafted = advice.len().min(advice.partition_point(surgeon::Advice::is_strong) + MOST_WEAK_DRAFTS);
    let draft = |row| {
        let Preview { command, diff, obstacle } = Preview::of(suite, row);
        Patch { command, diff, obstacle }
    };
    let patches: Vec<_> = advice[..drafted].par_iter().map(draft).collect();
    let list = AdviceList { rows: advice.iter().map(Advice::new).collect(), patch_chunk: PATCH_CHUNK, drafted };
    let chunks = patches.chunks(PATCH_CHUNK).enumerate();
    chunks
        .map(|(index, chunk)| Part::json(&format!("patches/{index}"), &chunk))
        .chain([Part::json("advice", &list)])
        .collect()
}
