//! Changes, categories and repair kinds.

use std::fs;

use super::scenario::Scenario;
use crate::support::{JUPITER, jars};

#[test]
fn each_edit_has_its_label_from_sources_and_from_bytecode_alone() {
    let scenario = Scenario::build("edits", &jars(&[JUPITER]));
    let sandbox = &scenario.sandbox;
    let evolve = || sandbox.json(&["evolve", "old.toml", "new.toml"])["pairs"][0].take();
    scenario.check(&evolve(), true);

    // Sources as an editor on Windows saves them.
    let source = fs::read_to_string(sandbox.path("new/test/p/EditTest.java")).unwrap();
    sandbox
        .write("new/test/p/EditTest.java", format!("\u{feff}{}", source.replace('\n', "\r\n").replace("    ", "\t")));
    scenario.check(&evolve(), true);

    let manifest = fs::read_to_string(sandbox.path("old.toml")).unwrap();
    sandbox.write("old.toml", manifest.replace("test-sources", "# test-sources"));
    scenario.check(&evolve(), false);
}

#[test]
fn a_test_is_ce_only_if_it_cannot_link_and_no_accident_costs_another_its_verdict() {
    let scenario = Scenario::build("linkage", &jars(&[JUPITER]));
    let result = scenario.sandbox.json(&["evolve", "old.toml", "new.toml"]);
    scenario.check(&result["pairs"][0], true);
    let swallows =
        result["pairs"][0]["tests"].as_array().unwrap().iter().find(|row| row["id"] == "p.FourTest#swallows");
    assert_eq!(swallows.unwrap()["failure"], "method p.Api#gone() is missing, or has another type");
}
