//! `run` and `evolve` agree with the build, or say where they do not. `tests/matrix` tries many more builds.

mod maven;
mod verdicts;

use serde_json::Value;

use crate::support::Done;

/// A list of texts in the JSON that a command printed.
fn texts(done: &Done, field: &str) -> Vec<String> {
    let answer: Value = serde_json::from_str(&done.stdout).unwrap();
    serde_json::from_value(answer[field].clone()).unwrap()
}
