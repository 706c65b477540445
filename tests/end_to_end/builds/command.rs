//! `run -- COMMAND`.

use std::env;

use super::{fails_with, run, signal_while_waiting, suitescope, waiting_version};
use crate::support::{Done, JUNIT4, Sandbox, jars};

fn junit(sandbox: &Sandbox, folder: &str, class: &str) -> Vec<String> {
    let (program, tests) = (format!("{folder}/program"), format!("{folder}/tests"));
    let path = env::join_paths([vec![sandbox.path(&program), sandbox.path(&tests)], jars(&[JUNIT4])].concat()).unwrap();
    let java = ["java", "-cp", path.to_str().unwrap(), "org.junit.runner.JUnitCore", class];
    [&["run", "--program", &program, "--tests", &tests, "--"], &java[..]]
        .concat()
        .into_iter()
        .map(String::from)
        .collect()
}

#[test]
fn a_command_keeps_its_options_and_status_and_a_run_without_tests_keeps_the_profile() {
    let sandbox = Sandbox::new();
    sandbox.write("a b, 'c'/main/Lamp.java", "public class Lamp { static int watts() { return 40; } }");
    let test = r#"public class LampTest {
        @org.junit.Test public void seesTheOption() { org.junit.Assert.assertEquals("on", System.getProperty("lamp")); }
        @org.junit.Test public void fails() { org.junit.Assert.assertEquals(60, Lamp.watts()); } }"#;
    sandbox.write("a b, 'c'/test/LampTest.java", test);
    sandbox.version("lamp", "a b, 'c'", &jars(&[JUNIT4]));

    let mut command = suitescope(&sandbox, "", &["--json"]);
    command.env("JAVA_TOOL_OPTIONS", "-Dlamp=on").env("XDG_CACHE_HOME", sandbox.path("a \"cache\""));
    let done = Done::of(command.args(junit(&sandbox, "a b, 'c'", "LampTest"))).exits(1);
    assert_eq!(serde_json::from_str::<serde_json::Value>(&done.stdout).unwrap()["tests"], 2);
    assert!(done.stderr.contains("JUnit version"), "{}", done.stderr);
    assert_eq!(sandbox.counts("fails")["Lamp#watts()"], (1, 0));

    fails_with(run(&sandbox, &["--", "true"]), 1, &["no test was recorded", "hint:"]);
    fails_with(run(&sandbox, &["--", "sh", "-c", "exit 7"]), 7, &["no test was recorded"]);
    run(&sandbox, &["--", "sh", "-c", "kill -KILL $$"]).exits(137);
    let without_java = Done::of(suitescope(&sandbox, "", &["run", "--", "java"]).env("PATH", sandbox.path("")));
    fails_with(without_java, 1, &["cannot start `java`", "PATH"]);
    assert_eq!(sandbox.outcomes(), ["LampTest#fails fail-ae", "LampTest#seesTheOption pass"]);
}

#[test]
fn a_signal_reaches_the_command_and_what_it_recorded_is_saved() {
    let sandbox = waiting_version();
    let mut command = suitescope(&sandbox, "", &[]);
    command.args(junit(&sandbox, "waiting", "kiln.WaitingTest"));
    assert_eq!(signal_while_waiting(&sandbox, &mut command, "TERM"), Some(143));
    assert_eq!(sandbox.outcomes(), ["kiln.WaitingTest#waits unfinished"]);
}

#[test]
fn options_of_the_other_form_are_wrong_usage() {
    let sandbox = Sandbox::new();
    fails_with(run(&sandbox, &["--jvm-arg", "-Xmx1g", "--", "true"]), 2, &["do not apply to a COMMAND"]);
    fails_with(run(&sandbox, &["--program", "classes"]), 2, &["go with `-- COMMAND`"]);
    fails_with(run(&sandbox, &["v1", "--", "true"]), 2, &["cannot be used with"]);
}
