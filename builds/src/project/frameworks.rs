//! Works out which test frameworks a task runs. A class of any other is compiled, and never run.

use std::path::Path;

use suitescope_notes::Note;
use suitescope_profile::{JUNIT_ENGINE as JUNIT, SurefireVersion, TESTNG_ENGINE as TESTNG};

/// Ids of the JUnit Platform's engines, which also stand for JUnit 4 and TestNG by themselves.
#[derive(Debug, Default, PartialEq, Eq)]
pub(super) struct Engines {
    /// Empty for all.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
}

enum Framework {
    JUnit,
    TestNg,
    Platform,
}

pub(super) fn engines(task: &Note) -> Engines {
    let mut engines = Engines { include: task.texts("engine-include"), exclude: task.texts("engine-exclude") };
    match framework(task) {
        Some(Framework::JUnit) => engines = Engines { include: vec![JUNIT.into()], exclude: Vec::new() },
        Some(Framework::TestNg) => engines = Engines { include: vec![TESTNG.into()], exclude: Vec::new() },
        Some(Framework::Platform) => {
            if !has_library(task, "junit-vintage-engine") && !has_library(task, "junit-platform-console-standalone") {
                engines.exclude.push(JUNIT.into());
            }
            if !has_library(task, "testng-engine") {
                engines.exclude.push(TESTNG.into());
            }
        }
        None => {}
    }
    engines
}

/// `None` where that cannot be told, so that every framework's tests run.
fn framework(task: &Note) -> Option<Framework> {
    match task.one("framework") {
        Some("junit") => Some(Framework::JUnit),
        Some("testng") => Some(Framework::TestNg),
        Some(_) => Some(Framework::Platform),
        None => surefire_provider(task),
    }
}

/// From 2.22 Surefire picks one provider by the class path, unless the plugin has libraries or properties of its own.
/// From 3.6 it adds an engine for each framework that it finds.
fn surefire_provider(task: &Note) -> Option<Framework> {
    let version = SurefireVersion::parse(task.one("version")?);
    let is_customised =
        task.one("plugin-library").is_some() || task.all("unfollowed").any(|it| it == "properties/junit");
    if !version.is_at_least("2.22") || version.is_at_least("3.6.0-M1") || is_customised {
        return None;
    }
    if has_library(task, "junit-platform-engine") {
        Some(Framework::Platform)
    } else if has_library(task, "junit-platform-commons") {
        // With Jupiter's API and no engine, what runs differs from release to release.
        None
    } else if has_library(task, "testng") {
        Some(Framework::TestNg)
    } else {
        None
    }
}

/// By the jar's name: the artifact's, a dash and a version.
fn has_library(task: &Note, artifact: &str) -> bool {
    let is_artifact = |path: &str| {
        let name = Path::new(path).file_name()?.to_str()?;
        Some(name.strip_prefix(artifact)?.strip_prefix('-')?.starts_with(|c: char| c.is_ascii_digit()))
    };
    task.all("library").chain(task.all("test-library")).any(|path| is_artifact(path) == Some(true))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(task: &str, jars: &[&str], include: &[&str], exclude: &[&str]) {
        let libraries: String = jars.iter().map(|jar| format!("\ntest-library\t/r/{jar}-1.0.jar")).collect();
        let found = engines(&Note::parse(&format!("{task}{libraries}")));
        assert_eq!((found.include.join(" "), found.exclude.join(" ")), (include.join(" "), exclude.join(" ")));
    }

    #[test]
    fn gradle_runs_the_framework_that_the_task_names() {
        check("framework\tjunit", &["junit", "junit-jupiter-engine"], &[JUNIT], &[]);
        check("framework\tplatform\nengine-exclude\tjqwik", &["junit-vintage-engine"], &[], &["jqwik", TESTNG]);
    }

    #[test]
    fn without_vintage_the_platform_runs_no_junit_4() {
        check("version\t3.5.4", &["junit", "junit-platform-engine"], &[], &[JUNIT, TESTNG]);
    }

    #[test]
    fn surefire_prefers_testng_to_junit_4() {
        check("version\t3.5.4", &["junit", "testng"], &[TESTNG], &[]);
    }

    #[test]
    fn everything_runs_where_the_provider_is_unknown() {
        check("version\t3.6.0", &["junit", "junit-platform-engine"], &[], &[]);
        check("version\t3.5.4\nplugin-library\tsurefire-junit47", &["junit", "testng"], &[], &[]);
    }
}
