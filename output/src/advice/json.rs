//! The JSON of `advise`.

use serde::Serialize;
use suitescope_profile::{Profile, TestId, TestRef};
use suitescope_surgeon::Advice;

use super::wording::{Wording, kind_name};

/// What `advise --json` prints.
#[derive(Serialize)]
pub struct AdviceList<'a> {
    advice: Vec<AdviceRow<'a>>,
}

#[derive(Serialize)]
struct AdviceRow<'a> {
    id: String,
    kind: &'static str,
    strength: Strength,
    tests: &'a [TestId],
    target: Option<&'a str>,
    reason: String,
    locations: Vec<Location<'a>>,
    statements: Vec<&'a str>,
    lines_saved: Option<i64>,
    time_saved_ms: Option<f64>,
    kills_lost: Option<usize>,
}

/// Advice is strong where the tests' source agrees with what they ran, and the edit is worth making.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "lowercase")]
pub(crate) enum Strength {
    Strong,
    Weak,
}

#[derive(Serialize)]
struct Location<'a> {
    test: &'a TestRef,
    file: Option<&'a str>,
    line: Option<u32>,
}

impl<'a> AdviceList<'a> {
    /// `profile` is the one that the advice is about, and names its files.
    pub fn new(profile: &'a Profile, advice: &'a [Advice]) -> Self {
        Self { advice: advice.iter().map(|advice| AdviceRow::new(profile, advice)).collect() }
    }
}

impl<'a> AdviceRow<'a> {
    fn new(profile: &'a Profile, advice: &'a Advice) -> Self {
        let locations = advice.sites().into_iter().map(|site| Location {
            test: &site.id,
            file: site.file.map(|file| profile.files[file as usize].path.as_str()),
            line: site.line,
        });
        Self {
            id: advice.id(),
            kind: kind_name(advice.kind()),
            strength: Strength::of(advice),
            tests: &advice.tests,
            target: advice.target(),
            reason: Wording::of(advice).on_one_line(),
            locations: locations.collect(),
            statements: advice.statements.iter().map(|statement| statement.text.as_str()).collect(),
            lines_saved: advice.saving.map(|saving| saving.lines),
            time_saved_ms: advice.saving.map(|saving| saving.time.as_nanos() as f64 / 1e6),
            kills_lost: advice.kills_lost,
        }
    }
}

impl Strength {
    pub fn of(advice: &Advice) -> Self {
        if advice.is_strong() { Self::Strong } else { Self::Weak }
    }
}
