//! `mutate`.

mod edits;
mod statuses;

use serde_json::Value;

const FIXTURES: &str = "tests/fixtures/mutate";

fn mutants(answer: &Value) -> &[Value] {
    answer["mutants"].as_array().unwrap()
}

fn field<'v>(mutant: &'v Value, name: &str) -> &'v str {
    mutant[name].as_str().unwrap()
}
