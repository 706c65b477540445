//! The figures and lists of one pair that the terminal and the Markdown summary both show.

use suitescope_classifier::{Category, Change, Pair, Row, Rule};
use suitescope_profile::TestRef;

use crate::text::count;

/// One pair beyond its eight counts.
pub struct Digest<'e> {
    pub remarks: Vec<Remark>,
    /// Offences against the rules, then flaky tests.
    pub attention: Vec<Listed<'e>>,
    /// The categorised tests, less those that only restate assertions. Renames and moves are a list of their own.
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

/// A titled list of tests.
pub struct Listed<'e> {
    pub title: String,
    /// The rule that forbids what it lists.
    pub rule: Option<Rule>,
    pub items: Vec<Item<'e>>,
}

/// A line of a list.
pub struct Item<'e> {
    /// `None` where it is about the pair as a whole.
    pub test: Option<&'e TestRef>,
    /// It may be empty, and may hold users' text.
    pub detail: String,
}

impl<'e> Digest<'e> {
    /// Leaves out every remark and list that has no test, but for `restated`.
    pub fn of(pair: &'e Pair) -> Self {
        Self { remarks: remarks(pair), attention: attention(pair), changes: changes(pair), restated: restated(pair) }
    }
}

impl<'e> Listed<'e> {
    /// The rows that have a detail.
    fn of(pair: &'e Pair, title: &str, detail_of: impl Fn(&Row) -> Option<String>) -> Self {
        let items = pair.tests.iter().filter_map(|row| Some(Item { test: Some(&row.id), detail: detail_of(row)? }));
        Self { title: title.into(), rule: None, items: items.collect() }
    }

    fn of_offences(pair: &'e Pair, rule: Rule) -> Self {
        let findings = pair.findings.iter().filter(|finding| finding.rule == rule);
        let items = findings.map(|finding| Item { test: finding.test.as_deref(), detail: finding.detail.clone() });
        Self { title: rule.meaning().into(), rule: Some(rule), items: items.collect() }
    }

    fn of_category(pair: &'e Pair, category: Category) -> Self {
        let (initial, rest) = category.meaning().split_at(1);
        Self::of(pair, &(initial.to_uppercase() + rest), |row| {
            let has_own_list = row.is_moved() || row.only_restates_assertions();
            (row.category == Some(category) && !has_own_list).then(|| effect(row))
        })
    }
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
    let mut lists = Vec::from(Rule::ALL.map(|rule| Listed::of_offences(pair, rule)));
    lists.push(Listed::of(pair, "Flaky", |row| row.flaky.then(|| "failed in the suite, and then passed alone".into())));
    lists.retain(|list| !list.items.is_empty());
    lists
}

fn changes(pair: &Pair) -> Vec<Listed<'_>> {
    let mut lists = Vec::from(Category::ALL.map(|category| Listed::of_category(pair, category)));
    lists.push(Listed::of(pair, "Renamed or moved", |row| Some(format!("now {}", row.renamed_to.as_ref()?))));
    lists.push(Listed::of(pair, "In no category", |row| {
        Some(format!("{}, {}", row.change.as_str(), row.reason?.meaning()))
    }));
    lists.retain(|list| !list.items.is_empty());
    lists
}

fn restated(pair: &Pair) -> Listed<'_> {
    Listed::of(pair, "Assertions rewritten around the same expected values", |row| {
        if row.only_restates_assertions() { Some(row.category?.meaning().into()) } else { None }
    })
}

/// The most telling thing that is known of a change: its effect on coverage, else its edits, else its failure.
fn effect(row: &Row) -> String {
    match (row.branches_lost, row.branches_gained) {
        (Some(0), _) => "redundant, as no branch is lost".into(),
        (Some(lost), _) => format!("loses {}", count(lost, "branch")),
        (_, Some(gained)) if row.covers_changed_code == Some(true) => {
            format!("gains {}, runs changed code", count(gained, "branch"))
        }
        (_, Some(gained)) => format!("gains {}", count(gained, "branch")),
        _ if row.repairs.is_empty() => row.failure.as_deref().and_then(|text| text.lines().next()).unwrap_or("").into(),
        _ => row.repairs.iter().map(|kind| kind.meaning()).collect::<Vec<_>>().join("; "),
    }
}
