//! Builds the two versions in a file of `tests/fixtures/evolve`, and compares results with what the file expects.

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;

use serde_json::Value;

use crate::support::Sandbox;

pub struct Scenario {
    pub sandbox: Sandbox,
    /// What each `?` line says, by test.
    pub expected: BTreeMap<String, String>,
}

impl Scenario {
    /// Writes and compiles `old.toml` and `new.toml`.
    pub fn build(name: &str, libraries: &[PathBuf]) -> Self {
        let text =
            fs::read_to_string(format!("{}/tests/fixtures/evolve/{name}.txt", env!("CARGO_MANIFEST_DIR"))).unwrap();
        let sandbox = Sandbox::new();
        for (version, own, other) in [("old", '-', '+'), ("new", '+', '-')] {
            for (path, body) in text.split("=== ").skip(1).map(|file| file.split_once('\n').unwrap()) {
                let lines = body.lines().filter(|line| !line.starts_with([other, '?']));
                let source: String = lines.flat_map(|line| [line.strip_prefix(own).unwrap_or(line), "\n"]).collect();
                sandbox.write(&format!("{version}/{path}"), source);
            }
            sandbox.version(version, version, libraries);
        }
        let claims = text.lines().filter_map(|line| line.strip_prefix("? ")?.split_once(' '));
        Self { sandbox, expected: claims.map(|(test, claim)| (format!("p.{test}"), claim.into())).collect() }
    }

    /// Where a `?` line has two claims, `|` comes before the one for a run without sources.
    #[track_caller]
    pub fn check(&self, pair: &Value, has_sources: bool) {
        let claim = |text: &String| {
            let (with, without) = text.split_once(" | ").unwrap_or((text, text));
            if has_sources { with } else { without }.to_owned()
        };
        let mut expected: BTreeMap<_, _> = self.expected.iter().map(|(id, text)| (id.as_str(), claim(text))).collect();
        let mut wrong = Vec::new();
        for row in pair["tests"].as_array().unwrap() {
            let want = expected.remove(row["id"].as_str().unwrap()).unwrap_or("unchanged".into());
            if describe(row) != want {
                wrong.push(format!(
                    "{}: `{}`, not `{want}`; {} {}",
                    row["id"],
                    describe(row),
                    row["outcomes"],
                    row["failure"]
                ));
            }
        }
        assert!(
            wrong.is_empty() && expected.is_empty(),
            "sources: {has_sources}\n{}\nno row: {expected:?}",
            wrong.join("\n")
        );
        assert_eq!(pair["notices"], serde_json::json!([]));
    }
}

fn describe(row: &Value) -> String {
    let words = ["change", "category", "reason"].iter().map(|key| &row[key]).chain(row["repairs"].as_array().unwrap());
    let mut words: Vec<_> = words.filter_map(Value::as_str).map(String::from).collect();
    for (key, word) in [
        ("branches_lost", "lost"),
        ("branches_gained", "gained"),
        ("mutants_lost", "kills-lost"),
        ("mutants_gained", "kills-gained"),
        ("renamed_to", "to"),
        ("renamed_from", "from"),
    ] {
        words.extend((!row[key].is_null()).then(|| format!("{word}={}", row[key]).replace('"', "")));
    }
    for (key, word) in [("covers_changed_code", "changed-code"), ("flaky", "flaky")] {
        words.extend((row[key] == true).then(|| word.into()));
    }
    words.join(" ")
}
