//! `run --impacted` under our own runner. The Maven and Gradle tests try it on those.

use std::fs;

use super::{edit, impacted, suitescope};
use crate::support::{JUPITER, Sandbox, jars};

const PROGRAM: &str = "public class Dial {
    static int up(int n) { return n + 1; }
    static int down(int n) { return n > 0 ? n - 1 : 0; }
}";

const TESTS: &str = "import org.junit.jupiter.api.*;
class DialTest {
    @Test void goesUp() { assert Dial.up(1) == 2; }
    @RepeatedTest(2) void goesDown() { assert Dial.down(1) == 0; }
    @Nested class AtZero { @Test void stays() { assert Dial.down(0) == 0; } @Test void rises() { Dial.up(0); } }
}";

#[test]
fn a_chain_of_edits_ends_with_the_profile_of_a_full_run() {
    let sandbox = Sandbox::new();
    sandbox.write("main/Dial.java", PROGRAM);
    sandbox.write("test/DialTest.java", TESTS);
    let step = |code: i32| {
        let version = sandbox.version("dial", ".", &jars(&[JUPITER]));
        impacted(&mut suitescope(&sandbox, "", &["run", &version]), code)
    };
    assert_eq!(step(0), None);
    assert_eq!(step(0), Some((0, 4)));
    edit(&sandbox, "main/Dial.java", "n - 1", "n - 2");
    assert_eq!(step(3), Some((2, 2)));
    edit(&sandbox, "main/Dial.java", "n - 2 : 0", "0 : n");
    edit(&sandbox, "test/DialTest.java", "@Test void goesUp() {", "@Test void isNew() {}\n@Test void goesUp() {");
    assert_eq!(step(0), Some((3, 2)));

    sandbox.json(&["collect"]);
    let updated = (sandbox.outcomes(), sandbox.json(&["coverage"]));
    fs::remove_dir_all(sandbox.path(".suitescope")).unwrap();
    assert_eq!(step(0), None);
    assert_eq!(updated, (sandbox.outcomes(), sandbox.json(&["coverage"])));
}
