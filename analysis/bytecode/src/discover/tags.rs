//! Tells which classes a tag may apply to.

use suitescope_classfile::{Annotation, ClassFile, binary_name};
use suitescope_profile::class_names::enclosing;

use super::frameworks::name_of;
use crate::class_path::ClassPath;
use crate::hierarchy::{Order, walk};

/// Whether any of the words stands in the class, or in one that it can have a tag from: its supertypes, the classes
/// around and within it, and its annotations.
pub fn mentions(path: &ClassPath, class: &str, words: &[&str]) -> bool {
    let mut related = walk(class.to_owned(), Order::BreadthFirst, |name| path.class(name), |bytes| tag_sources(bytes));
    related.any(|bytes| words.iter().any(|word| memchr::memmem::find(&bytes, word.as_bytes()).is_some()))
}

/// The classes from which this one can have a tag directly.
fn tag_sources(bytes: &[u8]) -> Vec<String> {
    let Ok(class) = ClassFile::parse(bytes) else { return Vec::new() };
    let mut sources: Vec<_> = class.supertypes().chain(class.inner_classes()).map(binary_name).collect();
    for attributes in class.methods.iter().map(|method| &method.attributes).chain([&class.attributes]) {
        sources.extend(Annotation::all(attributes, &class.pool).iter().filter_map(name_of));
    }
    sources.extend(enclosing(&binary_name(class.name)).nth(1).map(String::from));
    sources
}

#[cfg(test)]
mod tests {
    use suitescope_specimens::java;

    use super::*;

    #[test]
    fn a_tag_reaches_heirs_and_nested_classes_and_no_mere_user() {
        let compiled = java(
            r#"
            @org.junit.jupiter.api.Tag("nightly") @interface Slow {}
            class Base { @Slow void t() {} }
            class Heir extends Base { static class Within {} }
            class User { Base base; }
        "#,
        );
        let path = ClassPath::open(&[compiled.folder]).unwrap();
        let tagged = ["Base", "Heir", "Heir$Within", "User"].map(|class| mentions(&path, class, &["nightly"]));
        assert_eq!(tagged, [true, true, true, false]);
    }
}
