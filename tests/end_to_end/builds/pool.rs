//! The pool of JVMs, as the commands use it: warm JVMs, a given order, and verdicts as they come.

use std::fs;
use std::sync::Mutex;
use std::time::Duration;

use suitescope_builds::{Builder, Options, Version};
use suitescope_profile::Selected;
use suitescope_runner::{Batch, Event, Limits, Order, Pool, Setup};

use crate::support::{JUNIT4, JUPITER, Sandbox, jars};

/// How a framework writes a class of tests.
struct Dialect {
    library: &'static str,
    extends: &'static str,
    mark: &'static str,
}

/// Each batch is its tests, and the verdicts that come back. The pool keeps its JVM from one to the next.
const BATCHES: [(&str, &str); 4] = [
    (
        "B#testC B#testA B#testB A#testB A#testA",
        "B#testC Passed, B#testA Passed, B#testB Passed, A#testB Passed, A#testA Passed",
    ),
    (
        "A#testIsWarm A#testFails B#testB A#testC",
        "A#testIsWarm Passed, A#testFails Failed java.lang.IllegalStateException, B#testB Passed, A#testC Passed",
    ),
    (
        "A#testB A#testExits A#testIsCold A#testA",
        "A#testB Passed, A#testExits Failed, A#testIsCold Passed, A#testA Passed",
    ),
    ("B#testHangs B#testIsCold", "B#testHangs Failed, B#testIsCold Passed"),
];

fn check(Dialect { library, extends, mark }: Dialect) {
    let sandbox = Sandbox::new();
    sandbox.write("main/State.java", "public class State { public static int runs; }");
    let bodies = [
        ("A", ""),
        ("B", ""),
        ("C", ""),
        ("IsWarm", "if (State.runs < 5) throw new Error();"),
        ("IsCold", "if (State.runs > 1) throw new Error();"),
        ("Fails", "throw new IllegalStateException();"),
        ("Exits", "System.exit(1);"),
        ("Hangs", "Thread.sleep(600000);"),
    ];
    let methods = bodies
        .map(|(name, body)| format!("{mark} public void test{name}() throws Exception {{ State.runs++; {body} }}"));
    for class in ["A", "B"] {
        sandbox
            .write(&format!("test/{class}.java"), format!("public class {class} {extends} {{ {} }}", methods.concat()));
    }
    let file = sandbox.path(sandbox.version("pool", ".", &jars(&[library])));
    let builder = Builder::new(sandbox.path("builds"), Options::default());
    let build = builder.build(&Version::parse(file.to_str().unwrap()).unwrap(), &|_| {}).unwrap();
    let (module, log) = (&build.modules[0], builder.runner_log().unwrap());
    let class_path = module.class_path();
    let pool =
        Pool::new(&builder, Setup { module, class_path: &class_path, jvm_options: Vec::new(), log: &log }).unwrap();

    let mut limits = Limits::all(Duration::from_secs(60));
    limits.by_test.insert("B#testHangs".into(), Duration::from_millis(300));
    for (tests, expected) in BATCHES {
        let tests: Vec<_> =
            tests.split(' ').filter_map(|id| id.split_once('#')).map(|(c, m)| Selected::method(c, m)).collect();
        let verdicts = Mutex::new(Vec::new());
        let on_event = |event| {
            if let Event::Verdict(it) = event {
                let thrown = it.thrown.map(|class| format!(" {class}")).unwrap_or_default();
                verdicts.lock().unwrap().push(format!(
                    "{}#{} {:?}{thrown}",
                    it.class,
                    it.method.unwrap_or_default(),
                    it.status
                ));
            }
        };
        pool.run(Batch { tests: &tests, order: Order::Given, is_isolated: false, limits: &limits }, &on_event).unwrap();
        assert_eq!(verdicts.into_inner().unwrap().join(", "), expected, "{}", fs::read_to_string(log.path()).unwrap());
    }
    assert_eq!(pool.testing_jvms(), 3);
    pool.close();
}

#[test]
fn junit3() {
    check(Dialect { library: "junit:junit:3.8.2", extends: "extends junit.framework.TestCase", mark: "" });
}

#[test]
fn junit4() {
    check(Dialect { library: JUNIT4, extends: "", mark: "@org.junit.Test" });
}

#[test]
fn jupiter() {
    check(Dialect { library: JUPITER, extends: "", mark: "@org.junit.jupiter.api.Test" });
}

#[test]
fn testng() {
    check(Dialect { library: "org.testng:testng:7.11.0", extends: "", mark: "@org.testng.annotations.Test" });
}
