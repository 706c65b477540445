//! `why`, `time`, `split`, `minimize`, `coverage --since`, and the names that the readers take.

mod minimize;
mod readers;
mod since;
mod split;
mod time;
mod why;

use std::fs;

use serde_json::Value;

use crate::support::{JUNIT4, Sandbox, jars};

/// The inn, compiled as `inn.toml` and recorded.
fn recorded() -> Sandbox {
    let sandbox = Sandbox::from("tests/fixtures/explain");
    sandbox.suitescope(&["run", &sandbox.version("inn", ".", &jars(&[JUNIT4]))]).exits(0);
    sandbox
}

/// Replaces text in a class of the inn's program, and compiles that.
#[track_caller]
fn edit(sandbox: &Sandbox, class: &str, old: &str, new: &str) {
    let file = format!("main/inn/{class}.java");
    let text = fs::read_to_string(sandbox.path(&file)).unwrap();
    assert!(text.contains(old), "{old}");
    sandbox.write(&file, text.replace(old, new));
    sandbox.javac(None, &["main"], "program", &[]);
}

/// One field of each row.
fn column(rows: &Value, field: &str) -> Vec<Value> {
    rows.as_array().unwrap().iter().map(|row| row[field].clone()).collect()
}
