//! A module's globs on the names of test classes.

use std::path::PathBuf;

use suitescope_classfile::{ClassFilter, Root, class_in};
use suitescope_profile::Module;

use crate::Result;

/// Admits the classes that run by themselves. An inner class runs with its outer one.
pub(crate) fn test_filter(module: &Module) -> ClassFilter {
    ClassFilter::new(&module.test_include, &module.test_exclude)
}

/// Keeps just those of the module's included classes that these globs match too.
pub(crate) fn narrow(module: &mut Module, include: &[String]) -> Result<()> {
    if module.test_include.is_empty() {
        module.test_include = include.to_vec();
    } else if !include.is_empty() {
        let (own, added) = (test_filter(module), ClassFilter::new(include, &[]));
        let mut names = class_names(&module.tests)?;
        names.retain(|name| own.admits(name) && added.admits(name));
        include_exactly(module, names);
    }
    Ok(())
}

/// Notes that the classes which these globs of the user's do not let through are left out on purpose.
pub(crate) fn note_left_out(module: &mut Module, include: &[String], exclude: &[String]) -> Result<()> {
    module.left_out.extend_from_slice(exclude);
    if !include.is_empty() {
        let filter = ClassFilter::new(include, &[]);
        module.left_out.extend(class_names(&module.tests)?.into_iter().filter(|class| !filter.admits(class)));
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
        names.extend(Root::open(root)?.names()?.iter().filter_map(|file| class_in(file)));
    }
    names.sort_unstable();
    names.dedup();
    Ok(names)
}
