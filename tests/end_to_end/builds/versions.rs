//! `.toml` files, revisions and releases, and what is said when one is wrong.

use std::fs;

use super::{fails_with, run, suitescope};
use crate::support::{Done, JUNIT4, Sandbox, jars};

#[test]
fn a_fault_in_a_toml_file_is_named_with_its_line() {
    let sandbox = Sandbox::new();
    sandbox.write("out/README", "not a jar");
    for (text, words) in [
        ("program = ['out']\ntests = ['out']\nclass-path = []", ["v.toml:3", "unknown field `class-path`"]),
        (
            "program = ['out']\r\ntests = [\r\n'out',\r\n'lib/*.jar']",
            ["v.toml:4", "`lib/*.jar` in `tests` matches nothing"],
        ),
        ("\u{feff}program = ['out/README']\ntests = []", ["v.toml:1", "neither a folder nor a jar"]),
        ("program = ['out']", ["v.toml:1", "missing field `tests`"]),
        (
            "program = []\ntests = []\nbuild = ['sh', '-c', 'echo out of ink; exit 4']",
            ["| out of ink", "whole log is in"],
        ),
        ("program = []\ntests = []\njava-home = 'out'", ["is not a JDK", "--java-home"]),
    ] {
        sandbox.write("v.toml", text);
        fails_with(run(&sandbox, &["v.toml"]), 1, &words);
    }
}

#[test]
fn what_is_no_version_is_named() {
    let sandbox = Sandbox::new();
    fails_with(run(&sandbox, &[]), 1, &["has no pom.xml", "-- COMMAND"]);
    fails_with(run(&sandbox, &["v9"]), 1, &["`v9`", "no git repository"]);
    fails_with(run(&sandbox, &["mvn:junit"]), 1, &["mvn:GROUP:ARTIFACT:VERSION"]);
    fails_with(run(&sandbox, &["gone.toml"]), 1, &["gone.toml"]);
    fails_with(run(&sandbox, &["--java-home", "nowhere"]), 1, &["nowhere is not a JDK"]);
    fails_with(run(&sandbox, &["--java-home", "v2=/"]), 2, &["`v2`"]);
}

#[test]
fn a_revision_is_built_once_outside_the_work_tree() {
    let sandbox = Sandbox::new();
    let git = |args: &str| {
        let mut git = sandbox.command("git");
        git.args(["-C", "repo", "-c", "user.name=Test", "-c", "user.email=test@example.org"]).args(args.split(' '));
        Done::of(git.env("GIT_CONFIG_GLOBAL", "/dev/null")).exits(0).stdout
    };
    let junit = jars(&[JUNIT4]);
    let class_path = std::env::join_paths(&junit).unwrap();
    let script = format!(
        "git rev-parse --verify -q trunk && git describe --tags >> {:?}; javac -d program Bell.java && javac -cp program:{} -d tests BellTest.java",
        sandbox.path("builds"),
        class_path.display()
    );
    let paths = format!("program = ['program']\ntests = ['tests']\nclasspath = {junit:?}");
    sandbox.write("repo/suitescope.toml", format!("{paths}\nbuild = ['sh', '-c', {script:?}]"));
    sandbox.write("repo/Bell.java", "class Bell { static int rings() { return 2; } }");
    let test = "public class BellTest { @org.junit.Test public void rings() { assert Bell.rings() == 2; } }";
    sandbox.write("repo/BellTest.java", test);
    for step in ["init -q -b trunk", "add .", "commit -qm first", "tag v1"] {
        git(step);
    }
    sandbox.write("repo/Bell.java", "class Bell { static int rings() { return 3; } }");
    sandbox.write("repo/v1/in the way", "");
    let (status, index) = (git("status --porcelain"), fs::read(sandbox.path("repo/.git/index")).unwrap());

    let in_repo = |args: &[&str]| Done::of(&mut suitescope(&sandbox, "repo", args));
    fails_with(in_repo(&["run", "v1"]), 1, &["has no pom.xml"]);
    fails_with(in_repo(&["run", "v2"]), 1, &["`v2`", "no such revision"]);
    in_repo(&["run", "git:v1"]).exits(0);
    in_repo(&["run", "HEAD"]).exits(0);
    assert_eq!(fs::read_to_string(sandbox.path("builds")).unwrap(), "v1\n");
    assert_eq!(fs::read(sandbox.path("repo/.git/index")).unwrap(), index);
    assert_eq!(git("status --porcelain"), status);

    let copies = |folder: &str| {
        let files = walkdir::WalkDir::new(sandbox.path(folder)).into_iter().flatten();
        files.filter(|file| file.file_name() == "Bell.java").count()
    };
    assert_eq!((copies("repo"), copies("cache")), (1, 1));
    in_repo(&["clean"]).exits(0);
    assert_eq!(copies("cache"), 0);
}

#[test]
fn a_release_comes_with_its_test_libraries_unless_it_has_no_tests_jar() {
    let sandbox = Sandbox::new();
    run(&sandbox, &["mvn:commons-cli:commons-cli:1.4", "--test-include", "*.UtilTest"]).exits(0);
    let expected = ["testStripLeadingAndTrailingQuotes", "testStripLeadingHyphens"];
    assert_eq!(sandbox.outcomes(), expected.map(|test| format!("org.apache.commons.cli.UtilTest#{test} pass")));
    fails_with(run(&sandbox, &["mvn:junit:junit:4.13.2"]), 1, &["junit:junit:4.13.2 publishes no tests jar"]);
}
