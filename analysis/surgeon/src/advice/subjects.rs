//! A test class's *subject*: the program class that it is named after.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;
use suitescope_classfile::binary_name;
use suitescope_profile::{Role, TestIndex, class_names};

use super::text;
use crate::footprints::Footprints;
use crate::suite::Suite;

/// The simple names of the program's top-level classes.
pub(super) struct Subjects<'p>(FxHashSet<&'p str>);

impl<'p> Subjects<'p> {
    pub fn of(suite: &Suite<'p>) -> Self {
        let program = suite.profile.classes.iter().filter(|class| class.role == Role::Program);
        Self(program.map(|class| top_level_name(&class.name)).collect())
    }

    /// The program class that a test is about, if it calls that and has nothing to do with its own class's subject.
    ///
    /// What a test calls may be a facade. So its own subject must not run at all, and the other class must hold most of
    /// the code that is particular to the test.
    pub fn tested_instead(&self, suite: &Suite<'p>, footprints: &Footprints, row: TestIndex) -> Option<&'p str> {
        let own_subject = self.of_class(suite.running_class(row).name)?;
        let ran = code_run_by(suite, footprints, row);
        if ran.iter().any(|method| method.class == own_subject) {
            return None;
        }
        let other = main_class_of_rarest(&ran)?;
        self.called_instead(suite, row, own_subject)?.contains(other).then_some(other)
    }

    /// The program classes that a test calls, if its source names neither that subject nor a member of its class.
    fn called_instead(&self, suite: &Suite<'p>, row: TestIndex, own_subject: &str) -> Option<FxHashSet<&'p str>> {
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

/// A method that a test ran.
struct Ran<'p> {
    /// The top-level class's simple name.
    class: &'p str,
    /// The fewer tests run it, the greater.
    weight: f64,
}

/// Rarest first.
fn code_run_by<'p>(suite: &Suite<'p>, footprints: &Footprints, row: TestIndex) -> Vec<Ran<'p>> {
    let profile = suite.profile;
    let calls = suite.cases(row).iter().flat_map(|&case| &profile.test(case).calls);
    let methods: FxHashSet<_> = calls.map(|call| call.method).collect();
    let mut ran = Vec::from_iter(methods.into_iter().map(|method| Ran {
        class: top_level_name(&profile.classes[profile.method(method).class as usize].name),
        weight: footprints.weight_of(method),
    }));
    ran.sort_by(|one, other| other.weight.total_cmp(&one.weight).then(one.class.cmp(other.class)));
    ran
}

/// The class with more than half the weight of the methods that are at least half as telling as the rarest.
fn main_class_of_rarest<'p>(ran: &[Ran<'p>]) -> Option<&'p str> {
    let floor = ran.first()?.weight / 2.0;
    let mut weights = BTreeMap::<&str, f64>::new();
    for method in ran.iter().take_while(|method| method.weight >= floor) {
        *weights.entry(method.class).or_default() += method.weight;
    }
    let half = weights.values().sum::<f64>() / 2.0;
    weights.into_iter().find(|&(_, weight)| weight > half).map(|(class, _)| class)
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
