//! A module's globs on the names of test classes.

use suitescope_bytecode::discover::test_filter;
use suitescope_classfile::{ClassFilter, class_names};
use suitescope_profile::Module;

use crate::Result;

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

/// An empty list of includes admits every class, so no class at all takes an exclude.
pub(crate) fn include_exactly(module: &mut Module, classes: Vec<String>) {
    if classes.is_empty() {
        module.test_exclude.push("*".into());
    }
    module.test_include = classes;
}
