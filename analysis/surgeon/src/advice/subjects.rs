//! A test class's *subject*: the program class that it is named after.

use rustc_hash::FxHashSet;
use suitescope_classfile::binary_name;
use suitescope_profile::{Role, TestIndex, class_names};

use super::text;
use crate::suite::Suite;

/// The simple names of the program's top-level classes.
pub(super) struct Subjects<'p>(FxHashSet<&'p str>);

impl<'p> Subjects<'p> {
    pub fn of(suite: &Suite<'p>) -> Self {
        let program = suite.profile.classes.iter().filter(|class| class.role == Role::Program);
        Self(program.map(|class| top_level_name(&class.name)).collect())
    }

    /// The program classes that a test calls, if its source shows that it has nothing to do with its own class.
    pub fn called_instead(&self, suite: &Suite<'p>, row: TestIndex) -> Option<FxHashSet<&'p str>> {
        let own_subject = self.of_class(suite.running_class(row).name)?;
        let source = suite.source(row)?;
        let references = suite.classes.references(suite.declaration(row).compiled?);

        let calls = references.into_iter().filter(|member| member.descriptor.starts_with(b"("));
        let owners = calls.filter_map(|call| suite.profile.class_named(&binary_name(call.owner)));
        let called: FxHashSet<_> =
            owners.filter(|class| class.role == Role::Program).map(|class| top_level_name(&class.name)).collect();
        let mentions_subject =
            called.contains(own_subject) || source.node.tokens().any(|token| token.text() == own_subject);
        (!mentions_subject && text::stands_alone(suite, row)).then_some(called)
    }

    /// `Cart` for `CartTest` and `CartTotalsTest`. A class such as `BugsTest` has none: it gathers tests by another rule.
    fn of_class(&self, test_class: &'p str) -> Option<&'p str> {
        let name = named_after(test_class);
        let word_ends = name.match_indices(char::is_uppercase).map(|(start, _)| start).chain([name.len()]);
        word_ends.rev().map(|end| &name[..end]).find(|prefix| self.0.contains(prefix))
    }
}

/// `Cart` for `com.acme.CartTest` and `com.acme.TestCart`, whether or not the program has such a class.
pub(super) fn named_after(test_class: &str) -> &str {
    let name = top_level_name(test_class);
    let without_ending =
        ["TestCase", "Tests", "Test", "IT", "Spec"].iter().find_map(|ending| name.strip_suffix(ending));
    without_ending.or_else(|| name.strip_prefix("Test")).unwrap_or(name)
}

/// `Cart` for `com.acme.Cart$Line`.
fn top_level_name(class: &str) -> &str {
    class_names::top_level(class.rsplit_once('.').map_or(class, |(_, name)| name))
}
