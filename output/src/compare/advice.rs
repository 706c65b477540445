//! The JSON of `advise`.

use serde::Serialize;
use suitescope_profile::Profile;
use suitescope_surgeon::{Advice, Kind};

#[derive(Serialize)]
pub struct AdviceList<'a> {
    pub advice: Vec<AdviceRow<'a>>,
}

#[derive(Serialize)]
pub struct AdviceRow<'a> {
    pub kind: &'static str,
    pub strength: &'static str,
    pub tests: &'a [String],
    pub target: Option<&'a str>,
    pub reason: &'a str,
    pub locations: Vec<Location<'a>>,
    pub statements: &'a [String],
}

#[derive(Serialize)]
pub struct Location<'a> {
    pub test: &'a str,
    pub file: Option<&'a str>,
    pub line: Option<u32>,
}

impl<'a> AdviceList<'a> {
    pub fn new(profile: &'a Profile, advice: &'a [Advice]) -> Self {
        Self { advice: advice.iter().map(|advice| AdviceRow::new(profile, advice)).collect() }
    }
}

impl<'a> AdviceRow<'a> {
    fn new(profile: &'a Profile, advice: &'a Advice) -> Self {
        let locations = advice.sites.iter().map(|site| Location {
            test: &site.id,
            file: site.at.map(|(file, _)| profile.files[file as usize].path.as_str()),
            line: site.at.and_then(|(_, line)| line),
        });
        Self {
            kind: kind_name(advice.kind),
            strength: if advice.strong { "strong" } else { "weak" },
            tests: &advice.tests,
            target: advice.target.as_deref(),
            reason: &advice.reason,
            locations: locations.collect(),
            statements: &advice.quote,
        }
    }
}

pub fn kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Duplicate => "duplicate",
        Kind::Subsumed => "subsumed",
        Kind::ExtractFixture => "extract-fixture",
        Kind::MoveTest => "move-test",
    }
}
