//! What people type.

use serde_json::json;

use super::{column, recorded};

#[test]
fn the_readers_take_files_classes_ranges_filters_and_frames() {
    let sandbox = recorded();
    let (week, weekend, nobody) = ("inn.BillTest#week", "inn.BillTest#weekend", "inn.BillTest#nobodyPays");
    for (typed, tests) in [
        ("./main/inn/Bill.java", json!([nobody, week, weekend])),
        ("inn.Bill", json!([nobody, week, weekend])),
        ("Bill.java:8-12", json!([week])),
        ("Bill.total", json!([week, weekend])),
        ("\tat inn.Bill.discount(Bill.java:11)", json!([week])),
    ] {
        assert_eq!(sandbox.json(&["covering", typed])["tests"], tests, "{typed}");
    }
    let bodiless = sandbox.suitescope(&["covering", "Rooms#free"]).exits(0).stderr;
    assert!(bodiless.contains("has no body") && bodiless.contains("inn/Rooms.java:18"), "{bodiless}");
    sandbox.suitescope(&["covering", "Rooms#taken"]).exits(2);

    let class = sandbox.json(&["show", "BillTest"]);
    assert_eq!(
        (&class["id"], column(&class["methods"], "calls")),
        (&json!("inn.BillTest"), vec![json!(1), json!(1), json!(2)])
    );
    assert_eq!(sandbox.json(&["show", "week(inn.BillTest)"])["id"], week);

    assert_eq!(column(&sandbox.json(&["tests", "bill*WEEK"])["tests"], "id"), [week, weekend]);
    let slowest = sandbox.json(&["tests", "rooms", "weekend", "--sort", "time", "--limit", "1"]);
    assert_eq!(column(&slowest["tests"], "id"), ["inn.RoomsTest#checksNothing"]);
}
