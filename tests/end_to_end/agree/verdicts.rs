//! Repeats, inherited inner classes and failures outside tests, under our own runner.

use super::texts;
use crate::support::{JUNIT4, JUPITER, Sandbox, jars};

/// A version `v.toml` with these test sources, and a program of one method.
fn version(sources: &[(&str, &str)], library: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("main/Jar.java", "public class Jar { public static int fill(int n) { return n; } }");
    for (class, source) in sources {
        sandbox.write(&format!("test/{class}.java"), source);
    }
    sandbox.version("v", ".", &jars(&[library]));
    sandbox
}

#[test]
fn an_inherited_nested_class_is_a_test_of_each_heir() {
    let contract = "import org.junit.jupiter.api.*;
        abstract class Contract {
            abstract int size();
            @Nested class WhenFull {
                @Test void holdsOne() { assert Jar.fill(size()) == 1; }
                @Nested class Shaken { @Test void ends() { if (size() > 1) System.exit(1); } }
            }
        }";
    let heir = |name: &str, size: u32| format!("class {name} extends Contract {{ int size() {{ return {size}; }} }}");
    let sandbox = version(
        &[("Contract", contract), ("BigTest", &heir("BigTest", 2)), ("SmallTest", &heir("SmallTest", 1))],
        JUPITER,
    );
    let done = sandbox.suitescope(&["run", "v.toml", "--json"]).exits(3);
    let expected = [
        "BigTest$WhenFull#holdsOne fail-ae",
        "BigTest$WhenFull$Shaken#ends unfinished",
        "SmallTest$WhenFull#holdsOne pass",
        "SmallTest$WhenFull$Shaken#ends pass",
    ];
    assert_eq!(sandbox.outcomes(), expected);
    assert!(texts(&done, "not_run").is_empty());

    sandbox.suitescope(&["run", "v.toml", "--test-exclude", "BigTest"]).exits(0);
    assert_eq!(sandbox.json(&["impacted", "v.toml", "--test-exclude", "BigTest"])["tests"], serde_json::json!([]));
    let includes = sandbox.suitescope(&["minimize", "--format", "surefire"]).exits(0).stdout;
    assert!(includes.contains("Contract$WhenFull#holdsOne") && includes.contains("SmallTest#"), "{includes}");
}

#[test]
fn a_helper_that_only_its_outer_class_can_build_runs_for_each_one_and_keeps_its_worst_outcome() {
    let base = r#"import junit.framework.*;
        public abstract class Base extends TestCase {
            public static class View extends TestCase {
                final int size;
                View(String name, int size) { super(name); this.size = size; }
                public void testSize() { assertEquals(1, Jar.fill(size)); }
            }
        }"#;
    let outer = |name: &str, size: u32| {
        let suite =
            format!("public static junit.framework.Test suite() {{ return new Base.View(\"testSize\", {size}); }}");
        format!("public class {name} {{ {suite} }}")
    };
    let sandbox = version(&[("Base", base), ("ATest", &outer("ATest", 2)), ("BTest", &outer("BTest", 1))], JUNIT4);
    sandbox.suitescope(&["run", "v.toml"]).exits(3);
    assert_eq!(sandbox.outcomes(), ["Base$View#testSize fail-ae"]);
    assert_eq!(sandbox.json(&["tests"])["tests"][0]["attempts"], 1);
}

#[test]
fn a_suites_failed_tear_down_leaves_the_run_without_a_verdict() {
    let suite = "@org.junit.runner.RunWith(org.junit.runners.Suite.class)
        @org.junit.runners.Suite.SuiteClasses(JarTest.class)
        public class Everything { @org.junit.AfterClass public static void tidy() { throw new IllegalStateException(); } }";
    let test = "public class JarTest { @org.junit.Test public void fills() { Jar.fill(1); } }";
    let sandbox = version(&[("Everything", suite), ("JarTest", test)], JUNIT4);
    let done = sandbox.suitescope(&["run", "v.toml", "--test-include", "Everything", "--json"]).exits(1);
    assert!(texts(&done, "incomplete")[0].starts_with("Everything failed outside any known test"));
}

#[test]
fn a_data_provider_that_fails_after_a_row_fails_its_test() {
    let test = r#"import org.testng.annotations.*;
        public class JarTest {
            @DataProvider java.util.Iterator<Object[]> sizes() {
                return java.util.stream.Stream.of(1, 0).map(n -> new Object[] {1 / n}).iterator();
            }
            @Test(dataProvider = "sizes") public void fills(int size) { Jar.fill(size); }
        }"#;
    let sandbox = version(&[("JarTest", test)], "org.testng:testng:7.11.0");
    sandbox.suitescope(&["run", "v.toml"]).exits(3);
    assert_eq!(sandbox.outcomes(), ["JarTest#fills(int) fail-re", "JarTest#fills(int)[1] pass"]);
}

#[test]
fn twins_in_modules_of_one_name_can_each_be_named() {
    let sandbox = Sandbox::new();
    let junit = std::env::join_paths(jars(&[JUNIT4])).unwrap().into_string().unwrap();
    sandbox.write("test/SmokeTest.java", "public class SmokeTest { @org.junit.Test public void starts() {} }");
    let mut script = String::new();
    for module in ["a/core", "b/core"] {
        sandbox.javac(None, &["test"], &format!("{module}/target/test-classes"), &jars(&[JUNIT4]));
        script += &format!("java -cp {module}/target/test-classes:{junit} org.junit.runner.JUnitCore SmokeTest;");
    }
    sandbox.suitescope(&["run", "--", "sh", "-c", &script]).exits(0);
    sandbox.suitescope(&["merge", ".suitescope", "--dir", "merged"]).exits(0);
    let shown = sandbox.json(&["show", "b/core:SmokeTest#starts", "--dir", "merged"]);
    assert_eq!(shown["id"], "b/core:SmokeTest#starts");
}
