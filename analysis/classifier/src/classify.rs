//! Gives each test its outcomes, its category and its figures, from the four runs.

use std::cell::OnceCell;

use rustc_hash::FxHashMap;
use suitescope_bytecode::link::Stubs;
use suitescope_classfile::internal_name;
use suitescope_classfile::{binary_name, text};
use suitescope_profile::class_names::enclosing;
use suitescope_profile::{Outcome, Profile};

use crate::coverage::{Baseline, Statements};
use crate::difference::Match;
use crate::helpers::ClassWork;
use crate::side::Side;
use crate::{Category, Change, Difference, Outcomes, Pair, Reason, Row, code, findings, program};
use suitescope_profile::{WholeTest, WholeTests, whole_tests};

/// One version's tests on the other's program. Its first modules are those of the tests' version, in order.
#[derive(Default)]
pub struct CrossRun {
    pub profile: Profile,
    /// What was stubbed out, by module.
    pub stubs: Vec<Stubs>,
}

/// A cross run, ready to answer for each test.
struct Cross<'c, 'p> {
    run: &'c CrossRun,
    home: &'c Side<'p>,
    verdicts: WholeTests<'c>,
    class_work: ClassWork<'c>,
}

/// What one run says of one test.
#[derive(Clone, Default)]
struct Answer {
    outcome: Option<Outcome>,
    failure: Option<String>,
}

impl Answer {
    fn of(test: Option<&WholeTest>) -> Self {
        Self { outcome: test.map(WholeTest::outcome), failure: test.and_then(WholeTest::failure) }
    }
}

impl<'c, 'p> Cross<'c, 'p> {
    fn new(run: &'c CrossRun, home: &'c Side<'p>) -> Self {
        Self { run, home, verdicts: whole_tests(&run.profile), class_work: ClassWork::of(&run.profile) }
    }

    /// This run's verdict on a test of its home version.
    fn verdict(&self, test: &WholeTest<'c>) -> Option<&WholeTest<'c>> {
        self.verdicts.get(&(test.module(), test.id))
    }

    fn answer(&self, test: Option<&WholeTest<'c>>) -> Answer {
        let Some(test) = test else { return Answer::default() };
        let ran = self.verdict(test);
        // A disabled test is never linked. One that was skipped midway may have met a stub first.
        let is_disabled = ran.unwrap_or(test).outcome() == Outcome::Skip;
        let stubs = self.run.stubs.get(test.module() as usize).filter(|stubs| !stubs.is_empty());
        let own = stubs.filter(|_| !is_disabled).and_then(|stubs| self.own_stub(test, stubs));
        match own.or_else(|| self.entered_stub(ran?, stubs?)) {
            Some(reason) => Answer { outcome: Some(Outcome::FailCe), failure: Some(reason.into()) },
            None => Answer::of(ran),
        }
    }

    /// Why the test's class, or its method with its lambdas and anonymous classes, cannot link.
    fn own_stub(&self, test: &WholeTest, stubs: &'c Stubs) -> Option<&'c str> {
        let class = stubs.class(test.class());
        let method = || {
            let own = self.home.locate(test)?;
            own.classes().parts(own.place).into_iter().find_map(|(class, method)| {
                stubs.method(&binary_name(class.name), &text(method.name), &text(method.descriptor))
            })
        };
        // An inner class runs with an instance of the class around it.
        let is_inner = |class: &str| {
            let class = self.home.tests(test.module()).class_run_as(&internal_name(class));
            class.is_some_and(|class| class.methods.iter().all(|m| m.name != b"<init>" || m.descriptor != b"()V"))
        };
        let outer = || enclosing(test.class()).filter(|_| is_inner(test.class())).find_map(|class| stubs.class(class));
        class.or_else(method).or_else(outer)
    }

    fn entered_stub(&self, ran: &WholeTest, stubs: &'c Stubs) -> Option<&'c str> {
        self.class_work.entered(ran, self.home).into_iter().find_map(|index| {
            let helper = &self.run.profile.helpers[index as usize];
            stubs.method(self.class_work.class_of(index), &helper.name, &helper.descriptor)
        })
    }
}

impl Difference<'_, '_> {
    /// `reruns` holds each of [`Self::regressions`] run alone, with the modules of the new version.
    pub fn classify(&self, old_on_new: &CrossRun, new_on_old: &CrossRun, reruns: &Profile) -> Pair {
        let (forward, backward) = (Cross::new(old_on_new, self.old), Cross::new(new_on_old, self.new));
        let (reruns, program_changed) = (whole_tests(reruns), program::is_changed(self.old, self.new));
        let new_tests = |with_added: bool| {
            let tests = self.tests.iter().filter(|test| with_added || test.change != Change::Added);
            Baseline::of(self.new.profile, tests.filter_map(|test| test.new))
        };
        let (whole_suite, without_added) = (OnceCell::new(), OnceCell::new());
        let lost = |test: &Match| {
            let ran = forward.verdicts.get(&(test.old?.module(), test.old?.id))?;
            Some(whole_suite.get_or_init(|| new_tests(true)).beyond(ran, &old_on_new.profile))
        };
        let mut on_old = Statements::new(&new_on_old.profile, self.old);
        let mut on_new = Statements::new(self.new.profile, self.new);
        let mut repairs = FxHashMap::default();

        let mut rows = Vec::with_capacity(self.tests.len());
        for test in &self.tests {
            let answers =
                [Answer::of(test.old), forward.answer(test.old), backward.answer(test.new), Answer::of(test.new)];
            let mut row = self.row(test, answers);
            let (old, new) = (test.old.and_then(|it| self.old.locate(it)), test.new.and_then(|it| self.new.locate(it)));
            match (row.category, old, new, test.new) {
                (Some(Category::Repaired | Category::Refactored), Some(old), Some(new), _) => {
                    let known = repairs.entry((old.address(), new.address()));
                    row.repairs = known.or_insert_with(|| code::repairs(old, new)).clone();
                }
                (Some(Category::DeletedPassing), ..) => row.branches_lost = lost(test),
                (Some(Category::ChecksExisting), _, _, Some(added)) => {
                    let baseline = without_added.get_or_init(|| new_tests(false));
                    row.branches_gained = Some(baseline.beyond(added, self.new.profile));
                    let differs = |crossed| program_changed && on_old.of(crossed) != on_new.of(added);
                    row.covers_changed_code = backward.verdict(added).map(differs);
                }
                _ => {}
            }
            if matches!(test.change, Change::Added | Change::Deleted | Change::Modified) {
                (row.old_source, row.new_source) =
                    (old.and_then(|it| it.source_text()), new.and_then(|it| it.source_text()));
            }
            let rerun = test.new.and_then(|new| reruns.get(&(new.module(), new.id)));
            row.flaky = self.is_regression(test) && rerun.is_some_and(|rerun| rerun.outcome() == Outcome::Pass);
            rows.push(row);
        }
        let findings = findings::of(self, &rows, program_changed, lost);
        let notices = rows
            .iter()
            .filter(|row| row.lacks_deciding_run())
            .map(|row| format!("{} did not run on the other version's program", row.id));
        Pair { program_changed, findings, notices: notices.collect(), ..Pair::of(rows) }
    }

    /// `answers` are in the order of [`Outcomes`].
    fn row(&self, test: &Match, answers: [Answer; 4]) -> Row {
        let [old_on_old, old_on_new, new_on_old, new_on_new] = answers.each_ref().map(|answer| answer.outcome);
        let outcomes = Outcomes { old_on_old, old_on_new, new_on_old, new_on_new };
        let has_method = test.old.or(test.new).is_some_and(|verdict| verdict.method().is_some());
        let category = categorise(test.change, outcomes).filter(|_| has_method);
        let deciding = if test.change == Change::Added { 2 } else { 1 };
        let renamed = test.renamed.map(|position| self.tests[position].id.clone());
        Row {
            id: test.id.clone(),
            change: test.change,
            category: category.and_then(Result::ok),
            reason: category.and_then(Result::err),
            outcomes,
            renamed_to: renamed.clone().filter(|_| test.change == Change::Deleted),
            renamed_from: renamed.filter(|_| test.change == Change::Added),
            failure: [3, 0, deciding].into_iter().find_map(|run| answers[run].failure.clone()),
            ..Row::default()
        }
    }
}

fn deciding_outcome(change: Change, outcomes: Outcomes) -> Option<Outcome> {
    if change == Change::Added { outcomes.new_on_old } else { outcomes.old_on_new }
}

/// A category or the reason for none; `None` for a test that neither applies to.
fn categorise(change: Change, outcomes: Outcomes) -> Option<Result<Category, Reason>> {
    use Outcome::{FailCe, Pass, Skip};
    let fails = |outcome: Option<Outcome>| outcome.is_some_and(Outcome::is_failure);
    let is_skipped = outcomes.old_on_old == Some(Skip) || outcomes.new_on_new == Some(Skip);
    Some(match (change, deciding_outcome(change, outcomes).unwrap_or(Skip)) {
        (Change::Indirect | Change::Unchanged, _) => return None,
        _ if fails(outcomes.old_on_old) => Err(Reason::FailsOnOld),
        _ if fails(outcomes.new_on_new) => Err(Reason::FailsOnNew),
        (_, deciding) if is_skipped || deciding == Skip => Err(Reason::Skipped),
        (Change::Modified, Pass) => Ok(Category::Refactored),
        (Change::Modified, _) => Ok(Category::Repaired),
        (Change::Deleted, Pass) => Ok(Category::DeletedPassing),
        (Change::Deleted, FailCe) => Ok(Category::Obsolete),
        (Change::Deleted, _) => Ok(Category::HardToFix),
        (Change::Added, Pass) => Ok(Category::ChecksExisting),
        (Change::Added, FailCe) => Ok(Category::ChecksFeature),
        (Change::Added, _) => Ok(Category::ChecksFix),
    })
}
