//! What the check reads of suitescope's JSON.

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::support::Done;
use crate::tally::Verdict;

/// The JSON that a command printed, or else what it said instead.
pub fn parse<T: DeserializeOwned>(subcommand: &str, done: &Done) -> Result<T, String> {
    serde_json::from_str(&done.stdout).map_err(|error| {
        format!("`{subcommand}` exits with {} and gives no result ({error}):\n{}", done.code, done.stderr)
    })
}

#[derive(Deserialize)]
pub struct Summary {
    pub incomplete: Vec<String>,
    /// `None` unless just the impacted tests ran.
    pub impacted: Option<Saving>,
}

#[derive(Deserialize)]
pub struct Saving {
    pub spared: usize,
}

#[derive(Deserialize)]
pub struct Tests {
    pub tests: Vec<Test>,
    pub not_run: Vec<String>,
}

#[derive(Deserialize)]
pub struct Test {
    id: String,
    outcome: String,
}

impl Test {
    pub fn verdict(&self) -> Verdict {
        verdict(&self.outcome)
    }

    /// The id of a test with no method starts with its engine, and may name a class after that:
    /// `archunit#[class:com.acme.Rules]/[field:noCycles]`.
    pub fn class(&self) -> &str {
        let (head, rest) = self.id.split_once('#').unwrap_or((&self.id, ""));
        rest.strip_prefix("[class:").and_then(|open| open.split_once(']')).map_or(head, |(class, _)| class)
    }

    /// Its id without the numbers of a case, such as `[2][1]`.
    pub fn method(&self) -> &str {
        let mut id = self.id.as_str();
        while let Some((rest, number)) = id.strip_suffix(']').and_then(|open| open.rsplit_once('['))
            && number.parse::<u32>().is_ok()
        {
            id = rest;
        }
        id
    }
}

pub fn verdict(outcome: &str) -> Verdict {
    match outcome {
        "pass" => Verdict::Passed,
        "skip" => Verdict::Skipped,
        _ => Verdict::Failed,
    }
}

#[derive(Deserialize)]
pub struct Coverage {
    pub files: Vec<CoveredFile>,
}

#[derive(Deserialize)]
pub struct CoveredFile {
    pub file: String,
    pub covered_lines: Vec<u32>,
}

#[derive(Deserialize)]
pub struct Evolution {
    pub pairs: [Pair; 1],
}

#[derive(Deserialize)]
pub struct Pair {
    pub error: Option<String>,
    #[serde(default)]
    pub tests: Vec<Change>,
}

#[derive(Deserialize)]
pub struct Change {
    pub id: String,
    pub outcomes: Outcomes,
}

#[derive(Deserialize)]
pub struct Outcomes {
    pub new_on_new: Option<String>,
}
