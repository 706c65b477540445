//! Tells a task what to leave out, in its tool's own terms.

use std::fmt::{self, Write};
use std::fs;
use std::path::{Path, PathBuf};

use suitescope_profile::SurefireVersion;

use super::patterns::Patterns;
use super::report::Task;
use super::share::Share;
use super::test_classes::Methods;
use super::testng;
use crate::error::{At, Result};

/// Surefire's default exclude, which it drops as soon as it has another.
const NESTED_CLASSES: &str = "**/*$*";
/// From this release `-Dtest` takes `!` and regular expressions.
const NEGATES: &str = "2.19";
/// From this release `-Dtest` knows a method with all its cases.
const FILTERS_METHODS: &str = "2.22";
/// From this release `excludesFile` may name methods.
const FILTERS_METHODS_BY_FILE: &str = "3.0.0-M6";

/// Lines of a key, a tab and a value, which `Narrowing.java` and `init.gradle` read. With none, everything runs.
#[derive(Default)]
pub(super) struct Answer(String);

impl Answer {
    /// The files that it names are written to `scratch`.
    pub fn of(task: &Task, share: &Share, scratch: &Path) -> Result<Self> {
        let mut answer = Self::default();
        if share.started.is_empty() {
            answer.add("skip", true);
        } else if task.is_gradle() {
            answer.for_gradle(task, share);
        } else {
            answer.for_surefire(task, share, scratch)?;
        }
        Ok(answer)
    }

    pub fn into_text(self) -> String {
        self.0
    }

    fn add(&mut self, key: &str, value: impl fmt::Display) {
        let _ = writeln!(self.0, "{key}\t{value}");
    }

    fn for_gradle(&mut self, task: &Task, share: &Share) {
        let has_suite_files = task.note.one("testng-suite").is_some();
        for class in &share.left_classes {
            if !has_suite_files {
                self.add("exclude-file", format!("{}.class", class.replace('.', "/")));
            } else if gradle_can_spell(class, "") {
                // A suite file names its classes itself, and only the filter on names reaches into it.
                self.add("exclude-name", format!("{class}.*"));
            }
        }
        for Methods { class, names } in &share.left_methods {
            for name in names.iter().filter(|name| gradle_can_spell(class, name)) {
                self.add("exclude-name", format!("{class}.{name}"));
            }
        }
    }

    fn for_surefire(&mut self, task: &Task, share: &Share, scratch: &Path) -> Result<()> {
        let version = SurefireVersion::parse(task.note.one("version").unwrap_or_default());
        let suite_files = task.note.paths("testng-suite");
        if let Some(only) = task.note.one("only") {
            self.within_only(only, share, version.is_at_least(NEGATES));
        } else if !suite_files.is_empty() {
            return self.within_suite_files(&suite_files, share, scratch);
        } else if version.is_at_least(FILTERS_METHODS_BY_FILE) {
            self.by_excludes(task, share, &share.left_methods)?;
        } else if version.is_at_least(FILTERS_METHODS) && can_name_methods(task, share)? {
            let excludes: String = share.left_methods.iter().map(|it| format!(",!{}", methods_regex(it))).collect();
            self.add("only", classes_regex(&share.started) + &excludes);
        } else {
            self.by_excludes(task, share, &[])?;
        }
        if share.is_ordered && share.started.len() > 1 {
            for class in &share.started {
                self.add("order", class);
            }
        }
        Ok(())
    }

    fn by_excludes(&mut self, task: &Task, share: &Share, methods: &[Methods]) -> Result<()> {
        if !share.left_classes.is_empty() {
            self.add("exclude", classes_regex(&share.left_classes));
        }
        for methods in methods {
            self.add("exclude-methods", methods_regex(methods));
        }
        if !self.0.is_empty() && Patterns::of(&task.note)?.skips_nested_classes {
            self.add("exclude", NESTED_CLASSES);
        }
        Ok(())
    }

    /// For a build that has a `-Dtest` of its own, beside which Surefire reads no excludes.
    fn within_only(&mut self, only: &str, share: &Share, can_negate: bool) {
        if can_negate && !share.left_classes.is_empty() {
            self.add("only", format!("{},!{}", only.replace(['\r', '\n'], " "), classes_regex(&share.left_classes)));
        } else if share.is_filtered {
            self.only_started(share);
        }
    }

    fn within_suite_files(&mut self, files: &[PathBuf], share: &Share, scratch: &Path) -> Result<()> {
        if share.left_classes.is_empty() {
            return Ok(());
        }
        let narrowed = |file| testng::without(&fs::read_to_string(file).ok()?, &share.left_classes);
        match files.iter().map(narrowed).collect::<Option<Vec<String>>>() {
            Some(texts) => {
                for text in texts {
                    let copy = scratch.join(format!("testng-{}.xml", crate::key::short(&text)));
                    fs::write(&copy, text).at(&copy)?;
                    self.add("testng-suite", copy.display());
                }
            }
            // The user's globs must hold, though that costs the suite's settings.
            None if share.is_filtered => self.only_started(share),
            None => {}
        }
        Ok(())
    }

    /// In the one form that every release reads.
    fn only_started(&mut self, share: &Share) {
        self.add("only", share.started.join(",").replace('.', "/"));
    }
}

/// Whether `-Dtest` can do it. That drops every test whose class it does not name, such as a nested one, and takes the
/// place of the build's own patterns.
fn can_name_methods(task: &Task, share: &Share) -> Result<bool> {
    Ok(share.is_flat && !share.left_methods.is_empty() && !Patterns::of(&task.note)?.picks_methods())
}

/// Gradle has no escape for `*`, and takes a pattern that starts with a capital for a class in any package.
fn gradle_can_spell(class: &str, method: &str) -> bool {
    !class.starts_with(char::is_uppercase) && !method.contains(|c: char| c == '*' || c.is_control())
}

/// Surefire's other patterns also match a class of the same name in a longer package.
fn classes_regex(classes: &[&str]) -> String {
    let files: Vec<String> = classes.iter().map(|class| escape(&class.replace('.', "/"))).collect();
    format!(r"%regex[({})\.class]", files.join("|"))
}

/// The brackets are for the cases of JUnit 4, as in `adds[0]`.
fn methods_regex(Methods { class, names }: &Methods) -> String {
    let names: Vec<String> = names.iter().map(|name| escape(name)).collect();
    format!(r"%regex[{}\.class#({})(\[.*)?]", escape(&class.replace('.', "/")), names.join("|"))
}

/// By code points, as Surefire splits at `,`, `#` and `!` before it reads the expression.
fn escape(name: &str) -> String {
    let mut escaped = String::new();
    for c in name.chars() {
        if c.is_ascii_alphanumeric() || c == '/' || c == '_' {
            escaped.push(c);
        } else {
            let _ = write!(escaped, r"\x{{{:x}}}", u32::from(c));
        }
    }
    escaped
}

#[cfg(test)]
mod tests {
    use suitescope_notes::Note;

    use super::*;

    /// Runs `a.B` without its method `left`, and leaves `a.C` out.
    fn share(left: &str) -> Share<'static> {
        let left_methods = vec![Methods { class: "a.B".into(), names: [left.to_owned()].into() }];
        Share { started: vec!["a.B"], left_classes: vec!["a.C"], left_methods, is_flat: true, ..Share::default() }
    }

    #[track_caller]
    fn check(task: &str, share: Share, expected: &[&str]) {
        let task = Task { module: 0, note: Note::parse(task), classes: Vec::new() };
        let text = Answer::of(&task, &share, Path::new("unused")).unwrap().into_text();
        assert_eq!(text.replace('\t', " ").lines().collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_task_with_nothing_to_start_is_skipped() {
        check("tool\tgradle", Share::default(), &["skip true"]);
    }

    #[test]
    fn a_task_with_nothing_to_leave_out_is_let_be() {
        check("version\t3.5.4", Share { started: vec!["a.B", "a.C"], ..Share::default() }, &[]);
    }

    #[test]
    fn surefire_keeps_its_default_exclude_only_if_it_had_it() {
        let ours = [r"exclude %regex[(a/C)\.class]", r"exclude-methods %regex[a/B\.class#(m)(\[.*)?]"];
        check("version\t3.5.4\nexclude\tSlow*", share("m"), &ours);
        check("version\t3.5.4", share("m"), &[ours[0], ours[1], "exclude **/*$*"]);
    }

    #[test]
    fn surefire_can_spell_any_name() {
        assert_eq!(escape("a (b), 𝒳!"), r"a\x{20}\x{28}b\x{29}\x{2c}\x{20}\x{1d4b3}\x{21}");
    }

    #[test]
    fn surefire_2_22_leaves_methods_out_only_of_flat_classes() {
        let by_class = [r"exclude %regex[(a/C)\.class]", "exclude **/*$*"];
        check("version\t2.22.2", share("m"), &[r"only %regex[(a/B)\.class],!%regex[a/B\.class#(m)(\[.*)?]"]);
        check("version\t2.22.2", Share { is_flat: false, ..share("m") }, &by_class);
        check("version\t2.12.4", share("m"), &by_class);
    }

    #[test]
    fn the_builds_own_choice_of_methods_stays() {
        check("version\t3.5.4\nonly\t*#quick*", share("m"), &[r"only *#quick*,!%regex[(a/C)\.class]"]);
    }

    #[test]
    fn a_method_that_gradle_cannot_spell_runs() {
        check("tool\tgradle", share("adds (two)"), &["exclude-file a/C.class", "exclude-name a.B.adds (two)"]);
        check("tool\tgradle", share("a * b"), &["exclude-file a/C.class"]);
    }
}
