//! The agent's clock, through to the commands that quote times.

use super::{edit, recorded};

#[test]
fn fixtures_and_start_up_are_apart_from_the_tests_and_savings_count_them() {
    let sandbox = recorded();
    let time = sandbox.json(&["time"]);
    let rooms = time["classes"].as_array().unwrap().iter().find(|row| row["class"] == "inn.RoomsTest").unwrap();
    let [tests, fixtures, shared] = ["tests_ms", "fixtures_ms", "shared_ms"].map(|part| rooms[part].as_f64().unwrap());
    // A busy machine makes each longer, and none shorter.
    assert!(tests >= 100.0 && fixtures >= 300.0 && shared >= 200.0, "{rooms}");

    let idle: Vec<_> = time["tests"].as_array().unwrap().iter().filter(|row| row["asserts"] == false).collect();
    assert_eq!((idle.len(), &idle[0]["id"]), (1, &"inn.RoomsTest#checksNothing".into()));
    assert!(idle[0]["duration_ms"].as_f64().unwrap() > tests + shared - 1.0, "the initialiser ran in it");
    assert_eq!(sandbox.json(&["minimize", "--by", "time"])["total_ms"], time["total_ms"]);

    edit(&sandbox, "Bill", "cents / guests", "(cents + 0) / guests + 0 * cents");
    let spared = sandbox.json(&["run", "inn.toml", "--impacted"])["impacted"]["spared_ms"].as_f64().unwrap();
    assert!(spared >= tests + fixtures + shared - 1.0, "{spared}");
    assert!(sandbox.json(&["time"])["classes"].as_array().unwrap().contains(rooms), "a spared class keeps its times");
}
