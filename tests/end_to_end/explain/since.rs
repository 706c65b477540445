//! Git's changes against a profile.

use std::fs;

use serde_json::json;

use super::{edit, recorded};
use crate::support::Done;

#[test]
fn the_gate_is_on_the_changed_lines_and_never_passes_on_a_stale_profile() {
    let sandbox = recorded();
    assert!(sandbox.suitescope(&["coverage", "--since", "HEAD"]).exits(1).stderr.contains("no git repository"));
    for step in ["init", "add main test", "-c user.name=T -c user.email=t@example.org commit --message Start"] {
        Done::of(sandbox.command("git").env("GIT_CONFIG_GLOBAL", "/dev/null").args(step.split(' '))).exits(0);
    }
    let gate = |min: &str| sandbox.suitescope(&["coverage", "--since", "HEAD", "--min", min]);
    gate("1").exits(0);

    edit(&sandbox, "Bill", "int share = 10;", "int share = 10;\nif (cents < 0)\nreturn 0;");
    assert!(gate("0").exits(1).stderr.contains("Bill.java has changed since the run"));
    sandbox.suitescope(&["run", "inn.toml", "--impacted"]).exits(0);
    let file = sandbox.json(&["coverage", "--since", "HEAD"])["files"][0].take();
    assert_eq!((&file["covered_lines"], &file["missed_lines"]), (&json!([11]), &json!([12])));
    gate("50%").exits(0);
    assert!(gate("0.51").exits(3).stdout.contains("main/inn/Bill.java:12"));

    let (test, aside) = (sandbox.path("test/inn/BillTest.java"), sandbox.path("BillTest.txt"));
    fs::rename(&test, &aside).unwrap();
    assert!(gate("0").exits(1).stderr.contains("BillTest.java has changed since the run"));
    fs::rename(aside, test).unwrap();
    sandbox.write("main/inn/Bar.java", "package inn; class Bar {}");
    assert!(gate("0").exits(1).stderr.contains("Bar.java has changed since the run"));
}
