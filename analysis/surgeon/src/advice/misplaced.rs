//! Finds tests that are close to a test of another class, and to none of their own.

use std::cell::LazyCell;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_classfile::binary_name;
use suitescope_profile::{Role, TestIndex};

use super::{Advice, Grade, Kind, short};
use crate::Suite;
use crate::runs::{RunIndex, Runs};
use crate::suite::DeclarationIndex;

/// What one test class holds.
#[derive(Default)]
struct Residents<'p> {
    names: FxHashSet<&'p str>,
    tests: FxHashSet<DeclarationIndex>,
    /// The tests that have each run.
    runs: FxHashMap<RunIndex, FxHashSet<DeclarationIndex>>,
}

type Classes<'p> = FxHashMap<(u32, &'p str), Residents<'p>>;

/// A test of another class, beside which a test could go.
#[derive(Clone, Copy)]
struct Opening {
    beside: TestIndex,
    similarity: f64,
    is_strong: bool,
}

/// So many openings are kept for a test, in case the tests that it would join move away themselves.
const OPENINGS: usize = 8;

pub(super) fn find(suite: &Suite, runs: &Runs) -> Vec<Advice> {
    let mut classes = Classes::default();
    for (row, test) in (0..).zip(&suite.profile.tests) {
        let residents = classes.entry(suite.home(row)).or_default();
        residents.names.extend(test.method.as_deref());
        residents.tests.insert(suite.declared_as(row));
        if let Some(run) = runs.of_test[row as usize] {
            residents.runs.entry(run).or_default().insert(suite.declared_as(row));
        }
    }
    let subjects = Subjects::of(suite);
    let own_rows =
        suite.declarations.par_iter().filter_map(|one| one.rows.iter().copied().find(|&row| !suite.is_inherited(row)));
    let strays = own_rows.map(|row| (row, openings(suite, runs, &classes, &subjects, row)));
    let mut strays: Vec<_> = strays.filter(|(_, openings)| !openings.is_empty()).collect();
    strays.sort_by(|(_, one), (_, other)| better_first(&one[0], &other[0]));

    // No test follows one that leaves, and one that is being joined leaves only for a test that stays put.
    let movable: FxHashSet<_> = strays.iter().map(|&(row, _)| suite.declared_as(row)).collect();
    let (mut moved, mut joined) = (FxHashSet::default(), FxHashSet::default());
    let mut all = Vec::new();
    for (row, openings) in strays {
        let leaving = if joined.contains(&suite.declared_as(row)) { &movable } else { &moved };
        if let Some(&opening) = openings.iter().find(|opening| !leaving.contains(&suite.declared_as(opening.beside))) {
            moved.insert(suite.declared_as(row));
            joined.insert(suite.declared_as(opening.beside));
            all.push(advise(suite, row, opening));
        }
    }
    all
}

/// Where a test could go, best first; nowhere if it may not move, or is at home where it is.
fn openings<'p>(
    suite: &Suite<'p>,
    runs: &Runs,
    classes: &Classes,
    subjects: &Subjects<'p>,
    row: TestIndex,
) -> Vec<Opening> {
    let (home, own, cases) = (&classes[&suite.home(row)], suite.declared_as(row), suite.cases(row));
    let may_move = home.tests.len() > 1
        && cases.iter().any(|&case| suite.is_advisable(case))
        && cases.iter().all(|&case| !suite.profile.test(case).outcome.is_failure());
    let own_runs: FxHashSet<RunIndex> = cases.iter().filter_map(|&case| runs.of_test[case as usize]).collect();
    if !may_move || own_runs.iter().any(|&run| is_at_home(runs, home, own, run)) {
        return Vec::new();
    }
    let name = suite.profile.test(row).method.as_deref().unwrap_or_default();
    let mut closest: FxHashMap<RunIndex, f64> = FxHashMap::default();
    for (other, similarity) in own_runs.iter().flat_map(|&run| runs.close_to(run)) {
        closest.entry(other).and_modify(|best| *best = best.max(similarity)).or_insert(similarity);
    }
    let called = LazyCell::new(|| subjects.called_instead(suite, row));
    let suits = |(module, class): (u32, &str)| module == suite.home(row).0 && called.contains(named_after(class));
    let mut found = Vec::new();
    for (run, similarity) in closest {
        let fits = |&&other: &&TestIndex| {
            suite.is_advisable(other)
                && suite.profile.test(other).method.is_some()
                && !classes[&suite.home(other)].names.contains(name)
        };
        let opening = |&beside| Opening { beside, similarity, is_strong: suits(suite.home(beside)) };
        found.extend(runs.get(run).tests.iter().filter(fits).map(opening));
    }
    found.sort_by(|one, other| better_first(one, other).then(one.beside.cmp(&other.beside)));
    let mut seen = FxHashSet::default();
    found.into_iter().filter(|opening| seen.insert(suite.declared_as(opening.beside))).take(OPENINGS).collect()
}

fn better_first(one: &Opening, other: &Opening) -> std::cmp::Ordering {
    other.is_strong.cmp(&one.is_strong).then(other.similarity.total_cmp(&one.similarity))
}

/// Whether another test of the class is close to this run. It goes through the class or the index, whichever is shorter.
fn is_at_home(runs: &Runs, home: &Residents, own: DeclarationIndex, run: RunIndex) -> bool {
    let is_company = |other: &RunIndex| {
        home.runs.get(other).is_some_and(|tests| tests.iter().any(|&test| test != own))
            && runs.closeness(run, *other).is_some()
    };
    let candidates = runs.candidates(run);
    if home.runs.len() < candidates.iter().map(|list| list.len()).sum() {
        home.runs.keys().any(is_company)
    } else {
        candidates.into_iter().flatten().any(is_company)
    }
}

/// The simple names of the program's top-level classes.
struct Subjects<'p>(FxHashSet<&'p str>);

impl<'p> Subjects<'p> {
    fn of(suite: &Suite<'p>) -> Self {
        let program = suite.profile.classes.iter().filter(|class| class.role == Role::Program);
        Self(program.map(|class| outermost(&class.name)).collect())
    }

    /// `Cart` for `CartTest` and `CartTotalsTest`. A class such as `BugsTest` has none: it gathers tests by another rule.
    fn of_class(&self, test_class: &'p str) -> Option<&'p str> {
        let name = named_after(test_class);
        let word_ends = name.match_indices(char::is_uppercase).map(|(at, _)| at).chain([name.len()]);
        word_ends.rev().map(|end| &name[..end]).find(|prefix| self.0.contains(prefix))
    }

    /// The program classes that a test calls, if its source shows that it has nothing to do with its own class.
    fn called_instead(&self, suite: &Suite<'p>, row: TestIndex) -> FxHashSet<&'p str> {
        let (Some(own), Some(source), Some(compiled)) =
            (self.of_class(suite.home(row).1), suite.source(row), suite.declaration(row).compiled)
        else {
            return FxHashSet::default();
        };
        let calls = suite.classes.references(compiled).into_iter().filter(|member| member.descriptor.starts_with(b"("));
        let owners = calls.filter_map(|call| suite.profile.class_named(&binary_name(call.owner)));
        let called: FxHashSet<_> =
            owners.filter(|class| class.role == Role::Program).map(|class| outermost(&class.name)).collect();
        let is_unrelated = !called.contains(own) && source.node.tokens().all(|token| token.text() != own);
        if is_unrelated && suite.stands_alone(row) { called } else { FxHashSet::default() }
    }
}

fn outermost(class: &str) -> &str {
    short(class).split('$').next().unwrap_or(class)
}

/// `Cart` for `com.acme.CartTest` and `com.acme.TestCart`.
fn named_after(test_class: &str) -> &str {
    let name = outermost(test_class);
    let without_ending =
        ["TestCase", "Tests", "Test", "IT", "Spec"].iter().find_map(|ending| name.strip_suffix(ending));
    without_ending.or_else(|| name.strip_prefix("Test")).unwrap_or(name)
}

fn advise(suite: &Suite, row: TestIndex, opening: Opening) -> Advice {
    let (own, target) = (suite.home(row).1, suite.home(opening.beside).1);
    let (site, beside) = (suite.site(row, false), suite.site(opening.beside, true));
    let seen = format!(
        "{} runs like {} (similarity {:.2}), and like no test of its own class.",
        short(&site.id),
        short(&beside.id),
        opening.similarity
    );
    let reason = if opening.is_strong {
        format!(
            "{seen} It calls {}, and not what {} tests. Move it to {}.",
            named_after(target),
            short(own),
            short(target)
        )
    } else {
        format!("{seen} If they test the same thing, move it to {}.", short(target))
    };
    let grade = opening.is_strong.then_some(Grade::NamedForAnother);
    let mut advice = Advice::new(Kind::MoveTest, grade, (opening.similarity * 1e6) as usize, vec![site], reason);
    advice.target = Some(target.into());
    advice.sites.push(beside);
    advice
}
