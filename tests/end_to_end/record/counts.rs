//! Calls and receivers are exact, also under threads, parallel tests and mocks.

use std::path::Path;

use serde_json::json;
use suitescope_needs::needs;

use super::{CONSOLE, JUNIT_CORE, Subject};
use crate::support::{JUNIT4, JUPITER, jdk};

#[test]
fn each_test_has_its_own_figures() {
    let subject = Subject::zoo(None, &["counts"], &[JUNIT4]);
    subject.record(&[JUNIT_CORE, "zoo.CountTest"]).exits(0);
    let crowd = ["Keeper#<init>() 1201 1000", "Keeper#feed() 60000 1000", "Keeper#wash() 60000 7"];
    assert_eq!(subject.work("manyKeepers"), crowd);

    let walk = ["Keeper#<init>() 1 1", "Keeper#feed() 2 1", "Map#walk(boolean) 1 0"];
    assert_eq!(subject.work("initialiserInterrupts"), walk, "without the initialisers, and one receiver across them");
    assert_eq!(subject.sandbox.json(&["show", "initialiserInterrupts"])["lines"]["zoo/Map.java"], json!([7, 8, 9, 11]));
    assert_eq!(
        subject.sandbox.json(&["covering", "Map.java:9"])["tests"],
        json!(["zoo.CountTest#initialiserInterrupts"])
    );
    assert_eq!(subject.sandbox.json(&["covering", "Keeper#round"])["tests"], json!([]));

    for (test, calls) in [("branchesInsideAssertion", 1), ("assertsInLambda", 1), ("assertsInAnotherClass", 2)] {
        assert_eq!(subject.before_assertion(test, "zoo.Keeper#feed()"), calls, "{test}");
    }

    subject.record_with(&["--receivers", "0", "--exclude", "*.Map*"], &[JUNIT_CORE, "zoo.CountTest"]).exits(0);
    assert_eq!(subject.work("initialiserInterrupts"), ["Keeper#<init>() 1 0", "Keeper#feed() 2 0"]);
    assert!(subject.sandbox.json(&["show", "manyKeepers"])["methods"][0]["receivers"].is_null());
    assert_eq!(subject.sandbox.json(&["coverage"])["files"].as_array().unwrap().len(), 1);
}

#[test]
fn threads_and_parallel_tests_lose_no_call() {
    let subject = Subject::zoo(None, &["threads"], &[JUPITER]);
    subject.record(&[&CONSOLE[..], &["-c", "zoo.ThreadTest$Alone"]].concat()).exits(0);
    assert_eq!(subject.work("contends"), ["Keeper#<init>() 1 1", "Keeper#wash() 2000000 1"]);
    assert_eq!(subject.work("outlivesItsThreads"), ["Keeper#<init>() 500 500", "Keeper#wash() 500 500"]);
    for case in ["usesTheCommonPool[1]", "usesTheCommonPool[2]"] {
        assert_eq!(subject.work(case), ["Keeper#rounds(int) 10000 0"]);
    }

    let parallel = ["enabled=true", "mode.default=concurrent", "config.strategy=fixed", "config.fixed.parallelism=4"]
        .map(|setting| format!("--config=junit.jupiter.execution.parallel.{setting}"));
    let parallel = parallel.each_ref().map(String::as_str);
    subject.record(&[&CONSOLE[..], &["-c", "zoo.ThreadTest$Together"], &parallel].concat()).exits(0);
    for case in 1..=3 {
        let (rounds, washes) = (format!("Keeper#round() {} 0", 5000 * case), format!("Keeper#wash() {} 1", 5 * case));
        assert_eq!(
            subject.work(&format!("overlaps[{case}]")),
            ["Keeper#<init>() 1 1", &rounds, "Keeper#rounds(int) 5 0", &washes]
        );
    }
}

#[test]
fn the_tests_own_thread_counts_as_any_other() {
    let subject = Subject::zoo(None, &["home"], &[JUNIT4]);
    // With these loaded first, the zoo's methods come after all that the thread's own table has room for.
    let methods: String = (0..1000).map(|method| format!("void m{method}();\n")).collect();
    let fillers: String = (0..125).map(|class| format!("interface Filler{class} {{ {methods} }}\n")).collect();
    subject.sandbox.write("fillers/Fillers.java", fillers);
    subject.sandbox.javac(None, &["fillers"], "program", &[]);

    for fillers in ["-Dfillers=0", "-Dfillers=125"] {
        subject.record(&[fillers, JUNIT_CORE, "zoo.HomeTest"]).exits(0);
        let expect = |test: &str, rounds: u32, times: u32, rest: &[&str]| {
            let each = [format!("round() {rounds} 0"), format!("rounds(int) {times} 0"), format!("wash() {rounds} 1")];
            let each = each.map(|figures| format!("Keeper#{figures}"));
            assert_eq!(subject.work(test), [&each.each_ref().map(String::as_str), rest].concat(), "{test} {fillers}");
        };
        expect("a_here", 300_005, 2, &["Map#walk(boolean) 1 0"]);
        expect("b_elsewhere", 300_000, 1, &["Map#walk(boolean) 1 0"]);
        expect("c_both", 600_000, 2, &[]);
        assert_eq!(subject.work("d_nothing"), [""; 0]);
        expect("e_timed", 2, 1, &[]);
        expect("f_once", 1, 1, &[]);
        for method in ["zoo.Keeper#round()", "zoo.Keeper#wash()"] {
            assert_eq!(subject.before_assertion("a_here", method), 300_000, "{method} {fillers}");
        }
        for (test, lines) in [("a_here", json!([7, 8, 11])), ("b_elsewhere", json!([7, 8, 9, 11]))] {
            assert_eq!(subject.sandbox.json(&["show", test])["lines"]["zoo/Map.java"], lines, "{test} {fillers}");
        }
    }
}

/// The agent knows a receiver again by its header, whose layout depends on the JDK and on these options.
#[track_caller]
fn check_headers(home: Option<&Path>, layouts: &[&str]) {
    let subject = Subject::zoo(home, &["headers"], &[JUNIT4]);
    for layout in layouts {
        subject.record(&["-Xbatch", layout, JUNIT_CORE, "zoo.HeaderTest"]).exits(0);
        for (test, receivers) in [("shortLived", 600), ("locked", 600), ("movedBetweenVisits", 300)] {
            assert_eq!(subject.sandbox.counts(test)["zoo.Keeper#wash()"], (300_000, receivers), "{test} {layout}");
        }
    }
}

#[test]
fn receivers_are_exact_whatever_befalls_their_headers() {
    check_headers(None, &["-XX:+UseG1GC", "-XX:+UseSerialGC"]);
}

#[needs(jdk8)]
#[test]
fn receivers_are_exact_under_biased_locking() {
    check_headers(Some(&jdk(8)), &["-XX:BiasedLockingStartupDelay=0"]);
}

#[needs(jdk25)]
#[test]
fn receivers_are_exact_with_compact_headers_and_concurrent_collectors() {
    check_headers(Some(&jdk(25)), &["-XX:+UseCompactObjectHeaders", "-XX:+UseZGC"]);
}

#[test]
fn only_a_spys_real_calls_count() {
    let subject = Subject::zoo(None, &["mocks"], &[JUNIT4, "org.mockito:mockito-core:5.14.2"]);
    subject.record(&[JUNIT_CORE, "zoo.MockTest"]).exits(0);
    let counts = subject.sandbox.counts("spies");
    assert_eq!((counts.get("zoo.Keeper#feed()"), counts.get("zoo.Keeper#slip()")), (Some(&(1, 1)), None));
}
