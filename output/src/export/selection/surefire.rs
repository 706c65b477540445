//! An includes file for Surefire: one line for each class.

use std::collections::BTreeMap;

use super::names::Selection;
use super::pattern::Dialect;
use crate::file::GENERATED;

/// No method has this name. It has Surefire open an outer class, without which it finds no nested test.
const NO_METHOD: &str = "no-method";

/// For `-Dsurefire.includesFile`.
pub fn surefire(selection: &Selection) -> String {
    let mut file = format!("# {GENERATED}\n");
    if selection.unnamed.is_some() {
        // Surefire takes a file with no pattern for no filter.
        return file;
    }
    if selection.classes.is_empty() {
        return file + "!**/*\n";
    }

    // `None` stands for the whole class.
    let mut methods_by_class = BTreeMap::<&str, Option<Vec<String>>>::new();
    for &outer in &selection.outer_classes {
        methods_by_class.insert(outer, Some(vec![NO_METHOD.into()]));
    }
    for (name, class) in &selection.classes {
        methods_by_class.insert(name, Dialect::Surefire.methods(class));
    }
    for (class, methods) in methods_by_class {
        file += &Dialect::Surefire.class(class, "/");
        match methods {
            Some(methods) if selection.old_surefire.is_none() => file += &format!("#{}\n", methods.join("+")),
            _ => file += ".java\n",
        }
    }
    file
}
