//! State that is no field, and what other commands make of the findings.

use super::{lines, project, rows_in, search};
use crate::support::{JUNIT4, jars};

#[test]
fn a_computed_property_the_locale_and_the_time_zone_are_each_named_where_they_matter() {
    let polluter = r#"import java.util.*;
        public class Abroad { @org.junit.Test public void travels() {
            Shop.set("mode", "away");
            Locale.setDefault(Locale.GERMANY);
            TimeZone.setDefault(TimeZone.getTimeZone("GMT+13"));
        } }"#;
    let victims = r#"import org.junit.Test;
        public class Home {
            @Test public void mode() { assert System.getProperty("shop.mode") == null; }
            @Test public void number() { assert String.format("%.1f", 0.5).equals("0.5"); }
            @Test public void zone() { assert new java.util.Date(0).getHours() == 0; }
        }"#;
    let shop = r#"static void set(String name, String value) { System.setProperty("shop." + name, value); }"#;
    let sandbox = project(JUNIT4, shop, &[("Abroad", polluter), ("Home", victims)]);
    let rows = search(&sandbox, &["--jvm-arg=-Duser.timezone=UTC", "--jvm-arg=-Duser.language=en"]);
    let expected = ["Home#mode property:shop.mode", "Home#number locale", "Home#zone time-zone"];
    assert_eq!(lines(&rows, &["id", "state"]), expected);
    assert_eq!(Vec::from_iter(rows.iter().map(|row| row["writes"][0]["line"].as_u64())), [Some(2), Some(4), Some(5)]);
    assert!(rows[0]["replay"].as_str().unwrap().contains("-Duser.timezone=UTC"));
}

#[test]
fn what_a_brittle_test_needs_is_kept_by_minimize_and_run_by_impacted() {
    let shop = "static boolean isOpen; static int sell() { return 1; }";
    let opens = "public class Morning { @org.junit.Test public void opens() { Shop.isOpen = true; Shop.sell(); } }";
    let sells = |extra: &str| {
        format!(
            "public class Noon {{ @org.junit.Test public void sells() {{ new Shop(); Shop.sell(); assert Shop.isOpen; {extra} }} }}"
        )
    };
    let sandbox = project(JUNIT4, shop, &[("Morning", opens), ("Noon", &sells(""))]);
    sandbox.suitescope(&["run", "v.toml"]).exits(0);
    assert_eq!(lines(&[sandbox.json(&["minimize"])], &["drop"]), ["Morning#opens"]);

    let rows = search(&sandbox, &["--test", "sells"]);
    assert_eq!(lines(&rows, &["id", "kind", "because_of", "state"]), ["Noon#sells brittle Morning#opens Shop#isOpen"]);
    assert_eq!(lines(&[sandbox.json(&["minimize"])], &["drop"]), [""]);

    sandbox.write("test/Noon.java", sells("Shop.sell();"));
    sandbox.version("v", ".", &jars(&[JUNIT4]));
    assert_eq!(sandbox.json(&["run", "v.toml", "--impacted"])["impacted"]["ran"], 2);
}

#[test]
fn a_test_that_passes_and_fails_on_the_same_code_is_flagged_by_run_and_listed_as_random() {
    let test = r#"public class Coin { @org.junit.Test public void falls() {
        java.io.File mark = new java.io.File(System.getProperty("mark"));
        assert mark.mkdir() || !mark.delete();
    } }"#;
    let (sandbox, elsewhere) = (project(JUNIT4, "", &[("Coin", test)]), tempfile::tempdir().unwrap());
    let mark = format!("--jvm-arg=-Dmark={}/mark", elsewhere.path().display());
    assert!(!sandbox.suitescope(&["run", "v.toml", &mark]).exits(0).stdout.contains("same code"));
    assert!(sandbox.suitescope(&["run", "v.toml", &mark]).exits(3).stdout.contains("same code"));
    assert_eq!(lines(&search(&sandbox, &[&mark, "--jobs", "1"]), &["id", "kind", "because_of"]), ["Coin#falls random"]);
}

#[test]
fn a_steady_suite_has_no_row_and_a_wrong_name_is_wrong_usage() {
    let test = "public class Till { @org.junit.Test public void adds() {} @org.junit.Test public void opens() {} }";
    let sandbox = project(JUNIT4, "", &[("Till", test)]);
    assert!(rows_in(&sandbox.suitescope(&["flaky", "v.toml", "--rounds", "1", "--json"]).exits(0).stdout).is_empty());
    for (words, cause) in [
        (&["flaky", "v.toml", "--test", "closes"][..], "no test is named `closes`"),
        (&["replay", "adds", "Till#adds", "--version", "v.toml"], "Till#adds is named twice"),
    ] {
        assert!(sandbox.suitescope(words).exits(2).stderr.contains(cause), "{words:?}");
    }
}
