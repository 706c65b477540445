//! The sample project records through the plugins, from a repository in a folder, and `install.sh` fetches from there.

use std::fs;
use std::process::Command;

use suitescope_needs::needs;

use crate::support::{Done, Sandbox};

const SCRIPTS: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/scripts");
const VERSION: &str = env!("CARGO_PKG_VERSION");
const QUICK_JVM: &str = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";
const BOTH_PASS: [&str; 2] = ["sample.PriceIT#multiplies pass", "sample.PriceTest#prints pass"];

/// They share one repository, which takes longer to make than any of them.
#[needs(gradle)]
#[test]
fn a_team_serves_the_binary_and_both_plugins() {
    let team = Sandbox::new();
    let mut pack = team.command(format!("{SCRIPTS}/pack-release.sh"));
    Done::of(pack.arg("dist").env("SUITESCOPE_BIN", env!("CARGO_BIN_EXE_suitescope"))).exits(0);
    let mut make = team.command(format!("{SCRIPTS}/make-repository.sh"));
    Done::of(make.args(["dist", "repository"]).env("JAVA_TOOL_OPTIONS", QUICK_JVM)).exits(0);
    let repository = team.path("repository").display().to_string();

    only_a_binary_with_the_right_hash_is_installed(&team, &repository);
    maven_records(&repository);
    gradle_records(&repository);
}

fn only_a_binary_with_the_right_hash_is_installed(team: &Sandbox, repository: &str) {
    let install = |hashes: &str| {
        let url = format!("file://{repository}");
        Done::of(team.command(format!("{SCRIPTS}/install.sh")).args([&url, VERSION, hashes, "bin"]))
    };
    assert!(install(&"0".repeat(64)).exits(1).stderr.contains("not one of those given"));
    assert!(!team.path("bin").exists());
    install(&fs::read_to_string(format!("{repository}/dev/suitescope/suitescope/{VERSION}/SHA256SUMS")).unwrap())
        .exits(0);
    assert!(Done::of(Command::new(team.path("bin/suitescope")).arg("--version")).exits(0).stdout.contains(VERSION));
}

fn maven_records(repository: &str) {
    let project = Sandbox::from("plugins/sample");
    // The user's local repository would keep the first binary of this version for good.
    let options =
        [format!("-Drepository={repository}"), format!("-Dmaven.repo.local={}", project.path("local").display())];
    let maven = || {
        let mut command = project.command("mvn");
        command.args(["--batch-mode", "--no-transfer-progress"]).args(&options).env("MAVEN_OPTS", QUICK_JVM);
        command
    };
    let verified = Done::of(maven().args(["verify", "suitescope:exec", "-Dsuitescope.args=show 'PriceIT#multiplies'"]));
    assert!(verified.exits(0).stdout.contains("Price#times(int)"));
    assert_eq!(project.outcomes(), BOTH_PASS);

    // A results folder that cannot be made costs the recording, and no test.
    let unrecorded = Done::of(maven().arg("test").env("SUITESCOPE_DIR", "pom.xml/results")).exits(0).stdout;
    assert!(unrecorded.contains("suitescope will not record these tests") && unrecorded.contains("Tests run: 1,"));
    assert_eq!(project.outcomes(), BOTH_PASS);

    // Under `run`, the plugin stands back.
    let wrapped = [&["run", "--", "mvn", "--batch-mode", "test"], &options.each_ref().map(String::as_str)[..]].concat();
    project.suitescope(&wrapped).exits(0);
    assert_eq!(project.outcomes(), BOTH_PASS[1..]);
}

fn gradle_records(repository: &str) {
    let project = Sandbox::from("plugins/sample");
    let mut gradle = project.command("gradle");
    gradle.args(["--no-daemon", "--configuration-cache", &format!("-Prepository={repository}")]);
    gradle.args(["test", "suitescope", "--args=show 'PriceIT#multiplies'"]).env("JAVA_TOOL_OPTIONS", QUICK_JVM);
    assert!(Done::of(&mut gradle).exits(0).stdout.contains("Price#times(int)"));
    assert_eq!(project.outcomes(), BOTH_PASS);
}
