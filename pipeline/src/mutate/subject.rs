//! What one call works on: a program's mutants, and the tests that passed when they were recorded.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use suitescope_mutation::Program;
use suitescope_profile::{ModuleIndex, Outcome, Role, SharedKind, SharedWork, Test, TestId};
use suitescope_runner::trials::Call;

use super::error::Error;
use super::request::Request;

/// A test that takes this long is tried last, and with as few sites woven in as will do.
pub(crate) const LONG: Duration = Duration::from_secs(1);

pub(super) struct Subject {
    pub program: Program,
    /// Sorted by id.
    pub tests: Vec<Candidate>,
    /// The test methods that failed in the suite; sorted.
    pub failing: Vec<TestId>,
    /// By mutant.
    pub is_wanted: Vec<bool>,
}

/// A test method that passed in the suite.
pub(super) struct Candidate {
    pub id: TestId,
    pub module: ModuleIndex,
    pub call: Call,
    pub recorded_time: Duration,
    /// Whether it entered a method of the program then.
    pub entered_program: bool,
    /// Whether it uses a Spring context, which outlives the test in the library's own cache.
    pub uses_context: bool,
}

impl Subject {
    pub fn of(request: &Request) -> Result<Self, Error> {
        let Request { build, profile, .. } = request;
        let measured = profile.classes.iter().filter(|class| class.role == Role::Program);
        let measured: HashSet<&str> = measured.map(|class| class.name.as_str()).collect();
        let program = Program::read(build, &|name| measured.contains(name))?;

        let mut cases = BTreeMap::<_, Vec<&Test>>::new();
        for row in profile.tests.iter().filter(|row| (request.wants_test)(row.method_id())) {
            cases.entry(row.method_id()).or_default().push(row);
        }
        let context_user = |work: &SharedWork| match &work.kind {
            SharedKind::Context(class) => Some(class.clone()),
            _ => None,
        };
        let context_users: HashSet<String> = profile.shared.iter().filter_map(context_user).collect();
        let (mut tests, mut failing) = (Vec::new(), Vec::new());
        for (id, rows) in cases {
            match rows.iter().map(|row| row.outcome).max() {
                Some(Outcome::Pass) => tests.push(Candidate::of(&rows, &context_users)),
                Some(Outcome::Skip) => {}
                _ => failing.push(id.to_owned()),
            }
        }
        let has_tests = |test: &Candidate| {
            build.modules.get(test.module as usize).is_some_and(|module| module.tests.iter().any(|root| root.exists()))
        };
        if let Some(test) = tests.iter().find(|test| !has_tests(test)) {
            return Err(Error::Unbuilt(format!("the class of {} is not where it was recorded", test.id)));
        }
        let is_wanted = program.mutants.iter().map(|placed| (request.wants_mutant)(&placed.mutant)).collect();
        Ok(Self { program, tests, failing, is_wanted })
    }
}

impl Candidate {
    fn of(rows: &[&Test], context_users: &HashSet<String>) -> Self {
        let (first, id) = (rows[0], rows[0].method_id());
        let call = match &first.method {
            Some(method) => {
                Call { class: first.class.clone(), method: method.clone(), parameters: id.parameters().into() }
            }
            None => Call { parameters: format!("[engine:{}]/{}", first.class, id.member()), ..Call::default() },
        };
        Self {
            id: id.to_owned(),
            module: first.module,
            call,
            recorded_time: Duration::from_nanos(rows.iter().map(|row| row.duration_ns).sum()),
            entered_program: rows.iter().any(|row| !row.calls.is_empty()),
            uses_context: context_users.contains(&first.class),
        }
    }

    pub fn is_long(&self) -> bool {
        self.recorded_time >= LONG
    }
}
