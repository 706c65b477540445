//! The JSON of `why`, `time`, `split` and `minimize`, and the command that reruns a failure.

use std::path::{Path, PathBuf};

use serde::Serialize;
use suitescope_explain::{ClassTime, Group, Part, Suspect, Times};
use suitescope_profile::{Profile, Test, TestRef};

use crate::read::milliseconds;
use crate::text::quoted;

/// One of these makes a folder a version.
const BUILD_FILES: [&str; 5] =
    ["pom.xml", "build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

/// What `why --json` prints.
#[derive(Serialize)]
pub struct Why<'p> {
    groups: Vec<GroupRow<'p>>,
}

#[derive(Serialize)]
struct GroupRow<'p> {
    tests: Vec<&'p TestRef>,
    nearest_passing: Option<&'p TestRef>,
    suspects: Vec<SuspectRow<'p>>,
    changed_test_methods: Option<&'p [String]>,
    rerun: Option<String>,
}

#[derive(Serialize)]
struct SuspectRow<'p> {
    method: &'p str,
    file: &'p str,
    line: Option<u32>,
    score: f64,
    changed: Option<bool>,
    line_changed: Option<bool>,
    in_stack_trace: bool,
    failing: usize,
    passing: u32,
}

impl<'p> Why<'p> {
    pub fn of(profile: &Profile, groups: &'p [Group]) -> Self {
        let suspect = |it: &'p Suspect| SuspectRow {
            method: &it.method.id,
            file: &it.file.path,
            line: it.line,
            score: it.score,
            changed: it.changed,
            line_changed: it.changed.and(Some(it.is_edited)),
            in_stack_trace: it.is_in_stack_trace,
            failing: it.failing,
            passing: it.passing,
        };
        let row = |group: &'p Group| GroupRow {
            tests: group.tests.iter().map(|test| &*test.id).collect(),
            nearest_passing: group.nearest_passing.map(|test| &*test.id),
            suspects: group.suspects.iter().map(suspect).collect(),
            changed_test_methods: group.since.as_ref().map(|since| &since.test_methods[..]),
            rerun: rerun_command(profile, group.example),
        };
        Self { groups: groups.iter().map(row).collect() }
    }
}

/// A whole command that runs the test alone, from the folder that we are in. `None` if the project is not known, or if
/// the test has no method by which to pick it.
pub fn rerun_command(profile: &Profile, test: &Test) -> Option<String> {
    test.method.as_ref()?;
    let origin = profile.run.origin.clone().unwrap_or_default();
    let is_project = |folder: &PathBuf| BUILD_FILES.iter().any(|file| folder.join(file).is_file());
    let project = match &profile.run.origin {
        Some(origin) => origin.path.clone(),
        None => Some(profile.run.build.root()).filter(is_project)?,
    };
    let here = std::env::current_dir().unwrap_or_default();
    let project = project.strip_prefix(here).unwrap_or(&project);

    let mut command = format!("suitescope replay {}", quoted(test.method_id()));
    let mut add = |flag: &str, value: &str| command += &format!(" --{flag} {}", quoted(value));
    let paths = [
        ("version", Some(project).filter(|path| *path != Path::new(""))),
        ("build-tool", origin.build_tool.as_deref()),
        ("java-home", origin.java_home.as_deref()),
    ];
    for (flag, path) in paths {
        path.inspect(|path| add(flag, &path.to_string_lossy()));
    }
    origin.build_args.iter().for_each(|argument| add("build-arg", argument));
    origin.jvm_args.iter().for_each(|argument| add("jvm-arg", argument));
    Some(command)
}

/// What `time --json` prints.
#[derive(Serialize)]
pub struct Time<'p> {
    total_ms: f64,
    classes: Vec<ClassRow<'p>>,
    tests: Vec<TestRow<'p>>,
}

#[derive(Serialize)]
struct ClassRow<'p> {
    class: &'p str,
    tests_ms: f64,
    fixtures_ms: f64,
    shared_ms: f64,
}

#[derive(Serialize)]
struct TestRow<'p> {
    id: &'p TestRef,
    duration_ms: f64,
    own_ms: f64,
    asserts: Option<bool>,
}

impl<'p> Time<'p> {
    /// Each list is cut to `limit`. The total is of everything.
    pub fn of(times: &'p Times, limit: usize) -> Self {
        let class = |it: &'p ClassTime| ClassRow {
            class: &it.name,
            tests_ms: milliseconds(it.tests_ns),
            fixtures_ms: milliseconds(it.fixtures_ns),
            shared_ms: milliseconds(it.shared_ns),
        };
        let test = |&it: &&'p Test| TestRow {
            id: &it.id,
            duration_ms: milliseconds(it.duration_ns),
            own_ms: milliseconds(it.own_ns()),
            asserts: it.timing.and_then(|timing| timing.asserts),
        };
        Self {
            total_ms: milliseconds(times.total_ns),
            classes: times.classes.iter().take(limit).map(class).collect(),
            tests: times.tests.iter().take(limit).map(test).collect(),
        }
    }
}

/// What `split --json` prints.
#[derive(Serialize)]
pub struct Split<'p> {
    parts: Vec<PartRow<'p>>,
}

#[derive(Serialize)]
struct PartRow<'p> {
    classes: Vec<&'p str>,
    duration_ms: f64,
    takes_the_rest: bool,
}

impl<'p> Split<'p> {
    pub fn of(parts: &'p [Part]) -> Self {
        let row = |part: &'p Part| PartRow {
            classes: part.classes.iter().copied().collect(),
            duration_ms: milliseconds(part.duration_ns),
            takes_the_rest: part.takes_the_rest,
        };
        Self { parts: parts.iter().map(row).collect() }
    }
}

/// What `minimize --json` prints.
#[derive(Serialize)]
pub struct Minimized<'p> {
    pub keep: Vec<&'p TestRef>,
    pub drop: &'p [&'p TestRef],
    /// What the kept tests take, and what all do.
    pub keep_ms: f64,
    pub total_ms: f64,
}

#[cfg(test)]
mod tests {
    use suitescope_profile::Origin;

    use super::*;

    #[test]
    fn a_rerun_names_the_project_and_repeats_its_options_as_words_of_a_shell() {
        let mut profile = Profile::default();
        let test = Test { id: "a.B#c(int)[2]".into(), method: Some("c".into()), ..Test::default() };
        assert_eq!(rerun_command(&profile, &test), None);
        profile.run.origin =
            Some(Origin { path: "/my app".into(), jvm_args: vec!["-Da=$b".into()], ..Origin::default() });
        let command = "suitescope replay 'a.B#c(int)' --version '/my app' --jvm-arg '-Da=$b'";
        assert_eq!(rerun_command(&profile, &test).unwrap(), command);
    }
}
