//! Comparing tests, advice, exports and selections.

mod advice;
mod blueprint;
mod exports;
mod selection;
mod terminal;

use serde_json::Value;

use crate::support::{JUNIT4, Sandbox, jars};

/// A copy of a fixture, after `edit`, compiled and run.
fn recorded(fixture: &str, status: i32, edit: impl FnOnce(&Sandbox)) -> Sandbox {
    let sandbox = Sandbox::from(&format!("tests/fixtures/{fixture}"));
    edit(&sandbox);
    let version = sandbox.version("version", ".", &jars(&[JUNIT4]));
    sandbox.suitescope(&["run", &version]).exits(status);
    sandbox
}

/// Each object of a list as one line of these fields, without quotes or the fixture's package.
fn lines(list: &Value, fields: &[&str]) -> Vec<String> {
    let line = |row: &Value| fields.iter().map(|&field| row[field].to_string()).collect::<Vec<_>>().join(" ");
    list.as_array().unwrap().iter().map(|row| line(row).replace('"', "").replace("zoo.", "")).collect()
}
