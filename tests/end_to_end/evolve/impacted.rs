//! `impacted`.

use std::collections::BTreeMap;

use super::scenario::Scenario;
use crate::support::{JUNIT4, jars};

#[test]
fn a_change_selects_the_tests_that_it_can_reach() {
    let Scenario { sandbox, expected } = Scenario::build("impact", &jars(&[JUNIT4]));
    let impacted = |version: &str| -> BTreeMap<String, String> {
        let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
        sandbox.json(&["impacted", version])["tests"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| (text(&it["id"]), text(&it["reason"])))
            .collect()
    };
    assert!(sandbox.suitescope(&["impacted", "new.toml"]).exits(1).stderr.contains("there is no profile"));
    sandbox.suitescope(&["run", "old.toml"]).exits(0);
    assert_eq!(Vec::from_iter(impacted("old.toml").into_keys()), ["p.ShopTest#ignored"]);
    assert_eq!(impacted("new.toml"), expected);
}
