//! Folds the cases of each test method of a run into one verdict.

use std::time::Duration;

use rustc_hash::FxHashMap;
use suitescope_profile::{Call, ModuleIndex, Outcome, Profile, Test};

/// How much of a failure's message a result keeps.
const MESSAGE_LIMIT: usize = 500;

/// One test method in one run.
#[derive(Clone, Debug)]
pub struct Verdict<'p> {
    /// Without a module or a case.
    pub id: &'p str,
    /// Never empty.
    cases: Vec<&'p Test>,
}

pub(crate) type Verdicts<'p> = FxHashMap<(ModuleIndex, &'p str), Verdict<'p>>;

pub(crate) fn fold(profile: &Profile) -> Verdicts<'_> {
    let mut verdicts = Verdicts::default();
    for test in &profile.tests {
        let id = profile.unprefixed(test.module, test.method_id());
        verdicts.entry((test.module, id)).or_insert(Verdict { id, cases: Vec::new() }).cases.push(test);
    }
    verdicts
}

impl<'p> Verdict<'p> {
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
    pub fn name(&self) -> &'p str {
        self.id.rsplit_once('(').filter(|_| self.method().is_some() && self.id.ends_with(')')).map_or(self.id, |n| n.0)
    }

    /// The parameter types as the id lists them.
    pub fn parameters(&self) -> &'p str {
        self.id[self.name().len()..].trim_matches(['(', ')'])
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
    pub(crate) fn failure(&self) -> Option<String> {
        let worst = self.cases.iter().rev().max_by_key(|case| case.outcome)?;
        let failure = worst.failure.as_ref().filter(|_| worst.outcome.is_failure())?;
        Some(match &failure.message {
            Some(message) => format!("{}: {}", failure.kind, message.chars().take(MESSAGE_LIMIT).collect::<String>()),
            None => failure.kind.clone(),
        })
    }

    pub(crate) fn calls(&self) -> impl Iterator<Item = &'p Call> {
        self.cases.iter().flat_map(|case| &case.calls)
    }

    pub(crate) fn helpers(&self) -> impl Iterator<Item = u32> {
        self.cases.iter().flat_map(|case| &case.helpers).copied()
    }
}
