//! Each test and each piece of shared work has the project's files that it read, and no others.

use std::path::Path;
use std::{env, fs};

use suitescope_needs::needs;
use suitescope_profile::{Profile, ProfileFile, ReadIndex, SharedKind, Target};

use super::JUNIT_CORE;
use crate::support::{Done, JUNIT4, Sandbox, jars, jdk};

const EXPECTED: [&str; 12] = [
    "archive: data/old.zip LookedFor, data/old.zip Opened",
    "channels: data/guests.txt Opened, data/rooms.txt Opened",
    "classFile: /inn/Menu.class LookedFor, /inn/Menu.class Opened",
    "lists: data Listed, library Listed",
    "looks: data LookedFor, data/none.txt LookedFor, data/nor.txt LookedFor",
    "misses: data/none.txt Opened, data/nor.txt Opened",
    "onAThread: data/guests.txt LookedFor",
    "resources: /inn/menu.txt LookedFor, /inn/menu.txt Opened, /inn/none.txt LookedFor",
    "streams: data/guests.txt Opened, data/rooms.txt Opened",
    "Initializer(\"inn.Menu\"): /inn/specials.txt LookedFor",
    "Unowned: /inn/words.properties Opened",
    "Unowned: data/settings.txt LookedFor",
];

/// The inn, with its program both as the folder `program` and as `program.jar`.
fn compiled(home: Option<&Path>) -> Sandbox {
    let sandbox = Sandbox::from("tests/fixtures/reads");
    let (program, library) =
        (sandbox.javac(home, &["main"], "program", &[]), sandbox.javac(home, &["library"], "lib", &[]));
    sandbox.javac(home, &["test"], "tests", &[vec![program, library], jars(&[JUNIT4])].concat());
    for resource in ["inn/menu.txt", "inn/words.properties"] {
        fs::copy(sandbox.path("main").join(resource), sandbox.path("program").join(resource)).unwrap();
    }
    for [archive, folder, file] in [["program.jar", "program", "."], ["data/old.zip", "data", "guests.txt"]] {
        Done::of(sandbox.command("jar").args(["cf", archive, "-C", folder, file])).exits(0);
    }
    sandbox
}

fn record(sandbox: &Sandbox, home: Option<&Path>, program: &str, options: &[&str], class: &str) -> Profile {
    let java = home.map_or("java".into(), |home| home.join("bin/java"));
    let own = ["tests", program, "lib"].map(|entry| sandbox.path(entry));
    let class_path = env::join_paths([&own[..], &jars(&[JUNIT4])].concat()).unwrap();
    let run = ["run", "--program", program, "--tests", "tests", "--", java.to_str().unwrap()];
    sandbox.suitescope(&[&run, options, &["-cp", class_path.to_str().unwrap(), JUNIT_CORE, class]].concat()).exits(0);
    load(sandbox)
}

fn load(sandbox: &Sandbox) -> Profile {
    ProfileFile::open(&sandbox.path(".suitescope/profile")).unwrap().load().unwrap()
}

/// A resource starts with `/`. What class loaders look for in the library's folder is left out.
fn described(profile: &Profile, reads: &[ReadIndex]) -> Vec<String> {
    let describe = |&index: &ReadIndex| {
        let read = &profile.reads[index as usize];
        match &read.target {
            Target::Resource(name) => Some(format!("/{name} {:?}", read.access)),
            Target::File(path) if path.starts_with("lib/") => None,
            Target::File(path) => Some(format!("{path} {:?}", read.access)),
        }
    };
    reads.iter().filter_map(describe).collect()
}

/// The tests' reads are all as expected. Shared work has more, which depends on the JDK.
#[track_caller]
fn check(home: Option<&Path>, program: &str, options: &[&str]) {
    let profile = record(&compiled(home), home, program, options, "inn.ReadsTest");
    assert!(profile.run.has_reads);
    let mut lines = Vec::new();
    for test in &profile.tests {
        let reads = described(&profile, &test.reads);
        if !reads.is_empty() {
            lines.push(format!("{}: {}", test.method.as_deref().unwrap(), reads.join(", ")));
        }
    }
    for work in &profile.shared {
        let all = described(&profile, &work.reads).into_iter().map(|read| format!("{:?}: {read}", work.kind));
        lines.extend(all.filter(|line| EXPECTED.contains(&line.as_str()) || line.contains("Menu.class")));
    }
    assert_eq!(lines, EXPECTED);
}

#[test]
fn from_folders() {
    check(None, "program", &[]);
}

#[needs(jdk8)]
#[test]
fn from_a_jar_on_jdk_8() {
    check(Some(&jdk(8)), "program.jar", &[]);
}

#[needs(jdk25)]
#[test]
fn from_a_jar_on_jdk_25() {
    check(Some(&jdk(25)), "program.jar", &["-Xcheck:jni"]);
}

/// A module path has the JVM load `ZipFile` before the agent sees classes.
#[test]
fn from_a_jar_beside_jacoco_and_a_module_path() {
    let jacoco = jars(&["org.jacoco:org.jacoco.agent:0.8.16:runtime"]).remove(0).display().to_string();
    check(None, "program.jar", &[&format!("-javaagent:{jacoco}"), "-p", &jacoco]);
}

#[test]
fn a_jar_that_is_mounted_is_read_whole() {
    let profile = record(&compiled(None), None, "program.jar", &[], "inn.ZipfsTest");
    let reads = described(&profile, &profile.tests[0].reads);
    for read in ["/ Listed", "/inn/Menu.class Opened", "/inn/menu.txt Opened"] {
        assert!(reads.contains(&read.into()), "{reads:?}");
    }
}

/// Returns the profile of a Maven project of the matrix, whose tests fail on purpose.
fn of_maven(project: &str) -> Profile {
    let sandbox = Sandbox::from(&format!("tests/fixtures/matrix/{project}"));
    sandbox.suitescope(&["run", "--", "mvn", "-B", "-q", "test"]).exits(1);
    let profile = load(&sandbox);
    assert!(profile.run.has_reads);
    profile
}

#[test]
fn mavens_and_surefires_own_files_are_no_reads() {
    for profile in ["surefire-2.22-junit4", "surefire-no-fork"].map(of_maven) {
        let files: Vec<_> = profile.reads.iter().filter(|read| matches!(read.target, Target::File(_))).collect();
        assert!(files.is_empty(), "{files:?}");
    }
}

#[test]
fn a_spring_context_is_the_work_of_each_class_that_uses_it() {
    let profile = of_maven("spring-boot");
    for class in ["tram.CapTest", "tram.FareTest"] {
        let context = profile.shared.iter().find(|work| work.kind == SharedKind::Context(class.into())).unwrap();
        assert!(context.methods.iter().any(|&(method, _)| profile.method(method).id.contains("Fare#<init>")));
        let reads = described(&profile, &context.reads);
        for read in ["/application.properties LookedFor", "/tram Listed", "/tram/Fare.class Outlined"] {
            assert!(reads.contains(&read.into()), "{reads:?}");
        }
    }
    let everywhere = described(&profile, &Vec::from_iter(0..profile.reads.len() as ReadIndex));
    assert!(!everywhere.contains(&"/tram/Fare.class Opened".into()), "{everywhere:?}");
    assert!(profile.shared.iter().all(|work| work.kind != SharedKind::Startup || work.methods.is_empty()));
}
