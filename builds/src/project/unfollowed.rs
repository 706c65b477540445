//! Names what our own runner will do otherwise than a module's test tasks.

use std::collections::BTreeSet;

use suitescope_notes::Note;

use super::jvm_args;

/// A module has one value for each of these, though its tasks may not.
const SHARED_SETTINGS: [&str; 9] = [
    "tag-include",
    "tag-exclude",
    "engine-include",
    "engine-exclude",
    "framework",
    "testng-suite",
    "environment",
    "workdir",
    "java",
];

/// The first task is the main one.
pub(super) fn settings(tasks: &[&Note]) -> Vec<String> {
    let running: Vec<&Note> = tasks.iter().copied().filter(|note| !note.is("skipped")).collect();
    let mut settings: BTreeSet<String> = running.iter().flat_map(|note| note.texts("unfollowed")).collect();
    if running.iter().any(|note| note.one("testng-listener").is_some()) {
        settings.insert("TestNG's listeners".into());
    }
    if let [main, others @ ..] = &running[..] {
        for other in others.iter().filter(|other| differ(main, other)) {
            let [main, other] = [main, other].map(|note| note.one("task").unwrap_or_default());
            settings.insert(format!("the settings of {other}, whose classes it runs with those of {main}"));
        }
    }
    settings.into_iter().collect()
}

fn differ(one: &Note, other: &Note) -> bool {
    SHARED_SETTINGS.iter().any(|key| !one.all(key).eq(other.all(key))) || own_arguments(one) != own_arguments(other)
}

/// Without what Gradle makes up for each task.
fn own_arguments(task: &Note) -> Vec<String> {
    jvm_args::of(task).into_iter().filter(|argument| !argument.starts_with("-Dorg.gradle.")).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(second_task: &str, expected: &[&str]) {
        let second = Note::parse(&format!("task\tslow\n{second_task}"));
        assert_eq!(settings(&[&Note::parse("task\ttest"), &second]), expected);
    }

    #[test]
    fn a_task_with_settings_of_its_own_is_named() {
        check("jvm-arg\t-Xmx4g", &["the settings of slow, whose classes it runs with those of test"]);
        check("jvm-arg\t-Dorg.gradle.internal.worker.tmpdir=slow", &[]);
        check("jvm-arg\t-Xmx4g\nskipped\ttrue", &[]);
    }
}
