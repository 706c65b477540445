//! An includes file for Surefire: one line for each class.

use std::collections::BTreeMap;

use super::names::{SelectedClass, Selection};
use super::pattern::Wildcards;
use crate::file::GENERATED;

const WILDCARDS: Wildcards = Wildcards::StarAndQuestionMark;

/// No method has this name. It has Surefire open an outer class, without which it finds no nested test.
const NO_METHOD: &str = "no-method";

/// Surefire's JUnit 4 providers match a case's whole name, such as `adds[0: 1/2]`, as if it were a path.
const ANY_CASE: &str = "[*/**";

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

    let mut methods_by_class = BTreeMap::<&str, Option<Vec<String>>>::new();
    for &outer in &selection.outer_classes {
        methods_by_class.insert(outer, Some(vec![NO_METHOD.into()]));
    }
    for (name, class) in &selection.classes {
        methods_by_class.insert(name, method_patterns(class));
    }
    for (class, methods) in methods_by_class {
        file += &WILDCARDS.class(class, "/");
        match methods {
            Some(methods) if selection.old_surefire.is_none() => file += &format!("#{}\n", methods.join("+")),
            _ => file += ".java\n",
        }
    }
    file
}

/// `None` for the whole class.
fn method_patterns(class: &SelectedClass) -> Option<Vec<String>> {
    let mut patterns = WILDCARDS.methods(class)?;
    if class.has_runner {
        let of_cases: Vec<_> = patterns.iter().map(|method| format!("{method}{ANY_CASE}")).collect();
        patterns.extend(of_cases);
    }
    Some(patterns)
}
