//! A module's globs on the names of test classes.

use std::collections::HashSet;
use std::path::PathBuf;

use suitescope_classfile::Root;
use suitescope_profile::Module;
use wildmatch::WildMatch;

use crate::Result;

pub struct ClassFilter {
    include: Option<Globs>,
    exclude: Globs,
}

impl ClassFilter {
    pub fn new(include: &[String], exclude: &[String]) -> Self {
        Self { include: (!include.is_empty()).then(|| Globs::new(include)), exclude: Globs::new(exclude) }
    }

    pub fn of(module: &Module) -> Self {
        Self::new(&module.test_include, &module.test_exclude)
    }

    /// Whether a class runs by itself. An inner class runs with its outer one.
    pub fn admits(&self, class: &str) -> bool {
        self.include.as_ref().is_none_or(|globs| globs.matches(class)) && !self.excludes(class)
    }

    pub(crate) fn excludes(&self, class: &str) -> bool {
        self.exclude.matches(class)
    }
}

/// A build's own filter becomes a list of names, which can be long; those are looked up, not tried in turn.
struct Globs {
    names: HashSet<String>,
    patterns: Vec<WildMatch>,
}

impl Globs {
    fn new(globs: &[String]) -> Self {
        let (patterns, names): (Vec<_>, Vec<_>) = globs.iter().partition(|glob| glob.contains(['*', '?']));
        Self {
            names: names.into_iter().cloned().collect(),
            patterns: patterns.into_iter().map(|glob| WildMatch::new(glob)).collect(),
        }
    }

    fn matches(&self, class: &str) -> bool {
        self.names.contains(class) || self.patterns.iter().any(|pattern| pattern.matches(class))
    }
}

/// Keeps just those of the module's included classes that these globs match too.
pub(crate) fn narrow(module: &mut Module, include: &[String]) -> Result<()> {
    if module.test_include.is_empty() {
        module.test_include = include.to_vec();
    } else if !include.is_empty() {
        let (own, added) = (ClassFilter::of(module), ClassFilter::new(include, &[]));
        let mut names = class_names(&module.tests)?;
        names.retain(|name| own.admits(name) && added.admits(name));
        include_exactly(module, names);
    }
    Ok(())
}

pub(crate) fn include_exactly(module: &mut Module, classes: Vec<String>) {
    if classes.is_empty() {
        module.test_exclude.push("*".into());
    }
    module.test_include = classes;
}

/// The binary names of all classes under these folders and jars, sorted.
pub(crate) fn class_names(roots: &[PathBuf]) -> Result<Vec<String>> {
    let mut names = Vec::new();
    for root in roots {
        let files = Root::open(root)?.class_names();
        names.extend(files.iter().filter_map(|file| Some(file.strip_suffix(".class")?.replace('/', "."))));
    }
    names.sort_unstable();
    names.dedup();
    Ok(names)
}
