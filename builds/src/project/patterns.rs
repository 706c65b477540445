//! Reads the patterns by which a build picks its tests.

use std::collections::HashSet;
use std::fs;
use std::path::PathBuf;

use fancy_regex::Regex;
use roxmltree::{Document, ParsingOptions};

use crate::filter::class_names;
use crate::{Error, Result};
use suitescope_notes::Note;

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

    fn gradle(typed: &str) -> Result<Self> {
        let whole = if typed.ends_with('/') { format!("{typed}**") } else { typed.into() };
        Self::new(typed, &format!("{}(?:/.*)?", ant_regex(whole.trim_start_matches('/'))), "")
    }

    fn matches(&self, class: &str) -> bool {
        self.file.is_match(&format!("{}.class", class.replace('.', "/"))).unwrap_or(false)
    }
}

fn ant_regex(pattern: &str) -> String {
    let escaped = fancy_regex::escape(pattern);
    escaped.replace(r"\*\*/", "(?:.+/)?").replace(r"\*\*", ".+").replace(r"\*", "[^/]*").replace(r"\?", "[^/]")
}

/// The filters of one task.
#[derive(Default)]
pub(super) struct Patterns {
    include: Vec<Pattern>,
    exclude: Vec<Pattern>,
    /// Gradle's filters on `class.method`.
    names: (Vec<String>, Vec<String>),
    is_skipped: bool,
}

impl Patterns {
    pub fn of(note: &Note) -> Result<Self> {
        let mut patterns = Self { is_skipped: note.is("skipped"), ..Self::default() };
        if note.one("tool") == Some("gradle") {
            patterns.include = note.all("include").map(Pattern::gradle).collect::<Result<_>>()?;
            patterns.exclude = note.all("exclude").map(Pattern::gradle).collect::<Result<_>>()?;
            let globs = |key| note.all(key).flat_map(gradle_name_globs).collect();
            patterns.names = (globs("name-include"), globs("name-exclude"));
            return Ok(patterns);
        }
        let listed = testng_classes(note);
        // -Dtest takes the place of both lists, and so do TestNG's suite files.
        let (mut include, mut exclude) = match note.one("only") {
            Some(only) => (split(only), Vec::new()),
            None if !listed.is_empty() => (listed.iter().map(String::as_str).collect(), Vec::new()),
            None => (note.all("include").flat_map(split).collect(), note.all("exclude").flat_map(split).collect()),
        };
        if exclude.is_empty() && note.one("only").is_none() {
            exclude.push("*$*");
        }
        if include.is_empty() {
            include.extend(if note.one("tool") == Some("failsafe") {
                &FAILSAFE_DEFAULTS[..]
            } else {
                &SUREFIRE_DEFAULTS
            });
        }
        exclude.extend(include.iter().filter_map(|pattern| pattern.strip_prefix('!')));
        include.retain(|pattern| !pattern.starts_with('!'));
        patterns.include = include.into_iter().map(Pattern::surefire).collect::<Result<_>>()?;
        patterns.exclude = exclude.into_iter().map(Pattern::surefire).collect::<Result<_>>()?;
        Ok(patterns)
    }

    pub fn classes(&self, roots: &[PathBuf]) -> Result<Vec<String>> {
        let mut names = class_names(roots)?;
        names.retain(|class| self.admits(class));
        Ok(names)
    }

    fn admits(&self, class: &str) -> bool {
        let is_anonymous =
            class.rsplit_once('$').is_some_and(|(_, name)| name.starts_with(|c: char| c.is_ascii_digit()));
        !self.is_skipped
            && !is_anonymous
            && (self.include.is_empty() || self.include.iter().any(|pattern| pattern.matches(class)))
            && !self.exclude.iter().any(|pattern| pattern.methods.is_empty() && pattern.matches(class))
    }

    /// Globs on `class.method` to include and to exclude.
    pub fn method_globs(&self, classes: &[String]) -> (Vec<String>, Vec<String>) {
        let globs = |patterns: &[Pattern], names: &[String], takes_classes: bool| {
            let mut globs = names.to_vec();
            if patterns.iter().any(|pattern| !pattern.methods.is_empty()) {
                for pattern in patterns {
                    for class in classes.iter().filter(|class| pattern.matches(class)) {
                        globs.extend(pattern.methods.iter().map(|method| format!("{class}.{method}")));
                        globs.extend((takes_classes && pattern.methods.is_empty()).then(|| format!("{class}*")));
                    }
                }
            }
            globs
        };
        (globs(&self.include, &self.names.0, true), globs(&self.exclude, &self.names.1, false))
    }
}

/// The classes and packages that TestNG's suite files list, as Surefire's patterns.
fn testng_classes(note: &Note) -> Vec<String> {
    let (mut pending, mut seen, mut patterns) = (note.paths("testng-suite"), HashSet::new(), Vec::new());
    while let Some(file) = pending.pop() {
        let text = fs::read_to_string(&file).unwrap_or_default();
        let options = ParsingOptions { allow_dtd: true, ..ParsingOptions::default() };
        let Ok(suite) = Document::parse_with_options(&text, options) else { continue };
        for node in suite.descendants() {
            match (node.tag_name().name(), node.attribute("name").or(node.attribute("path"))) {
                ("class", Some(class)) => patterns.push(class.into()),
                ("package", Some(package)) => patterns.push(match package.strip_suffix(".*") {
                    Some(root) => format!("{root}/**/*"),
                    None => format!("{package}/*"),
                }),
                ("suite-file", Some(other)) => {
                    pending.extend(
                        file.with_file_name(other).canonicalize().ok().filter(|path| seen.insert(path.clone())),
                    );
                }
                _ => {}
            }
        }
    }
    patterns
}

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
    fn gradle_takes_paths_from_the_root() {
        check("tool\tgradle\ninclude\ta/b/", &["a.b.TestTax", "a.b.SlowTest"]);
        check("tool\tgradle\ninclude\t**/*Test*\nexclude\ta/b", &["a.CartTest", "a.CartTest$Inner"]);
    }

    #[test]
    fn patterns_on_methods_become_globs() {
        let patterns = Patterns::of(&Note::parse("only\tCartTest#adds+total*,TestTax,!TestTax#rounds")).unwrap();
        let (include, exclude) = patterns.method_globs(&["a.CartTest".into(), "a.b.TestTax".into()]);
        assert_eq!(include, ["a.CartTest.adds", "a.CartTest.total*", "a.b.TestTax*"]);
        assert_eq!(exclude, ["a.b.TestTax.rounds"]);
    }
}
