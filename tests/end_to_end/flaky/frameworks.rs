//! A polluter that its own class cleans up after, beside a declared order, in each framework.
//! The other files use JUnit 4.

use super::{lines, project, replayed, search};
use crate::support::JUPITER;

/// How a framework writes tests.
struct Dialect {
    library: &'static str,
    extends: &'static str,
    mark: &'static str,
    /// The class `Steps`, whose tests pass only in the order that it declares.
    steps: &'static str,
}

fn check(Dialect { library, extends, mark, steps }: Dialect) {
    let price = format!(
        "public class Price {extends} {{
            {mark} public void testRaises() {{ Shop.raise(); }}
            {mark} public void testResets() {{ Shop.price = 1; }}
        }}"
    );
    let cart =
        format!("public class Cart {extends} {{ {mark} public void testTotal() {{ assert Shop.price == 1; }} }}");
    let shop = "static int price = 1, step;\nstatic void raise() { price = 2; }";
    let sandbox = project(library, shop, &[("Price", &price), ("Cart", &cart), ("Steps", steps)]);

    let rows = search(&sandbox, &[]);
    assert_eq!(
        lines(&rows, &["id", "kind", "because_of", "state"]),
        ["Cart#testTotal victim Price#testRaises Shop#price"]
    );
    let write = &rows[0]["writes"][0];
    assert_eq!((write["file"].as_str(), write["line"].as_u64()), (Some("Shop.java"), Some(3)));
    assert_eq!(write["source"], "static void raise() { price = 2; }");
    assert_eq!(replayed(&sandbox, &rows[0]), ["Price#testRaises pass", "Cart#testTotal fail-ae"]);
}

const JUPITER_STEPS: &str = "import org.junit.jupiter.api.*;
    @TestMethodOrder(MethodOrderer.OrderAnnotation.class) class Steps {
        @Test @Order(1) void b() { assert Shop.step++ == 0; }
        @Test @Order(2) void a() { assert Shop.step++ == 1; }
    }";

#[test]
fn junit3() {
    let steps = r#"import junit.framework.*;
        public class Steps extends TestCase {
            public Steps(String name) { super(name); }
            public static Test suite() {
                TestSuite suite = new TestSuite();
                suite.addTest(new Steps("testB"));
                suite.addTest(new Steps("testA"));
                return suite;
            }
            public void testB() { assert Shop.step++ == 0; }
            public void testA() { assert Shop.step++ == 1; }
        }"#;
    check(Dialect { library: "junit:junit:3.8.2", extends: "extends junit.framework.TestCase", mark: "", steps });
}

#[test]
fn jupiter() {
    check(Dialect { library: JUPITER, extends: "", mark: "@org.junit.jupiter.api.Test", steps: JUPITER_STEPS });
}

#[test]
fn testng() {
    let steps = r#"import org.testng.annotations.*;
        public class Steps {
            @Test public void b() { assert Shop.step++ == 0; }
            @Test(dependsOnMethods = "b") public void a() { assert Shop.step++ == 1; }
        }"#;
    check(Dialect { library: "org.testng:testng:7.11.0", extends: "", mark: "@org.testng.annotations.Test", steps });
}
