//! From one run to the next.

use serde_json::json;

use super::{edit, recorded};
use crate::support::Done;

#[test]
fn a_run_names_the_edited_line_and_why_remembers_it_until_the_test_passes() {
    let sandbox = recorded();
    assert_eq!(sandbox.json(&["why"]), json!({"groups": []}));

    edit(&sandbox, "Bill", "share = 10", "share = 15");
    let summary = sandbox.suitescope(&["run", "inn.toml", "--impacted"]).exits(3).stdout;
    assert!(summary.contains("main/inn/Bill.java:10 in Bill#discount, edited"), "{summary}");

    sandbox.suitescope(&["run", "inn.toml", "--test-include", "*BillTest"]).exits(3);
    let group = sandbox.json(&["why", "at inn.BillTest.week(BillTest.java:15)"])["groups"][0].take();
    assert_eq!(
        (&group["tests"], &group["nearest_passing"]),
        (&json!(["inn.BillTest#week"]), &json!("inn.BillTest#weekend"))
    );
    assert_eq!((&group["suspects"][0]["line"], &group["suspects"][0]["changed"]), (&json!(10), &json!(true)));
    assert!(sandbox.suitescope(&["why"]).exits(0).stdout.contains("int share = 15;"));
    assert_eq!(sandbox.json(&["why", "weekend"]), json!({"groups": []}));
    assert_eq!(group["rerun"], "suitescope replay 'inn.BillTest#week' --version inn.toml");
}

#[test]
fn a_test_that_fails_on_the_code_that_it_passed_on_is_called_flaky() {
    let sandbox = recorded();
    let mut command = sandbox.command(env!("CARGO_BIN_EXE_suitescope"));
    let summary = Done::of(command.env("RAIN", "heavy").args(["run", "inn.toml"])).exits(3).stdout;
    assert!(summary.contains("1 test both passed and failed on this same code"), "{summary}");
    assert!(sandbox.suitescope(&["why"]).exits(0).stdout.contains("No class changed since they last passed"));
    assert_eq!(sandbox.json(&["run", "inn.toml"])["flaky"], json!(["inn.BillTest#dependsOnTheWeather"]));
}
