//! What a change to the tests does to the mutants that they kill.
//!
//! Only the mutants that a changed test kills, or that lie on a changed line, can matter. So the changed tests go first,
//! the rest of the suite meets only what they killed, and a matrix is made only of what then remains.

#[cfg(test)]
mod tests;

use std::collections::BTreeMap;

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_mutants::{Mutant, Mutation, Status};
use suitescope_profile::{ModuleIndex, Outcome, Profile, TestRef, WholeTest};

use crate::difference::{Difference, Match};
use crate::program;
use crate::result::{Finding, Mutants, Pair, Row, Unkilled};
use crate::words::{Category, Change, Rule};

/// How many lost mutants a finding names.
const NAMED: usize = 3;

/// Whose tests meet whose mutants.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    OldOnOld,
    OldOnNew,
    NewOnNew,
}

/// Some tests on some mutants.
pub struct Trial<'a> {
    pub stage: Stage,
    /// By a test method's id in that stage's profile.
    pub wants_test: &'a (dyn Fn(&TestRef) -> bool + Sync),
    pub wants_mutant: &'a (dyn Fn(&Mutant) -> bool + Sync),
    /// Whether every killer is needed, and not only one.
    pub is_matrix: bool,
}

type Judge<'j, E> = &'j mut dyn FnMut(&Trial) -> Result<Mutation, E>;

/// By id.
type MutantSet = FxHashSet<String>;

impl Difference<'_, '_> {
    /// Adds the mutants lost and gained to the pair that [`Self::classify`] gave, once that has its changed files.
    /// After an error the pair is as it was.
    pub fn weigh_kills<E>(&self, pair: &mut Pair, old_on_new: &Profile, judge: Judge<E>) -> Result<(), E> {
        let mut notices = Vec::new();
        let mut judge = |trial: &Trial| {
            let mutation = judge(trial)?;
            notices.extend(mutation.notices.iter().cloned());
            Ok(mutation)
        };
        let group = |stage, profile, holds: &dyn Fn(&Match, &Row) -> bool| self.group(pair, stage, profile, holds);
        let loses = |stage| move |test: &Match, row: &Row| self.stage_of_loss(test, row) == Some(stage);
        let former = [
            group(Stage::OldOnNew, old_on_new, &loses(Stage::OldOnNew)),
            group(Stage::OldOnOld, self.old.profile, &loses(Stage::OldOnOld)),
        ];
        let established = group(Stage::NewOnNew, self.new.profile, &|test, _| !test.is_new());
        let added = group(Stage::NewOnNew, self.new.profile, &|test, _| test.is_new());
        let gaining = group(Stage::NewOnNew, self.new.profile, &|test, row| test.is_new() && may_gain(row));

        let is_unchanged = |mutant: &Mutant| program::is_in_unchanged_method(mutant, self.old, self.new);
        let before = [former[0].first_kills(&|_| true, &mut judge)?, former[1].first_kills(&is_unchanged, &mut judge)?];
        let by_gaining = gaining.first_kills(&|_| true, &mut judge)?;
        let at_stake: MutantSet = before.iter().chain([&by_gaining]).flat_map(killed).collect();
        let changed: FxHashSet<(&str, u32)> = changed_lines(pair).collect();
        let is_changed = |mutant: &Mutant| changed.contains(&(mutant.file.as_str(), mutant.line));

        let mut rest = Remainder::default();
        if !at_stake.is_empty() || !changed.is_empty() {
            let matters = |mutant: &Mutant| at_stake.contains(&mutant.id) || is_changed(mutant);
            rest.by_established = established.meet(&matters, false, &mut judge)?;
        }
        rest.by_added = added.matrix(&rest.unkilled().map(|mutant| mutant.id.clone()).collect(), &mut judge)?;
        let unkilled: Vec<&Mutant> = rest.unkilled().collect();

        let mut losses = Vec::new();
        for (group, first) in former.iter().zip(&before) {
            let were_killed: MutantSet = killed(first).collect();
            let lost = unkilled.iter().map(|mutant| mutant.id.clone()).filter(|id| were_killed.contains(id));
            losses.push(group.kills_by_row(first, &group.matrix(&lost.collect(), &mut judge)?));
        }
        let gains = gaining.kills_by_row(&by_gaining, &rest.by_added);
        let summary = rest.summary(&losses, is_changed);

        notices.sort_unstable();
        notices.dedup();
        pair.notices.extend(notices);
        for (row, lost) in losses.into_iter().flatten() {
            record_loss(pair, row, lost, &unkilled);
        }
        record_gains(pair, gains);
        pair.findings.sort();
        pair.mutants = Some(summary);
        Ok(())
    }

    /// Where to learn what the test's old form killed, if the change may have cost some of that.
    fn stage_of_loss(&self, test: &Match, row: &Row) -> Option<Stage> {
        let passes_on_both = [row.outcomes.old_on_old, row.outcomes.old_on_new] == [Some(Outcome::Pass); 2];
        match row.category {
            Some(Category::DeletedPassing | Category::Refactored) => Some(Stage::OldOnNew),
            Some(Category::Repaired) => Some(Stage::OldOnOld),
            // It was repaired under another name.
            Some(Category::HardToFix | Category::Obsolete) if row.is_moved() => Some(Stage::OldOnOld),
            None if passes_on_both && (test.change == Change::Indirect || self.is_dropped(test)) => {
                Some(Stage::OldOnNew)
            }
            _ => None,
        }
    }

    /// The tests for which `holds`, as far as they pass in the stage's run.
    fn group<'r>(
        &self,
        pair: &Pair,
        stage: Stage,
        run: &'r Profile,
        holds: &dyn Fn(&Match, &Row) -> bool,
    ) -> Group<'r> {
        let ids = run
            .tests
            .iter()
            .map(|test| ((test.module, run.unprefixed(test.module, test.method_id())), test.method_id()));
        let ids: FxHashMap<(ModuleIndex, &TestRef), &TestRef> = ids.collect();
        let mut rows = FxHashMap::default();
        for (position, (test, row)) in self.tests.iter().zip(&pair.tests).enumerate() {
            let form: Option<&WholeTest> = if stage == Stage::NewOnNew { test.new } else { test.old };
            if let Some(form) = form.filter(|form| form.outcome() == Outcome::Pass && holds(test, row))
                && let Some(&id) = ids.get(&(form.module(), form.id))
            {
                rows.insert(id, position);
            }
        }
        Group { stage, rows }
    }
}

/// Some tests of one stage.
struct Group<'r> {
    stage: Stage,
    /// The position of each one's row, by its id in the stage's profile.
    rows: FxHashMap<&'r TestRef, usize>,
}

/// By the position of a test's row. `None` where the test fails alone, which leaves its kills unknown.
type KillsByRow = BTreeMap<usize, Option<MutantSet>>;

impl Group<'_> {
    fn meet<E>(
        &self,
        wants_mutant: &(dyn Fn(&Mutant) -> bool + Sync),
        is_matrix: bool,
        judge: Judge<E>,
    ) -> Result<Mutation, E> {
        judge(&Trial { stage: self.stage, wants_test: &|test| self.rows.contains_key(test), wants_mutant, is_matrix })
    }

    /// With one killer at least for each mutant that has any.
    fn first_kills<E>(&self, wants_mutant: &(dyn Fn(&Mutant) -> bool + Sync), judge: Judge<E>) -> Result<Mutation, E> {
        if self.rows.is_empty() { Ok(Mutation::default()) } else { self.meet(wants_mutant, false, judge) }
    }

    fn matrix<E>(&self, mutants: &MutantSet, judge: Judge<E>) -> Result<Mutation, E> {
        if self.rows.is_empty() || mutants.is_empty() {
            return Ok(Mutation::default());
        }
        self.meet(&|mutant| mutants.contains(&mutant.id), true, judge)
    }

    /// Each test's kills in the matrix. `first` says which tests pass alone.
    fn kills_by_row(&self, first: &Mutation, matrix: &Mutation) -> KillsByRow {
        let mut kills: KillsByRow = self.rows.values().map(|&row| (row, Some(MutantSet::default()))).collect();
        for judged in &matrix.mutants {
            for row in matrix.ids(&judged.killed_by).filter_map(|test| self.rows.get(test)) {
                kills.entry(*row).or_default().get_or_insert_default().insert(judged.mutant.id.clone());
            }
        }
        let failing = first.not_passing.iter().chain(&matrix.not_passing);
        kills.extend(failing.filter_map(|test| self.rows.get(&**test)).map(|&row| (row, None)));
        kills
    }
}

/// What the new suite made of the mutants that matter.
#[derive(Default)]
struct Remainder {
    /// All of them, on the tests that are not new.
    by_established: Mutation,
    /// The matrix of the new tests, on what those leave.
    by_added: Mutation,
}

impl Remainder {
    /// By file and line.
    fn unkilled(&self) -> impl Iterator<Item = &Mutant> {
        let later: MutantSet = killed(&self.by_added).collect();
        let left = self.by_established.mutants.iter().filter(|judged| !judged.status.is_detected());
        left.map(|judged| &judged.mutant).filter(move |mutant| !later.contains(&mutant.id))
    }

    fn summary(&self, losses: &[KillsByRow], is_changed: impl Fn(&Mutant) -> bool) -> Mutants {
        let lost: FxHashSet<&String> = losses.iter().flat_map(KillsByRow::values).flatten().flatten().collect();
        let judged = self.by_established.mutants.iter().chain(&self.by_added.mutants);
        let reached: FxHashSet<&String> =
            judged.filter(|judged| judged.status != Status::NotCovered).map(|judged| &judged.mutant.id).collect();
        let unkilled_on_changed: Vec<&Mutant> = self.unkilled().filter(|mutant| is_changed(mutant)).collect();
        let on_changed_lines = self.by_established.mutants.iter().filter(|judged| is_changed(&judged.mutant)).count();
        Mutants {
            lost: self.unkilled().filter(|mutant| lost.contains(&mutant.id)).map(describe).collect(),
            on_changed_lines,
            killed_on_changed_lines: on_changed_lines - unkilled_on_changed.len(),
            survivors: unkilled_on_changed.into_iter().filter(|it| reached.contains(&it.id)).map(describe).collect(),
        }
    }
}

fn may_gain(row: &Row) -> bool {
    row.category == Some(Category::ChecksExisting)
}

fn killed(mutation: &Mutation) -> impl Iterator<Item = String> {
    mutation.mutants.iter().filter(|judged| judged.status.is_detected()).map(|judged| judged.mutant.id.clone())
}

fn changed_lines(pair: &Pair) -> impl Iterator<Item = (&str, u32)> {
    let files = pair.changed_files.iter().flatten();
    files.flat_map(|changed| changed.lines.iter().map(|&line| (changed.file.as_str(), line)))
}

fn describe(Mutant { id, file, line, change, .. }: &Mutant) -> Unkilled {
    Unkilled { id: id.clone(), file: file.clone(), line: *line, change: change.clone(), text: None }
}

fn fails_alone(row: &Row) -> String {
    format!("{} does not pass alone, so the mutants that it kills are unknown", row.id)
}

/// A renamed or moved test is not new to the suite, and so gains none.
fn record_gains(pair: &mut Pair, gains: KillsByRow) {
    for row in pair.tests.iter_mut().filter(|row| may_gain(row) && row.is_moved()) {
        row.mutants_gained = Some(0);
    }
    for (row, gained) in gains {
        match gained {
            Some(gained) => pair.tests[row].mutants_gained = Some(gained.len()),
            None => pair.notices.push(fails_alone(&pair.tests[row])),
        }
    }
}

/// A test that is now skipped, or was repaired under another name, breaks the rule but has no category with a figure.
fn record_loss(pair: &mut Pair, position: usize, lost: Option<MutantSet>, unkilled: &[&Mutant]) {
    let row = &mut pair.tests[position];
    let Some(lost) = lost else { return pair.notices.push(fails_alone(row)) };
    let has_figure = matches!(row.category, Some(Category::DeletedPassing | Category::Refactored | Category::Repaired));
    if has_figure || row.change == Change::Indirect {
        row.mutants_lost = Some(lost.len());
    }
    if lost.is_empty() {
        return;
    }
    let named = unkilled.iter().filter(|mutant| lost.contains(&mutant.id)).take(NAMED);
    let mut named: Vec<_> = named.map(|mutant| format!("{}:{} {}", mutant.file, mutant.line, mutant.change)).collect();
    named.extend((lost.len() > NAMED).then(|| format!("and {} more", lost.len() - NAMED)));
    let mutants = if lost.len() == 1 { "mutant" } else { "mutants" };
    let detail = format!("it killed {} {mutants} that no test kills now: {}", lost.len(), named.join("; "));
    pair.findings.push(Finding { rule: Rule::Weakened, test: Some(row.id.clone()), detail });
}
