//! Tells which classes a tag may apply to.

use suitescope_classfile::{Annotation, ClassFile, binary_name};

use crate::class_path::ClassPath;

/// Whether any of the words stands in the class, or in one that it can have a tag from: its supertypes, the classes
/// around and within it, and its annotations.
pub fn mentions(path: &ClassPath, class: &str, words: &[&str]) -> bool {
    let mut related = vec![class.to_owned()];
    let mut next = 0;
    while let Some(name) = related.get(next).cloned() {
        next += 1;
        let Some(bytes) = path.class(&name) else { continue };
        if words.iter().any(|word| memchr::memmem::find(&bytes, word.as_bytes()).is_some()) {
            return true;
        }
        let Ok(parsed) = ClassFile::parse(&bytes) else { continue };
        let attributes = parsed.methods.iter().map(|method| &method.attributes).chain([&parsed.attributes]);
        let annotations = attributes.flat_map(|attributes| Annotation::all(attributes, &parsed.pool));
        let annotations = annotations.filter_map(|found| suitescope_classfile::descriptor::class_in(found.descriptor));
        let outer = name.rsplit_once('$').map(|(outer, _)| outer.to_owned());
        for other in parsed.supertypes().chain(parsed.inner_classes()).chain(annotations).map(binary_name).chain(outer)
        {
            if !related.contains(&other) {
                related.push(other);
            }
        }
    }
    false
}
