//! The figures and lists that the terminal and the Markdown summary both show.

use suitescope_classifier::{Category, Change, Evolution, Pair, Repair, Row, Rule};

/// How often each kind of edit occurs. A test with several kinds counts under each.
pub struct RepairTally {
    /// The kinds that occur, commonest first, each with its number of repaired and of refactored tests.
    pub kinds: Vec<(Repair, usize, usize)>,
    pub repaired: usize,
    /// Of the repaired tests, those whose every edit is to an assertion.
    pub only_assertions: usize,
}

impl RepairTally {
    pub fn of(evolution: &Evolution) -> Self {
        let rows = |category| evolution.rows().filter(move |row| row.category == Some(category));
        let having = |category, kind| rows(category).filter(|row| row.repairs.contains(&kind)).count();
        let tally = |kind| (kind, having(Category::Repaired, kind), having(Category::Refactored, kind));
        let mut kinds: Vec<_> = Repair::ALL.map(tally).into_iter().filter(|(_, a, b)| a + b > 0).collect();
        kinds.sort_by_key(|&(_, repaired, refactored)| std::cmp::Reverse((repaired, refactored)));
        let only_assertions = rows(Category::Repaired).filter(|row| row.repairs.iter().all(|it| it.is_to_assertion()));
        Self { kinds, repaired: rows(Category::Repaired).count(), only_assertions: only_assertions.count() }
    }
}

/// A titled list of tests, each with a remark.
pub struct Listed<'e> {
    pub title: String,
    /// The rule that forbids what it lists.
    pub rule: Option<Rule>,
    pub items: Vec<(Option<&'e str>, String)>,
}

/// One pair beyond its eight counts.
pub struct Digest<'e> {
    /// Tests that are outside the counts or folded, as a number and what it counts.
    pub remarks: Vec<(usize, &'static str)>,
    /// Offences against the rules, then flaky tests.
    pub attention: Vec<Listed<'e>>,
    /// The categorised tests, less those that only restate assertions. Renames and moves are a list of their own.
    pub changes: Vec<Listed<'e>>,
    /// The tests that only restate assertions, which a summary folds into one remark.
    pub restated: Listed<'e>,
}

impl<'e> Digest<'e> {
    pub fn of(pair: &'e Pair) -> Self {
        let count = |is: fn(&Row) -> bool| pair.tests.iter().filter(|row| is(row)).count();
        let remarks = [
            (count(|row| row.renamed_to.is_some()), "renamed or moved"),
            (count(Row::only_restates_assertions), "with assertions rewritten around the same expected values"),
            (count(|row| row.reason.is_some()), "changed, but failing or skipped, so in no category"),
            (count(|row| row.change == Change::Indirect), "changed only through a fixture or helper"),
            (count(|row| row.change == Change::Unchanged), "unchanged"),
        ];
        let list = |title: &str, remark: &dyn Fn(&Row) -> Option<String>| Listed {
            title: title.into(),
            rule: None,
            items: pair.tests.iter().filter_map(|row| Some((Some(row.id.as_str()), remark(row)?))).collect(),
        };
        let offences = Rule::ALL.map(|rule| {
            let findings = pair.findings.iter().filter(|finding| finding.rule == rule);
            let items = findings.map(|finding| (finding.test.as_deref(), finding.detail.clone())).collect();
            Listed { title: rule.meaning().into(), rule: Some(rule), items }
        });
        let flaky = list("Flaky", &|row| row.flaky.then(|| "failed in the suite, and then passed alone".into()));
        let is_listed = |row: &Row| !row.is_moved() && !row.only_restates_assertions();
        let categories = Category::ALL.map(|category| {
            let title = category.meaning()[..1].to_uppercase() + &category.meaning()[1..];
            list(&title, &|row| (row.category == Some(category) && is_listed(row)).then(|| remark(row)))
        });
        let others = [
            list("Renamed or moved", &|row| row.renamed_to.as_ref().map(|to| format!("now {to}"))),
            list("In no category", &|row| Some(format!("{}, {}", row.change.as_str(), row.reason?.meaning()))),
        ];
        let filled = |list: &Listed| !list.items.is_empty();
        Self {
            remarks: remarks.into_iter().filter(|&(count, _)| count > 0).collect(),
            attention: offences.into_iter().chain([flaky]).filter(filled).collect(),
            restated: list("Assertions rewritten around the same expected values", &|row| {
                row.category.filter(|_| row.only_restates_assertions()).map(|category| category.meaning().into())
            }),
            changes: categories.into_iter().chain(others).filter(filled).collect(),
        }
    }
}

fn remark(row: &Row) -> String {
    let branches = |count: usize| format!("{count} {}", if count == 1 { "branch" } else { "branches" });
    match (row.branches_lost, row.branches_gained) {
        (Some(0), _) => "redundant, as no branch is lost".into(),
        (Some(lost), _) => format!("loses {}", branches(lost)),
        (_, Some(gained)) if row.covers_changed_code == Some(true) => {
            format!("gains {}, runs changed code", branches(gained))
        }
        (_, Some(gained)) => format!("gains {}", branches(gained)),
        _ if row.repairs.is_empty() => row.failure.as_deref().and_then(|text| text.lines().next()).unwrap_or("").into(),
        _ => row.repairs.iter().map(|kind| kind.meaning()).collect::<Vec<_>>().join("; "),
    }
}
