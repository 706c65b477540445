//! Tells the test classes that a build leaves out on purpose from those that it passes over by accident, as when a
//! class's name does not fit Surefire's defaults. Only the second kind is worth a warning.

use suitescope_bytecode::ClassPath;
use suitescope_bytecode::discover::mentions;
use suitescope_classfile::class_names;
use suitescope_notes::Note;

use super::patterns::Patterns;
use crate::Result;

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
