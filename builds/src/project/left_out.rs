//! Tells the test classes that a build leaves out on purpose from those that it passes over by accident, as when a
//! class's name does not fit Surefire's defaults. Only the second kind is worth a warning.

use suitescope_classfile::{Annotation, ClassFile, binary_name};
use suitescope_notes::Note;

use super::patterns::Patterns;
use crate::filter::class_names;
use crate::{ClassPath, Result};

/// The classes of a task that are not expected to run.
pub(super) fn by_task(task: &Note, patterns: &Patterns) -> Result<Vec<String>> {
    let roots = task.paths("tests");
    let (mut left_out, admitted): (Vec<_>, Vec<_>) =
        class_names(&roots)?.into_iter().partition(|class| patterns.leaves_out_on_purpose(class));
    let admitted = admitted.into_iter().filter(|class| patterns.admits(class));
    let excluded_tags: Vec<&str> = task.all("tag-exclude").collect();
    // What is not asked for by tag, engine or name may be any class.
    let picks = ["tag-include", "engine-include", "engine-exclude"].iter().any(|key| task.one(key).is_some());
    if picks || patterns.picks_methods() || excluded_tags.iter().any(|tag| tag.contains('!')) {
        left_out.extend(admitted);
    } else if !excluded_tags.is_empty() {
        let words: Vec<&str> = excluded_tags.iter().flat_map(|tags| tag_words(tags)).collect();
        let path = ClassPath::open(&roots)?;
        left_out.extend(admitted.filter(|class| mentions(&path, class, &words)));
    }
    Ok(left_out)
}

/// The tags of an expression, and the simple names of its categories.
fn tag_words(expression: &str) -> impl Iterator<Item = &str> {
    let tags = expression.split([' ', ',', '|', '&', '(', ')']).map(|tag| tag.trim_end_matches(".class"));
    tags.filter_map(|tag| tag.rsplit('.').next()).filter(|word| !word.is_empty())
}

/// Whether any of the words stands in the class, or in one that it can have a tag from: its supertypes, the classes
/// around and within it, and its annotations.
fn mentions(path: &ClassPath, class: &str, words: &[&str]) -> bool {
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
