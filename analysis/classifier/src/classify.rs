//! Gives each test its outcomes, its category and its figures, from the four runs.

use std::cell::OnceCell;
use std::collections::BTreeMap;

use suitescope_profile::{ModuleIndex, Outcome, Profile, TestId, WholeTest, WholeTests, whole_tests};

use crate::category::categorise;
use crate::coverage::{Baseline, Statements};
use crate::cross::{Answer, Cross, CrossRun};
use crate::difference::{Difference, Match};
use crate::result::{Flakiness, Outcomes, Pair, Row};
use crate::words::{Category, Change, Dependence};
use crate::{findings, program};

/// What became of the [new failures](Difference::regressions) when they ran again.
#[derive(Default)]
pub struct Reruns {
    /// Each run alone, with the modules of the new version.
    pub alone: Profile,
    /// By module, and by id without one.
    pub flakiness: BTreeMap<(ModuleIndex, TestId), Flakiness>,
}

impl Difference<'_, '_> {
    pub fn classify(&self, old_on_new: &CrossRun, new_on_old: &CrossRun, reruns: &Reruns) -> Pair {
        let program_changed = program::is_changed(self.old, self.new);
        let mut classifier = Classifier {
            difference: self,
            old_on_new: Cross::new(old_on_new, self.old),
            new_on_old: Cross::new(new_on_old, self.new),
            alone: whole_tests(&reruns.alone),
            flakiness: &reruns.flakiness,
            program_changed,
            whole_suite: OnceCell::new(),
            without_added: OnceCell::new(),
            on_old_program: Statements::new(&new_on_old.profile, self.old),
            on_new_program: Statements::new(self.new.profile, self.new),
        };
        let rows: Vec<_> = self.tests.iter().map(|test| classifier.row(test)).collect();
        let findings = findings::of(self, &rows, program_changed, |test| classifier.branches_lost(test));
        let undecided = rows.iter().filter(|row| row.lacks_deciding_run());
        let notices = undecided.map(|row| format!("{} did not run on the other version's program", row.id)).collect();
        let mut pair = Pair { program_changed, findings, notices, ..Pair::of(rows) };
        self.note_uncompared(&mut pair);
        pair
    }

    /// A rename that went unseen would hide a regression, if the test fails under its new name.
    fn note_uncompared(&self, pair: &mut Pair) {
        if self.uncompared == 0 {
            return;
        }
        let notice = format!(
            "renames may be missing: {} of the deleted tests are like too many added ones to be compared with each",
            self.uncompared
        );
        let mut new_tests = self.tests.iter().filter(|test| test.is_new()).filter_map(|test| test.new);
        if new_tests.any(|test| test.outcome().is_failure()) {
            pair.incomplete.push(notice.clone());
        }
        pair.notices.push(notice);
    }
}

/// The runs of one pair, and what its rows share. The costly parts are worked out only if a row needs them.
struct Classifier<'s, 'p> {
    difference: &'s Difference<'s, 'p>,
    old_on_new: Cross<'s, 'p>,
    new_on_old: Cross<'s, 'p>,
    alone: WholeTests<'s>,
    flakiness: &'s BTreeMap<(ModuleIndex, TestId), Flakiness>,
    program_changed: bool,
    whole_suite: OnceCell<Baseline<'p>>,
    without_added: OnceCell<Baseline<'p>>,
    /// What the new tests ran of each program.
    on_old_program: Statements<'s, 'p>,
    on_new_program: Statements<'s, 'p>,
}

impl<'s, 'p> Classifier<'s, 'p> {
    fn row(&mut self, test: &Match<'s, 'p>) -> Row {
        let mut row = self.categorised(test);
        match row.category {
            Some(Category::Repaired | Category::Refactored) if let Some(edit) = &test.edit => {
                row.repairs = edit.repairs.kinds.clone();
            }
            Some(Category::DeletedPassing) => row.branches_lost = self.branches_lost(test),
            Some(Category::ChecksExisting) if let Some(added) = test.new => {
                row.branches_gained = Some(self.branches_gained(added));
                row.covers_changed_code = self.covers_changed_code(added);
            }
            _ => {}
        }
        if let Some(edit) = &test.edit
            && test.change != Change::Unchanged
        {
            row.expected_values = edit.repairs.expected_values.clone();
            row.old_source = edit.old_source.clone();
            row.new_source = edit.new_source.clone();
        }
        if let Some(method) = test.methods.latest()
            && row.is_of_note()
        {
            row.file = Some(method.class.source_path());
            row.line = test.edit.as_ref().map_or_else(|| method.line(), |edit| edit.line);
        }
        if let Some(position) = test.renamed {
            let end = if test.change == Change::Deleted { &mut row.renamed_to } else { &mut row.renamed_from };
            *end = Some(self.difference.tests[position].id.to_owned());
        }
        if let Some(new) = test.new
            && self.difference.is_regression(test)
        {
            row.flakiness = self.flakiness.get(&(new.module(), new.id.to_owned())).cloned();
            let passed_alone_later = row.flakiness.as_ref().is_some_and(|it| it.kind != Dependence::Brittle);
            row.flaky = self.passes_alone(test) || passed_alone_later;
        }
        row
    }

    /// A row with all that follows from the four outcomes.
    fn categorised(&self, test: &Match<'s, 'p>) -> Row {
        let (old_on_old, new_on_new) = (Answer::of(test.old), Answer::of(test.new));
        let (old_on_new, new_on_old) = (self.old_on_new.answer(test.old), self.new_on_old.answer(test.new));
        let outcomes = Outcomes {
            old_on_old: old_on_old.outcome,
            old_on_new: old_on_new.outcome,
            new_on_old: new_on_old.outcome,
            new_on_new: new_on_new.outcome,
        };
        let has_method = test.old.or(test.new).is_some_and(|test| test.method().is_some());
        let category = if has_method { categorise(test.change, outcomes) } else { None };
        let deciding = if test.change == Change::Added { new_on_old } else { old_on_new };
        Row {
            id: test.id.to_owned(),
            change: test.change,
            category: category.and_then(Result::ok),
            reason: category.and_then(Result::err),
            outcomes,
            changed_helpers: test.changed_helpers.clone(),
            failure: new_on_new.failure.or(old_on_old.failure).or(deciding.failure),
            ..Row::default()
        }
    }

    /// How many branches of the new program the old test covers, and no passing new one does.
    fn branches_lost(&self, test: &Match<'s, 'p>) -> Option<usize> {
        let ran = self.old_on_new.counterpart(test.old?)?;
        let baseline = self.whole_suite.get_or_init(|| self.baseline(|_| true));
        Some(baseline.beyond(ran, &self.old_on_new.run.profile))
    }

    /// A renamed or moved test is not new to the suite, and so gains none.
    fn branches_gained(&self, added: &WholeTest) -> usize {
        let baseline = self.without_added.get_or_init(|| self.baseline(|test| !test.is_new()));
        baseline.beyond(added, self.difference.new.profile)
    }

    fn baseline(&self, counts: impl Fn(&Match) -> bool) -> Baseline<'p> {
        let tests = self.difference.tests.iter().filter(|test| counts(test));
        Baseline::of(self.difference.new.profile, tests.filter_map(|test| test.new))
    }

    fn covers_changed_code(&mut self, added: &WholeTest<'s>) -> Option<bool> {
        let crossed = self.new_on_old.counterpart(added)?;
        Some(self.program_changed && self.on_old_program.of(crossed) != self.on_new_program.of(added))
    }

    fn passes_alone(&self, test: &Match<'s, 'p>) -> bool {
        let rerun = test.new.and_then(|new| self.alone.get(&(new.module(), new.id)));
        rerun.is_some_and(|rerun| rerun.outcome() == Outcome::Pass)
    }
}
