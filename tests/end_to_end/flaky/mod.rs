//! `flaky` and `replay` on real frameworks. The search's logic has quick tests of its own.

mod frameworks;
mod mishaps;
mod state;

use serde_json::Value;

use crate::support::{Done, Sandbox, jars};

/// A sandbox whose `v.toml` has the program's class `Shop` and these test classes, each as its name and its source.
fn project(library: &str, shop: &str, tests: &[(&str, &str)]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("main/Shop.java", format!("public class Shop {{\n{shop}\n}}"));
    for (name, source) in tests {
        sandbox.write(&format!("test/{name}.java"), source);
    }
    sandbox.version("v", ".", &jars(&[library]));
    sandbox
}

/// The rows of a search that finds something.
#[track_caller]
fn search(sandbox: &Sandbox, options: &[&str]) -> Vec<Value> {
    rows_in(&sandbox.suitescope(&[&["flaky", "v.toml", "--rounds", "1", "--json"], options].concat()).exits(3).stdout)
}

fn rows_in(json: &str) -> Vec<Value> {
    serde_json::from_str::<Value>(json).unwrap()["tests"].as_array().unwrap().clone()
}

/// For each row, these fields with spaces between.
fn lines(rows: &[Value], fields: &[&str]) -> Vec<String> {
    let words = |value: &Value| match value {
        Value::Array(values) => values.iter().map(|it| it.as_str().unwrap().to_owned()).collect(),
        _ => vec![value.as_str().unwrap().to_owned()],
    };
    rows.iter().map(|row| Vec::from_iter(fields.iter().flat_map(|&field| words(&row[field]))).join(" ")).collect()
}

/// Has a shell run the row's own command, which must find a failure. Gives each test with its outcome.
#[track_caller]
fn replayed(sandbox: &Sandbox, row: &Value) -> Vec<String> {
    let command = row["replay"].as_str().unwrap().replacen("suitescope", r#""$0" --json"#, 1);
    let done = Done::of(sandbox.command("sh").args(["-c", &command, env!("CARGO_BIN_EXE_suitescope")]));
    lines(&rows_in(&done.exits(3).stdout), &["id", "outcome"])
}
