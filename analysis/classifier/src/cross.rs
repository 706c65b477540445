//! Reads a test's outcome from a run on the other version's program, where it may have met a stub.

use suitescope_bytecode::link::Stubs;
use suitescope_classfile::{binary_name, internal_name, text};
use suitescope_profile::class_names::enclosing;
use suitescope_profile::{Outcome, Profile, WholeTest, WholeTests, whole_tests};

use crate::helpers::Helpers;
use crate::side::Side;

/// One version's tests on the other's program. Its first modules are those of the tests' version, in order.
#[derive(Default)]
pub struct CrossRun {
    pub profile: Profile,
    /// What was stubbed out, by module.
    pub stubs: Vec<Stubs>,
}

/// What one run says of one test.
#[derive(Clone, Default)]
pub(crate) struct Answer {
    pub outcome: Option<Outcome>,
    pub failure: Option<String>,
}

impl Answer {
    pub fn of(test: Option<&WholeTest>) -> Self {
        Self { outcome: test.map(WholeTest::outcome), failure: test.and_then(WholeTest::failure) }
    }
}

/// A cross run, ready to answer for each test.
pub(crate) struct Cross<'s, 'p> {
    pub run: &'s CrossRun,
    /// The version whose tests ran.
    side: &'s Side<'p>,
    tests: WholeTests<'s>,
    helpers: Helpers<'s, 'p>,
}

impl<'s, 'p> Cross<'s, 'p> {
    pub fn new(run: &'s CrossRun, side: &'s Side<'p>) -> Self {
        Self { run, side, tests: whole_tests(&run.profile), helpers: Helpers::of(&run.profile, side) }
    }

    /// What a test of its own version's run did in this one.
    pub fn counterpart(&self, test: &WholeTest<'s>) -> Option<&WholeTest<'s>> {
        self.tests.get(&(test.module(), test.id))
    }

    /// A test that depends on a stub would not compile, whatever it did when it ran.
    pub fn answer(&self, test: Option<&WholeTest<'s>>) -> Answer {
        let Some(test) = test else { return Answer::default() };
        let ran = self.counterpart(test);
        match self.link_problem(test, ran) {
            Some(reason) => Answer { outcome: Some(Outcome::FailCe), failure: Some(reason.into()) },
            None => Answer::of(ran),
        }
    }

    fn link_problem(&self, test: &WholeTest, ran: Option<&WholeTest>) -> Option<&'s str> {
        let stubs = self.run.stubs.get(test.module() as usize).filter(|stubs| !stubs.is_empty())?;
        // A disabled test is never linked. One that was skipped midway may have met a stub first.
        if ran.unwrap_or(test).outcome() == Outcome::Skip {
            return self.entered_stub(ran?, stubs);
        }
        stubs
            .class(test.class())
            .or_else(|| self.own_stub(test, stubs))
            .or_else(|| self.outer_stub(test, stubs))
            .or_else(|| self.entered_stub(ran?, stubs))
    }

    /// Why the test's method, or one of its lambdas and anonymous classes, cannot link.
    fn own_stub(&self, test: &WholeTest, stubs: &'s Stubs) -> Option<&'s str> {
        self.side.locate(test)?.parts().find_map(|part| {
            stubs.method(&binary_name(part.class.name), &text(part.method.name), &text(part.method.descriptor))
        })
    }

    /// An inner class runs with an instance of the class around it.
    fn outer_stub(&self, test: &WholeTest, stubs: &'s Stubs) -> Option<&'s str> {
        let class = self.side.test_classes(test.module()).class_run_as(&internal_name(test.class()))?;
        if class.method(b"<init>", b"()V").is_some() {
            return None;
        }
        enclosing(test.class()).find_map(|class| stubs.class(class))
    }

    fn entered_stub(&self, ran: &WholeTest, stubs: &'s Stubs) -> Option<&'s str> {
        self.helpers.entered(ran).into_iter().find_map(|index| {
            let helper = &self.run.profile.helpers[index as usize];
            stubs.method(self.helpers.class_of(index), &helper.name, &helper.descriptor)
        })
    }
}
