//! What `minimize` takes from `mutate` and from `flaky`.

use serde_json::json;

use crate::support::{JUNIT4, Sandbox, jars};

const GATE: &str = "public class Gate {
    static boolean isOpen;
    static boolean admits(int age) { return age >= 18; }
    static int fee() { return 3; }
}";
const GATE_TEST: &str = "import static org.junit.Assert.*;
public class GateTest {
    @org.junit.Test public void both() { assertTrue(Gate.admits(30)); assertFalse(Gate.admits(3)); }
    @org.junit.Test public void edge() { assertTrue(Gate.admits(18)); }
}";
const OPENER: &str = "public class OpenTest { @org.junit.Test public void opens() { Gate.isOpen = Gate.admits(50); } }";
const PAYER: &str = "public class PayTest { @org.junit.Test public void pays() { assert Gate.isOpen; Gate.fee(); } }";

#[test]
fn a_test_that_adds_no_coverage_stays_for_its_kill_or_for_a_brittle_test() {
    let sandbox = Sandbox::new();
    sandbox.write("main/Gate.java", GATE);
    for (class, source) in [("GateTest", GATE_TEST), ("OpenTest", OPENER), ("PayTest", PAYER)] {
        sandbox.write(&format!("test/{class}.java"), source);
    }
    let version = sandbox.version("gate", ".", &jars(&[JUNIT4]));
    sandbox.suitescope(&["run", &version]).exits(0);
    assert_eq!(sandbox.json(&["minimize"])["drop"], json!(["GateTest#edge", "OpenTest#opens"]));
    assert_eq!(sandbox.json(&["minimize", "--mutants"])["drop"], json!(["OpenTest#opens"]));

    sandbox.suitescope(&["flaky", &version, "--rounds", "1"]).exits(3);
    assert_eq!(sandbox.json(&["minimize"])["drop"], json!(["GateTest#edge"]));
}
