//! Tells a test that would not compile from one whose assertion failed, and both from any other failure.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use suitescope_profile::{Failure, Outcome, Test};
use suitescope_recording::Thrown;

use crate::activity::FailedInitializer;

/// Other linkage errors are faults of the environment, or of an initialiser.
const WOULD_NOT_COMPILE: [&str; 10] = [
    "java.lang.IncompatibleClassChangeError",
    "java.lang.NoSuchMethodError",
    "java.lang.NoSuchFieldError",
    "java.lang.AbstractMethodError",
    "java.lang.IllegalAccessError",
    "java.lang.InstantiationError",
    "java.lang.NoClassDefFoundError",
    "java.lang.VerifyError",
    "java.lang.ClassCircularityError",
    "java.lang.TypeNotPresentException",
];
const ASSERTIONS: [&str; 2] = ["java.lang.AssertionError", "junit.framework.AssertionFailedError"];

/// Judges the failures of one JVM, in order: it remembers how each class's initialiser failed.
#[derive(Default)]
pub struct Judge {
    initializers: FxHashMap<String, Outcome>,
}

impl Judge {
    pub fn new(failed_initializers: &[FailedInitializer]) -> Self {
        let mut judge = Self::default();
        for FailedInitializer { class, thrown } in failed_initializers {
            let outcome = judge.outcome(std::slice::from_ref(thrown));
            judge.initializers.entry(class.clone()).or_insert(outcome);
        }
        judge
    }

    /// The outcome of a test that had these failures, each a tree of throwables.
    pub fn outcome(&mut self, failures: &[Vec<Thrown>]) -> Outcome {
        let would_not_compile =
            failures.iter().any(|tree| (0..tree.len()).any(|at| self.kind(&tree[at..]) == Outcome::FailCe));
        let outcome = if would_not_compile {
            Outcome::FailCe
        } else {
            failures.first().map_or(Outcome::FailRe, |tree| self.kind(tree))
        };
        // A library's initialiser is not hooked, but shows in the frames.
        let frames = failures.iter().flatten().flat_map(|thrown| thrown.frames.lines());
        for (class, _) in frames.filter_map(|frame| frame.split_once(".<clinit>(")) {
            self.initializers.entry(class.rsplit('/').next().unwrap_or(class).into()).or_insert(outcome);
        }
        outcome
    }

    /// The kind of the first throwable by itself. Its cause, if any, follows it.
    fn kind(&self, tree: &[Thrown]) -> Outcome {
        let Some(thrown) = tree.first() else { return Outcome::FailRe };
        let is_any = |names: &[&str]| thrown.types.iter().any(|name| names.contains(&name.as_str()));
        let message = thrown.message.as_deref().unwrap_or_default();
        match message.strip_prefix("Could not initialize class ") {
            Some(class) if is_any(&["java.lang.NoClassDefFoundError"]) => {
                self.initializers.get(class).copied().unwrap_or(Outcome::FailRe)
            }
            _ if is_any(&WOULD_NOT_COMPILE) => Outcome::FailCe,
            _ if is_any(&ASSERTIONS) => Outcome::FailAe,
            // TestNG's word for an expected exception that never came.
            _ if is_any(&["org.testng.TestException"]) && message.contains("should have thrown") => Outcome::FailAe,
            _ => Outcome::FailRe,
        }
    }
}

/// The outcome of a failure that is known only as text, which is all that JUnit 3 gives for a test it cannot build.
pub fn outcome_of_trace(failure: &Failure) -> Outcome {
    let trace = &failure.stack_trace;
    let is_thrown = |error| trace.split(error).skip(1).any(|rest: &str| !rest.starts_with(": Could not initialize"));
    if WOULD_NOT_COMPILE.into_iter().any(is_thrown) {
        Outcome::FailCe
    } else if failure.kind.ends_with("AssertionError") || failure.kind.ends_with("AssertionFailedError") {
        Outcome::FailAe
    } else {
        Outcome::FailRe
    }
}

/// The reasons why a run with these tests is incomplete.
pub fn unfinished<'t>(tests: impl IntoIterator<Item = &'t Test>) -> impl Iterator<Item = String> {
    let unfinished = tests.into_iter().filter(|test| test.outcome == Outcome::Unfinished);
    unfinished.map(|test| format!("the JVM ended during {}", test.id))
}

/// Names the first failure, and prints them all as Java would.
pub fn describe(failures: &[Vec<Thrown>]) -> Option<Failure> {
    let first = failures.first()?.first()?;
    let mut stack_trace = String::new();
    for (depth, thrown) in failures.iter().flat_map(|tree| tree.iter().enumerate()) {
        let relation = if thrown.suppressed {
            "Suppressed: "
        } else if depth > 0 {
            "Caused by: "
        } else {
            ""
        };
        let message = thrown.message.as_ref().map(|message| format!(": {message}")).unwrap_or_default();
        let _ = writeln!(stack_trace, "{relation}{}{message}", thrown.types.first().map_or("", String::as_str));
        stack_trace.extend(thrown.frames.lines().flat_map(|frame| ["\tat ", frame, "\n"]));
    }
    Some(Failure { kind: first.types.first()?.clone(), message: first.message.clone(), stack_trace })
}
