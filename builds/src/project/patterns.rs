//! Reads the patterns by which a build picks its tests.

use std::collections::HashSet;
use std::path::PathBuf;

use fancy_regex::Regex;
use suitescope_classfile::{class_in, class_names};
use suitescope_notes::Note;

use super::testng;
use crate::{Error, Result};

const SUREFIRE_DEFAULTS: [&str; 4] = ["Test*", "*Test", "*Tests", "*TestCase"];
const FAILSAFE_DEFAULTS: [&str; 3] = ["IT*", "*IT", "*ITCase"];

/// A pattern on `com/acme/CartTest.class`, and globs on the methods that it is limited to.
struct Pattern {
    file: Regex,
    methods: Vec<String>,
}

impl Pattern {
    fn new(typed: &str, regex: &str, methods: &str) -> Result<Self> {
        let file = Regex::new(&format!("^(?:{regex})$"));
        let file = file.map_err(|error| Error::Filter { pattern: typed.into(), reason: error.to_string() })?;
        // The part in brackets picks cases, which we take together.
        let names = methods.split('+').filter_map(|method| method.split('[').next()).filter(|name| !name.is_empty());
        Ok(Self { file, methods: names.map(String::from).collect() })
    }

    /// `**/*Test.java`, `com.acme.CartTest#adds+totals`, `%regex[.*Cart.*]`.
    fn surefire(typed: &str) -> Result<Self> {
        if let Some(regex) = typed.strip_prefix("%regex[").and_then(|rest| rest.strip_suffix(']')) {
            return Self::new(typed, regex.split('#').next().unwrap_or_default(), "");
        }
        let (class, methods) = typed.split_once('#').unwrap_or((typed, ""));
        let stem = [".java", ".class", ".*"].iter().find_map(|ending| class.strip_suffix(ending)).unwrap_or(class);
        let path = if stem.is_empty() { "*".into() } else { stem.trim_start_matches('/').replace('.', "/") };
        Self::new(typed, &format!("(?:.*/)?{}\\.class", ant_regex(&path)), methods)
    }

    fn matches(&self, class: &str) -> bool {
        self.file.is_match(&format!("{}.class", class.replace('.', "/"))).unwrap_or(false)
    }

    /// The same as globs on `class.method`, for those of the classes that it matches.
    fn globs(&self, classes: &[String]) -> Vec<String> {
        let mut globs = Vec::new();
        for class in classes.iter().filter(|class| self.matches(class)) {
            if self.methods.is_empty() {
                globs.push(format!("{class}*"));
            }
            globs.extend(self.methods.iter().map(|method| format!("{class}.{method}")));
        }
        globs
    }
}

/// `**` crosses folders; `*` and `?` do not.
fn ant_regex(pattern: &str) -> String {
    let escaped = fancy_regex::escape(pattern);
    escaped.replace(r"\*\*/", "(?:.+/)?").replace(r"\*\*", ".+").replace(r"\*", "[^/]*").replace(r"\?", "[^/]")
}

/// Globs on `class.method`.
#[derive(Default)]
pub(super) struct MethodGlobs {
    pub include: Vec<String>,
    pub exclude: Vec<String>,
}

/// The filters of one task.
#[derive(Default)]
pub(super) struct Patterns {
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
    /// Gradle's filters on names.
    names: MethodGlobs,
    /// The classes that Gradle's patterns and closures let through, which it works out by itself.
    candidates: Option<HashSet<String>>,
    /// Whether the build's author wrote the includes, so that a class which fits none is left out on purpose.
    has_own_includes: bool,
    /// Surefire's default exclude.
    pub skips_nested_classes: bool,
    is_skipped: bool,
}

impl Patterns {
    pub fn of(task: &Note) -> Result<Self> {
        let listed = testng::listed(task.paths("testng-suite"));
        let listed = listed.iter().map(String::as_str).collect();
        let patterns = match task.one("tool") {
            Some("gradle") => Self::of_gradle(task, listed)?,
            _ => Self::of_surefire(task, listed)?,
        };
        Ok(Self { is_skipped: task.is("skipped"), ..patterns })
    }

    /// `listed` is what TestNG's suite files hold.
    fn of_gradle(task: &Note, listed: Vec<&str>) -> Result<Self> {
        let globs = |key| task.all(key).flat_map(gradle_name_globs).collect();
        Ok(Self {
            candidates: Some(task.all("class-file").filter_map(class_in).collect()),
            has_own_includes: !listed.is_empty(),
            include: compile(listed)?,
            names: MethodGlobs { include: globs("name-include"), exclude: globs("name-exclude") },
            ..Self::default()
        })
    }

    fn of_surefire(task: &Note, listed: Vec<&str>) -> Result<Self> {
        let uses_lists = task.one("only").is_none() && listed.is_empty();
        // -Dtest takes the place of both lists, and so do TestNG's suite files.
        let (mut include, mut exclude) = match task.one("only") {
            Some(only) => (split(only), Vec::new()),
            None if !listed.is_empty() => (listed, Vec::new()),
            None => (task.all("include").flat_map(split).collect(), task.all("exclude").flat_map(split).collect()),
        };
        let has_own_includes = !include.is_empty();
        let skips_nested_classes = uses_lists && exclude.is_empty();
        if !has_own_includes {
            let is_failsafe = task.one("tool") == Some("failsafe");
            include.extend(if is_failsafe { &FAILSAFE_DEFAULTS[..] } else { &SUREFIRE_DEFAULTS });
        }
        exclude.extend(include.iter().filter_map(|pattern| pattern.strip_prefix('!')));
        include.retain(|pattern| !pattern.starts_with('!'));
        let (include, exclude) = (compile(include)?, compile(exclude)?);
        Ok(Self { include, exclude, has_own_includes, skips_nested_classes, ..Self::default() })
    }

    /// Those of these roots that it admits.
    pub fn classes(&self, roots: &[PathBuf]) -> Result<Vec<String>> {
        let mut names = class_names(roots)?;
        names.retain(|class| self.admits(class));
        Ok(names)
    }

    /// Whether the task hands this class to its framework.
    pub fn admits(&self, class: &str) -> bool {
        let is_anonymous =
            class.rsplit_once('$').is_some_and(|(_, name)| name.starts_with(|c: char| c.is_ascii_digit()));
        let is_passed_over = is_anonymous || self.skips_nested_classes && class.contains('$');
        !is_passed_over && self.includes(class) && !self.excludes(class)
    }

    pub fn leaves_out_on_purpose(&self, class: &str) -> bool {
        self.excludes(class) || self.has_own_includes && !self.includes(class)
    }

    /// Whether it may leave out some or all of the methods of a class that it admits.
    pub fn picks_methods(&self) -> bool {
        let has_methods = names_methods(&self.include) || names_methods(&self.exclude);
        has_methods || !self.names.include.is_empty() || !self.names.exclude.is_empty()
    }

    fn includes(&self, class: &str) -> bool {
        self.include.is_empty() || self.include.iter().any(|pattern| pattern.matches(class))
    }

    fn excludes(&self, class: &str) -> bool {
        self.is_skipped
            || self.candidates.as_ref().is_some_and(|candidates| !candidates.contains(class))
            || self.exclude.iter().any(|pattern| pattern.methods.is_empty() && pattern.matches(class))
    }

    /// What it picks within these classes, which it admits.
    pub fn method_globs(&self, classes: &[String]) -> MethodGlobs {
        let mut globs = MethodGlobs { include: self.names.include.clone(), exclude: self.names.exclude.clone() };
        if names_methods(&self.include) {
            for pattern in &self.include {
                globs.include.extend(pattern.globs(classes));
            }
        }
        // An exclude without methods has already kept its classes out.
        for pattern in self.exclude.iter().filter(|pattern| !pattern.methods.is_empty()) {
            globs.exclude.extend(pattern.globs(classes));
        }
        globs
    }
}

fn compile(patterns: Vec<&str>) -> Result<Vec<Pattern>> {
    patterns.into_iter().map(Pattern::surefire).collect()
}

fn names_methods(patterns: &[Pattern]) -> bool {
    patterns.iter().any(|pattern| !pattern.methods.is_empty())
}

/// At commas, except in a lone regular expression.
fn split(list: &str) -> Vec<&str> {
    if list.contains("%regex[") && !list.contains("],") {
        return vec![list.trim()];
    }
    list.split(',').map(str::trim).filter(|pattern| !pattern.is_empty()).collect()
}

/// Gradle's pattern may name a method, a class or a package, and one with a capital leaves the package out.
fn gradle_name_globs(pattern: &str) -> Vec<String> {
    let starts = if pattern.starts_with(char::is_uppercase) { &["", "*."][..] } else { &[""] };
    starts.iter().flat_map(|start| ["", ".*", "$*"].map(|end| format!("{start}{pattern}{end}"))).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const CLASSES: [&str; 7] =
        ["a.CartTest", "a.CartTest$Inner", "a.CartTest$1", "a.Helper", "a.b.TestTax", "a.b.SlowTest", "a.ShopIT"];

    fn check(note: &str, expected: &[&str]) {
        let patterns = Patterns::of(&Note::parse(note)).unwrap();
        assert_eq!(CLASSES.into_iter().filter(|class| patterns.admits(class)).collect::<Vec<_>>(), expected, "{note}");
    }

    #[test]
    fn surefire_and_failsafe_have_their_default_names() {
        check("tool\tsurefire", &["a.CartTest", "a.b.TestTax", "a.b.SlowTest"]);
        check("tool\tfailsafe", &["a.ShopIT"]);
        check("tool\tsurefire\nskipped\ttrue", &[]);
    }

    #[test]
    fn surefire_takes_paths_class_names_and_regular_expressions() {
        check("include\t**/*Test.java\nexclude\t**/b/**", &["a.CartTest"]);
        check("include\ta.b.*Test, Helper", &["a.Helper", "a.b.SlowTest"]);
        check("include\t%25regex[(?!.*Slow).*Test.class]", &["a.CartTest"]);
        check("include\t**/*IT.*\nonly\t*Test,!Slow*", &["a.CartTest"]);
    }

    #[test]
    fn a_testng_suite_file_takes_the_place_of_the_names() {
        let file = tempfile::NamedTempFile::new().unwrap();
        let lists = r#"<classes><class name="a.Helper"/></classes><packages><package name="a.b.*"/></packages>"#;
        fs::write(&file, format!(r#"<!DOCTYPE suite SYSTEM "testng-1.0.dtd"><suite><test>{lists}</test></suite>"#))
            .unwrap();
        check(&format!("testng-suite\t{}", file.path().display()), &["a.Helper", "a.b.TestTax", "a.b.SlowTest"]);
    }

    #[test]
    fn gradle_lists_its_candidates() {
        let files = ["a/CartTest.class", "a/CartTest$Inner.class", "a/CartTest$1.class", "a/cart.csv"];
        let note = format!("tool\tgradle\n{}", files.map(|file| format!("class-file\t{file}\n")).concat());
        check(&note, &["a.CartTest", "a.CartTest$Inner"]);
    }

    #[test]
    fn only_the_builds_own_patterns_leave_a_class_out_on_purpose() {
        let on_purpose = |note: &str| {
            let patterns = Patterns::of(&Note::parse(note)).unwrap();
            CLASSES.into_iter().filter(|class| patterns.leaves_out_on_purpose(class)).collect::<Vec<_>>()
        };
        assert!(on_purpose("tool\tsurefire").is_empty());
        assert_eq!(on_purpose("exclude\t**/Slow*"), ["a.b.SlowTest"]);
        assert_eq!(on_purpose("include\t**/Cart*,**/b/*"), ["a.Helper", "a.ShopIT"]);
    }

    #[test]
    fn patterns_on_methods_become_globs() {
        let patterns = Patterns::of(&Note::parse("only\tCartTest#adds+total*,TestTax,!TestTax#rounds")).unwrap();
        let MethodGlobs { include, exclude } = patterns.method_globs(&["a.CartTest".into(), "a.b.TestTax".into()]);
        assert_eq!(include, ["a.CartTest.adds", "a.CartTest.total*", "a.b.TestTax*"]);
        assert_eq!(exclude, ["a.b.TestTax.rounds"]);
    }
}
