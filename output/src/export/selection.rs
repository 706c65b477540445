//! Files that make Surefire or Gradle run just some tests.

use std::collections::{BTreeMap, BTreeSet};

use suitescope_bytecode::discover::class_run_as;
use suitescope_classfile::binary_name;
use suitescope_profile::{Build, Class, SurefireVersion, TestRef};

use crate::file::GENERATED;

/// No method has this name. It has Surefire open an outer class, without which it finds no nested test.
const NO_METHOD: &str = "no-method";

/// The JVM allows a string constant 65,535 bytes.
const GROOVY_STRING_BYTES: usize = 50_000;

pub struct Selection<'a> {
    /// Each class's methods, by bare name.
    classes: BTreeMap<String, BTreeSet<&'a str>>,
    /// The outer classes that Surefire must open to find the nested ones.
    outer_classes: BTreeSet<&'a str>,
    /// A selected test that has no method, so that no filter can name it. Then every test runs.
    pub unnamed: Option<&'a str>,
    /// The build's Surefire, if it is too old to read methods from a file.
    pub old_surefire: Option<&'a str>,
}

impl<'a> Selection<'a> {
    /// An id may have a module, parameters and a case. The filters know none of those, and select its namesakes too.
    pub fn new(build: &'a Build, compiled: &[Class], tests: impl IntoIterator<Item = &'a str>) -> Self {
        let mut versions = build.modules.iter().filter_map(|module| module.surefire.as_deref());
        let old_surefire = versions.find(|version| !reads_methods(version));
        let mut selection =
            Self { classes: BTreeMap::new(), outer_classes: BTreeSet::new(), unnamed: None, old_surefire };
        for id in tests {
            match TestRef::new(id).without_case().split_once('#').filter(|(_, rest)| !rest.starts_with('[')) {
                Some((class, method)) => {
                    let class = class.rsplit(':').next().unwrap_or(class);
                    selection.outer_classes.extend(class.match_indices('$').map(|(end, _)| &class[..end]));
                    let methods = selection.classes.entry(declared_name(class, compiled)).or_default();
                    methods.insert(method.split('(').next().unwrap_or(method));
                }
                None => selection.unnamed = Some(id),
            }
        }
        selection
    }
}

/// Filters know an inherited inner class only by its class file. `compiled` is sorted by name.
fn declared_name(run_name: &str, compiled: &[Class]) -> String {
    let find = |name: &str| compiled.binary_search_by(|class| class.name.as_str().cmp(name)).ok();
    if find(run_name).is_some() {
        return run_name.into();
    }
    let lookup = |name: &[u8]| find(&binary_name(name)).map(|position| compiled[position].bytes.as_slice());
    class_run_as(run_name.replace('.', "/").as_bytes(), &lookup)
        .map_or(run_name.into(), |class| binary_name(class.name))
}

/// For `-Dsurefire.includesFile`.
pub fn surefire(selection: &Selection) -> String {
    let mut classes = selection.classes.clone();
    for &outer in &selection.outer_classes {
        classes.entry(outer.into()).or_insert_with(|| [NO_METHOD].into());
    }
    let line = |(class, methods): (String, BTreeSet<&str>)| {
        let path = pattern(&class, '?').replace('.', "/");
        let methods: Vec<_> = methods.into_iter().map(|method| pattern(method, '?')).collect();
        if selection.old_surefire.is_some() {
            format!("{path}.java\n")
        } else {
            format!("{path}#{}\n", methods.join("+"))
        }
    };
    let lines = match selection.unnamed {
        // Surefire takes a file with no pattern for no filter.
        Some(_) => String::new(),
        None if classes.is_empty() => "!**/*\n".into(),
        None => classes.into_iter().map(line).collect(),
    };
    format!("# {GENERATED}\n{lines}")
}

/// An init script, for `-I`.
pub fn gradle(selection: &Selection) -> String {
    if selection.unnamed.is_some() {
        return format!("// {GENERATED}\n");
    }
    let mut strings = vec![String::new()];
    for (class, methods) in &selection.classes {
        for method in methods {
            strings.extend(strings.last().is_some_and(|last| last.len() > GROOVY_STRING_BYTES).then(String::new));
            let last = strings.len() - 1;
            strings[last] += &format!("{}.{}\n", pattern(class, '*'), pattern(method, '*'));
        }
    }
    let strings: Vec<_> = strings.iter().map(|lines| format!("'''\n{lines}'''")).collect();
    format!(
        "// {GENERATED}\ndef selected = [{}].join().tokenize('\\n')\n\n{}",
        strings.join(", "),
        include_str!("selection.gradle")
    )
}

/// A name in which `wildcard` stands for whatever a filter could take for syntax, or read in another encoding.
fn pattern(name: &str, wildcard: char) -> String {
    let is_plain = |letter: char| letter.is_ascii_alphanumeric() || "._$-".contains(letter);
    name.chars().map(|letter| if is_plain(letter) { letter } else { wildcard }).collect()
}

/// Whether this version of Surefire takes `Class#method` in an includes file, as it does from 3.0.0-M6.
fn reads_methods(version: &str) -> bool {
    SurefireVersion::parse(version).is_at_least("3.0.0-M6")
}

#[cfg(test)]
mod tests {
    use suitescope_profile::Module;

    use super::*;

    fn includes(version: &str, tests: &[&str]) -> Vec<String> {
        let build =
            Build { modules: vec![Module { surefire: Some(version.into()), ..Module::default() }], ..Build::default() };
        surefire(&Selection::new(&build, &[], tests.iter().copied())).lines().skip(1).map(String::from).collect()
    }

    #[test]
    fn surefire_gets_methods_only_where_it_reads_them() {
        let tests = ["app:a.B#c(int,int[])[2]", "a.B#d, or+é", "a.E$In#f"];
        for version in ["3.0.0-M6", "3.0.0", "3.5.4"] {
            assert_eq!(includes(version, &tests), ["a/B#c+d??or??", "a/E#no-method", "a/E$In#f"]);
        }
        for version in ["2.22.2", "3.0.0-M5"] {
            assert_eq!(includes(version, &tests), ["a/B.java", "a/E.java", "a/E$In.java"]);
        }
    }

    #[test]
    fn no_test_runs_nothing_and_a_test_with_no_method_runs_all() {
        assert_eq!(includes("3.5.4", &[]), ["!**/*"]);
        assert!(includes("3.5.4", &["a.B#c", "cucumber#[feature:a.feature]/[scenario:3]"]).is_empty());
    }
}
