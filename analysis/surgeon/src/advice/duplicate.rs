//! Finds tests with the same methods, calls, receivers, lines and branches.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_profile::TestIndex;
use suitescope_source::{Method, Word};

use super::{Advice, Grade, Kind, Site, count, listing, text};
use crate::Suite;
use crate::runs::{Run, Runs};

pub(super) fn find(suite: &Suite, runs: &Runs) -> Vec<Advice> {
    let groups = runs.all.iter().map(|run| (one_row_each(suite, run), run)).filter(|(rows, _)| rows.len() > 1);
    let mut groups: Vec<_> = groups.collect();
    groups.sort_by_key(|(rows, _)| rows[0]);
    // Inherited tests and cases meet again and again in the same company.
    let mut companies = FxHashSet::default();
    let company = |rows: &[TestIndex]| rows.iter().map(|&row| suite.declared_as(row)).collect::<Vec<_>>();
    groups.retain(|(rows, _)| companies.insert(company(rows)));
    let mut judged: Vec<_> =
        groups.into_par_iter().map(|(rows, run)| (judge(suite, runs, &rows, run), rows, run)).collect();
    judged.sort_by_key(|(advice, rows, _)| (advice.worth.0, std::cmp::Reverse(rows.len())));

    // A test that has had its advice stays in a later group only as the partner of one that has not.
    let mut advised = FxHashSet::default();
    let mut once = |(advice, rows, run): (Advice, Vec<TestIndex>, &Run)| {
        let (mut fresh, known): (Vec<_>, Vec<_>) =
            rows.iter().partition(|&&row| advised.insert(suite.declared_as(row)));
        if known.is_empty() || advice.strong && advice.sites.iter().any(|site| fresh.contains(&site.row)) {
            return Some(advice);
        }
        fresh.extend(known.first().filter(|_| fresh.len() == 1));
        fresh.sort_unstable();
        (fresh.len() > 1).then(|| judge(suite, runs, &fresh, run))
    };
    judged.into_iter().filter_map(&mut once).collect()
}

/// One row for each test as written, from one class as far as that goes.
fn one_row_each(suite: &Suite, run: &Run) -> Vec<TestIndex> {
    let mut rows: Vec<_> = run.tests.iter().copied().filter(|&row| suite.is_advisable(row)).collect();
    let mut sizes: FxHashMap<_, FxHashSet<_>> = FxHashMap::default();
    for &row in &rows {
        sizes.entry(suite.home(row)).or_default().insert(suite.declared_as(row));
    }
    rows.sort_by_key(|&row| std::cmp::Reverse(sizes[&suite.home(row)].len()));
    let mut seen = FxHashSet::default();
    rows.retain(|&row| seen.insert(suite.declared_as(row)));
    rows.sort_unstable();
    rows
}

fn judge(suite: &Suite, runs: &Runs, rows: &[TestIndex], run: &Run) -> Advice {
    // A test goes by its own id when another runs like it case for case.
    let all_runs = |row| suite.cases(row).iter().map(|&case| runs.of_test[case as usize]).collect::<Vec<_>>();
    let mut alike: FxHashMap<_, Vec<_>> = FxHashMap::default();
    rows.iter().for_each(|&row| alike.entry(all_runs(row)).or_default().push(row));
    let whole: FxHashSet<_> = alike.values().filter(|rows| rows.len() > 1).flatten().copied().collect();
    let sites = |rows: &[TestIndex]| rows.iter().map(|&row| suite.site(row, !whole.contains(&row))).collect::<Vec<_>>();

    let legible = rows.iter().filter(|row| whole.contains(row)).filter_map(|&row| Some((row, suite.legible(row)?)));
    let written: Vec<_> = legible.filter(|(_, method)| method.statements().next().is_some()).collect();
    let everyone = Advice::new(Kind::Duplicate, None, run.points.len(), sites(rows), String::new());
    let (grade, sets) = match same_text(suite, &written) {
        sets if sets.is_empty() => (Grade::OnlyValuesDiffer, only_values_differ(suite, &written)),
        sets => (Grade::SameText, sets),
    };
    if sets.is_empty() {
        let reason = format!(
            "{} run the same {} equally often, over the same lines and branches. They may still check different values. \
             If they do not, merge them, or run all but one less often.",
            listing(&everyone.sites),
            count(run.calls.len(), "method"),
        );
        return Advice { reason, ..everyone };
    }
    let named: Vec<Vec<Site>> = sets.iter().map(|set| sites(set)).collect();
    let who = named.iter().map(|set| listing(set)).collect::<Vec<_>>().join("; also ");
    let first = suite.source(sets[0][0]).into_iter().flat_map(Method::statements);
    let (score, reason) = match grade {
        Grade::SameText => (
            sets.iter().filter(|set| suite.home(set[0]) == suite.home(set[1])).count().min(1),
            format!(
                "The same text, and the same run: {who}. One was probably copied and meant to test something else: \
                 make it do what its name says, or else merge them."
            ),
        ),
        _ => (
            sets.iter().map(Vec::len).sum(),
            format!(
                "The same run, and the same text but for its values: {who}. Merge them into one parameterized test."
            ),
        ),
    };
    let strong = Advice::new(Kind::Duplicate, Some(grade), score, named.concat(), reason);
    Advice { tests: everyone.tests, quote: text::quote(first), ..strong }
}

/// The sets of tests that read the same, and share a class or need none.
fn same_text(suite: &Suite, written: &[(TestIndex, Method)]) -> Vec<Vec<TestIndex>> {
    let keyed = written.iter().map(|&(row, method)| ((text::annotations(method), method.words()), row));
    let by_class = |rows: Vec<TestIndex>| {
        sets(rows.into_iter().map(|row| ((!suite.stands_alone(row)).then(|| suite.home(row)), row)))
    };
    sets(keyed).into_iter().flat_map(by_class).collect()
}

/// The sets of tests of one class that differ only in literals, and whose names differ only in a running number.
fn only_values_differ(suite: &Suite, written: &[(TestIndex, Method)]) -> Vec<Vec<TestIndex>> {
    let without_digits = |name: &str| name.replace(|letter: char| letter.is_ascii_digit(), "");
    let shape = |method: Method| -> Vec<String> {
        let blur = |word| match word {
            Word::Literal(_) => String::new(),
            Word::Name(name) => without_digits(name),
            Word::Symbol(symbol) => symbol.into(),
            Word::Local(number) => number.to_string(),
        };
        method.words().into_iter().map(blur).collect()
    };
    let plain = written.iter().filter(|&&(row, method)| {
        suite.cases(row).len() == 1 && !names_ticket(method.name(), &suite.profile.test(row).class)
    });
    sets(plain.map(|&(row, method)| {
        ((suite.declaring_class(row), without_digits(method.name()), text::annotations(method), shape(method)), row)
    }))
}

/// Whether a number in the name is that of a ticket, as in `testIssue12`, `testLang300` or `test15046`.
fn names_ticket(name: &str, class: &str) -> bool {
    let name = name.to_lowercase();
    let packages = class.split('.').map(|part| part.trim_end_matches(|letter: char| letter.is_ascii_digit()));
    let keys: Vec<&str> =
        packages.chain(["bug", "issue", "ticket", "jira", "gh", "pr"]).filter(|key| key.len() > 1).collect();
    let mut starts = name.match_indices(|letter: char| letter.is_ascii_digit()).map(|(at, _)| name.split_at(at));
    starts.any(|(before, number)| {
        number.bytes().take_while(u8::is_ascii_digit).count() > 2
            || keys.iter().any(|key| before.trim_end_matches('_').ends_with(key))
    })
}

/// The sets of two or more rows with one key, in the order of their first rows.
fn sets<K: Ord>(keyed: impl Iterator<Item = (K, TestIndex)>) -> Vec<Vec<TestIndex>> {
    let mut by_key: BTreeMap<K, Vec<TestIndex>> = BTreeMap::new();
    keyed.for_each(|(key, row)| by_key.entry(key).or_default().push(row));
    let mut sets: Vec<_> = by_key.into_values().filter(|rows| rows.len() > 1).collect();
    sets.sort();
    sets
}

#[cfg(test)]
mod tests {
    use super::names_ticket;

    #[test]
    fn a_running_number_is_no_ticket() {
        let class = "org.apache.commons.lang3.RangeTest";
        assert!(["testLang30", "testLANG_30", "issue7", "test15046"].iter().all(|name| names_ticket(name, class)));
        assert!(!["test1", "rounds_12", "testLang"].iter().any(|name| names_ticket(name, class)));
    }
}
