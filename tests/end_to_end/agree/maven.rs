//! Runs that differ from Maven's own reports, and ways to start Maven.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use super::texts;
use crate::support::{Done, Sandbox};

/// A project with one passing JUnit 4 test, and this configuration of Surefire.
fn project(configuration: &str) -> Sandbox {
    let sandbox = Sandbox::from("tests/fixtures/agree");
    let pom = fs::read_to_string(sandbox.path("pom.xml")).unwrap();
    sandbox.write("pom.xml", pom.replace("<!-- Each test adds its own. -->", configuration));
    sandbox
}

fn suitescope(sandbox: &Sandbox, args: &[&str]) -> Done {
    let mut command = sandbox.command(env!("CARGO_BIN_EXE_suitescope"));
    Done::of(command.env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC").args(args).arg("--json"))
}

#[test]
fn a_failure_that_only_surefire_saw_is_a_finding_and_only_an_unmeant_omission_is_named() {
    let sandbox = project("<excludes><exclude>**/Slow*</exclude></excludes>");
    let junit4 = |name: &str| format!("public class {name} {{ @org.junit.Test public void rings() {{}} }}");
    sandbox.write("src/test/java/SlowTest.java", junit4("SlowTest"));
    sandbox.write("src/test/java/Misnamed.java", junit4("Misnamed"));
    let done = suitescope(&sandbox, &["run", "--build-arg=-Dbell.whispers=true"]).exits(3);
    let expected = "Maven reports WhisperedTest#cracks as failed (java.lang.AssertionError), which was not recorded";
    assert_eq!(texts(&done, "incomplete"), [expected]);
    assert_eq!(texts(&done, "not_run"), ["Misnamed"]);
}

#[test]
fn mvnd_gets_the_agent_through_surefire_and_the_users_extension_is_kept() {
    let sandbox = project("");
    sandbox.write(".mvn/maven.config", "-Dmaven.ext.class.path=own.jar");
    sandbox.write("bin/mvnd", "#!/bin/sh\necho \"[$JAVA_TOOL_OPTIONS] $*\" > started\nexec mvn \"$@\"\n");
    fs::set_permissions(sandbox.path("bin/mvnd"), fs::Permissions::from_mode(0o755)).unwrap();
    let done = suitescope(&sandbox, &["run", "--build-tool", "bin/mvnd"]).exits(0);
    assert!(texts(&done, "incomplete").is_empty());
    assert_eq!(sandbox.outcomes(), ["BellTest#rings pass"]);
    let started = fs::read_to_string(sandbox.path("started")).unwrap();
    assert!(started.starts_with("[]") && started.trim_end().ends_with("maven.jar:own.jar"), "{started}");
}

#[test]
fn our_runner_reads_categories_as_surefire_does_and_names_what_it_does_not_follow() {
    let sandbox = project("<groups>Loud AND NOT Slow</groups><runOrder>reversealphabetical</runOrder>");
    let test = "package tower; import org.junit.experimental.categories.Category;
        public class ChimeTest {
            public interface Loud {} public interface Slow {}
            @org.junit.Test @Category(Loud.class) public void loud() {}
            @org.junit.Test @Category({Loud.class, Slow.class}) public void loudAndSlow() {}
            @org.junit.Test public void plain() {}
        }";
    sandbox.write("src/test/java/tower/ChimeTest.java", test);
    let done = suitescope(&sandbox, &["evolve", ".", "."]).exits(0);
    let pair = &serde_json::from_str::<serde_json::Value>(&done.stdout).unwrap()["pairs"][0];
    let ids: Vec<_> = pair["tests"].as_array().unwrap().iter().map(|row| &row["id"]).collect();
    assert_eq!(ids, ["tower.ChimeTest#loud"]);
    assert!(pair["notices"].to_string().contains("does not follow runOrder"), "{}", pair["notices"]);
}
