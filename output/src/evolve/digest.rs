//! The figures and lists of one pair that the terminal and the Markdown summary both show.

use suitescope_classifier::{Category, Change, Flakiness, Pair, Row, Rule};
use suitescope_profile::TestRef;

use super::list::{Item, Listed};
use super::review;
use crate::text::count;

/// One pair beyond its eight counts.
pub struct Digest<'e> {
    pub remarks: Vec<Remark>,
    /// Offences against the rules, then flaky tests.
    pub attention: Vec<Listed<'e>>,
    /// How well the program's changed lines are tested, in words.
    pub reach: Option<String>,
    /// Untested lines, surviving mutants and changed expected values.
    pub review: Vec<Listed<'e>>,
    /// The tests of each category. Renames and moves are a list of their own.
    pub changes: Vec<Listed<'e>>,
    /// The tests that only restate assertions, which a summary folds into one remark.
    pub restated: Listed<'e>,
}

/// A number of tests that are outside the counts, or that the lists fold away.
pub struct Remark {
    pub tests: usize,
    /// Follows the number.
    pub what: &'static str,
}

impl<'e> Digest<'e> {
    /// Leaves out every remark and list that has no test, but for `restated`.
    pub fn of(pair: &'e Pair) -> Self {
        Self {
            remarks: remarks(pair),
            attention: attention(pair),
            reach: review::reach(pair),
            review: review::lists(pair),
            changes: changes(pair),
            restated: restated(pair),
        }
    }
}

/// The rows that have a detail.
fn list<'e>(pair: &'e Pair, title: &str, detail_of: impl Fn(&Row) -> Option<String>) -> Listed<'e> {
    Listed::new(title, pair.tests.iter().filter_map(|row| Some(Item::of(row, detail_of(row)?))))
}

fn offences(pair: &Pair, rule: Rule) -> Listed<'_> {
    let items = pair.findings.iter().filter(|finding| finding.rule == rule).map(|finding| {
        let position = finding.test.as_ref().and_then(|id| pair.tests.binary_search_by(|row| row.id.cmp(id)).ok());
        let detail = finding.detail.clone();
        match position.map(|position| &pair.tests[position]) {
            Some(row @ Row { flakiness: Some(flakiness), .. }) if rule == Rule::Regression => {
                Item::of(row, format!("{}; {detail}", dependence(flakiness)))
            }
            Some(row) => Item::of(row, detail),
            None => Item { test: finding.test.as_deref(), detail, ..Item::default() },
        }
    });
    Listed { rule: Some(rule), ..Listed::new(rule.meaning(), items) }
}

fn of_category(pair: &Pair, category: Category) -> Listed<'_> {
    let (initial, rest) = category.meaning().split_at(1);
    let rows = pair.tests.iter().filter(|row| row.category == Some(category) && !row.is_moved());
    let (folded, shown): (Vec<_>, Vec<_>) = rows.partition(|row| row.only_restates_assertions());
    let items = shown.into_iter().map(|row| Item::of(row, effect(row)));
    Listed { folded: folded.len(), ..Listed::new(&(initial.to_uppercase() + rest), items) }
}

fn remarks(pair: &Pair) -> Vec<Remark> {
    let remark =
        |what, holds: fn(&Row) -> bool| Remark { tests: pair.tests.iter().filter(|row| holds(row)).count(), what };
    let mut remarks = vec![
        remark("renamed or moved", |row| row.renamed_to.is_some()),
        remark("with assertions rewritten around the same expected values", Row::only_restates_assertions),
        remark("changed, but failing or skipped, so in no category", |row| row.reason.is_some()),
        remark("changed only through a fixture or helper", |row| row.change == Change::Indirect),
        remark("unchanged", |row| row.change == Change::Unchanged),
    ];
    remarks.retain(|remark| remark.tests > 0);
    remarks
}

fn attention(pair: &Pair) -> Vec<Listed<'_>> {
    let mut lists = Vec::from(Rule::ALL.map(|rule| offences(pair, rule)));
    lists.push(list(pair, "Flaky", |row| {
        let evidence = row.flakiness.as_ref().map(dependence);
        row.flaky.then(|| evidence.unwrap_or("failed in the suite, and then passed alone".into()))
    }));
    lists.retain(|list| !list.items.is_empty());
    lists
}

fn changes(pair: &Pair) -> Vec<Listed<'_>> {
    let mut lists = Vec::from(Category::ALL.map(|category| of_category(pair, category)));
    lists.push(list(pair, "Renamed or moved", |row| Some(format!("now {}", row.renamed_to.as_ref()?))));
    lists.push(list(pair, "In no category", |row| Some(format!("{}, {}", row.change.as_str(), row.reason?.meaning()))));
    lists.push(list(pair, "Changed only through a fixture or helper", |row| {
        let helpers: Vec<_> = row.changed_helpers.iter().map(|id| TestRef::new(id).short()).collect();
        (row.change == Change::Indirect).then(|| helpers.join(", "))
    }));
    lists.retain(|list| list.size() > 0);
    lists
}

fn restated(pair: &Pair) -> Listed<'_> {
    list(pair, "Assertions rewritten around the same expected values", |row| {
        if row.only_restates_assertions() { Some(row.category?.meaning().into()) } else { None }
    })
}

fn dependence(Flakiness { kind, because_of, state }: &Flakiness) -> String {
    let mut text = kind.meaning().to_owned();
    if !because_of.is_empty() {
        text += &format!(" {}", because_of.iter().map(|test| test.as_str()).collect::<Vec<_>>().join(" and "));
    }
    if !state.is_empty() {
        text += &format!(", through {}", state.join(", "));
    }
    text
}

/// The most telling things that are known of a change: its edits and its effects, or else its failure.
fn effect(row: &Row) -> String {
    let mut parts: Vec<String> = row.repairs.iter().map(|kind| kind.meaning().into()).collect();
    // Coverage alone cannot show that a test checked nothing of its own.
    match (row.branches_lost, row.mutants_lost) {
        (Some(0), Some(0)) => parts.push("redundant, as no branch and no kill is lost".into()),
        (Some(0), None) => parts.push("loses no branch; whether it loses kills is unknown".into()),
        (branches, kills) => parts.extend(amounts(branches, kills).map(|amounts| format!("loses {amounts}"))),
    }
    parts.extend(amounts(row.branches_gained, row.mutants_gained).map(|amounts| format!("gains {amounts}")));
    parts.extend((row.covers_changed_code == Some(true)).then(|| "runs changed code".into()));
    if parts.is_empty() {
        return row.failure.as_deref().and_then(|text| text.lines().next()).unwrap_or("").into();
    }
    parts.join("; ")
}

/// `1 branch and 2 kills`, as far as each is known.
fn amounts(branches: Option<usize>, kills: Option<usize>) -> Option<String> {
    let known = [branches.map(|amount| count(amount, "branch")), kills.map(|amount| count(amount, "kill"))];
    known.into_iter().flatten().reduce(|first, second| format!("{first} and {second}"))
}
