//! Takes the cases of each test together.

use std::time::Duration;

use rustc_hash::FxHashMap;

use crate::{Call, HelperIndex, ModuleIndex, Outcome, Profile, Test, TestRef};

/// How much of a failure's message a result keeps.
const MESSAGE_LIMIT: usize = 500;

/// One test in one run, with all its cases.
#[derive(Clone, Debug)]
pub struct WholeTest<'p> {
    /// Without a module or a case.
    pub id: &'p TestRef,
    /// Never empty.
    cases: Vec<&'p Test>,
}

/// By module, and by id without a module or a case.
pub type WholeTests<'p> = FxHashMap<(ModuleIndex, &'p TestRef), WholeTest<'p>>;

pub fn whole_tests(profile: &Profile) -> WholeTests<'_> {
    let mut tests = WholeTests::default();
    for test in &profile.tests {
        let id = profile.unprefixed(test.module, test.method_id());
        tests.entry((test.module, id)).or_insert(WholeTest { id, cases: Vec::new() }).cases.push(test);
    }
    tests
}

impl<'p> WholeTest<'p> {
    pub fn module(&self) -> ModuleIndex {
        self.cases[0].module
    }

    /// The class that was run, or an engine's id.
    pub fn class(&self) -> &'p str {
        &self.cases[0].class
    }

    pub fn method(&self) -> Option<&'p str> {
        self.cases[0].method.as_deref()
    }

    /// The id without its parameters.
    pub fn name(&self) -> &'p TestRef {
        if self.method().is_some() { self.id.without_parameters() } else { self.id }
    }

    /// The parameter types as the id lists them.
    pub fn parameters(&self) -> &'p str {
        if self.method().is_some() { self.id.parameters() } else { "" }
    }

    /// The worst of its cases. One that the JVM did not survive counts as a run-time error.
    pub fn outcome(&self) -> Outcome {
        let of = |case: &&Test| if case.outcome == Outcome::Unfinished { Outcome::FailRe } else { case.outcome };
        self.cases.iter().map(of).max().unwrap_or_default()
    }

    pub fn duration(&self) -> Duration {
        Duration::from_nanos(self.cases.iter().map(|case| case.duration_ns).sum())
    }

    /// The failure of its first worst case, in short.
    pub fn failure(&self) -> Option<String> {
        let worst = self.cases.iter().rev().max_by_key(|case| case.outcome)?;
        if !worst.outcome.is_failure() {
            return None;
        }
        let failure = worst.failure.as_ref()?;
        Some(match &failure.message {
            Some(message) => format!("{}: {}", failure.kind, message.chars().take(MESSAGE_LIMIT).collect::<String>()),
            None => failure.kind.clone(),
        })
    }

    pub fn calls(&self) -> impl Iterator<Item = &'p Call> {
        self.cases.iter().flat_map(|case| &case.calls)
    }

    pub fn helpers(&self) -> impl Iterator<Item = HelperIndex> {
        self.cases.iter().flat_map(|case| &case.helpers).copied()
    }
}
