//! Finds tests with the same methods, calls, receivers, lines and branches.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_patch::shape;
use suitescope_profile::TestIndex;
use suitescope_source::Method;

use super::model::{Advice, Evidence, Site, Statement};
use super::text;
use crate::footprints::{Footprint, Footprints};
use crate::suite::{DeclarationIndex, RunningClass, Suite};

/// Two or more tests with one footprint.
struct Group<'f> {
    /// One for each test as written; ascending.
    rows: Vec<TestIndex>,
    footprint: &'f Footprint<'f>,
}

/// A row whose source can be compared.
struct Written<'s> {
    row: TestIndex,
    method: Method<'s>,
}

pub(super) fn find(suite: &Suite, footprints: &Footprints) -> Vec<Advice> {
    let groups = groups(suite, footprints).into_par_iter().filter(|group| !is_merged_already(suite, &group.rows));
    let mut judged: Vec<_> = groups.map(|group| (judge(suite, footprints, &group), group)).collect();
    judged.sort_by_key(|(advice, group)| (advice.rank().grade, Reverse(group.rows.len())));

    // A test that has had its advice stays in a later group only as the partner of one that has not.
    let mut advised = FxHashSet::default();
    let mut all = Vec::new();
    for (advice, group) in judged {
        let (mut fresh, known): (Vec<TestIndex>, Vec<TestIndex>) =
            group.rows.iter().partition(|&&row| advised.insert(suite.declared_as(row)));
        let is_strong_news = advice.is_strong() && advice.sites().iter().any(|site| fresh.contains(&site.row));
        if known.is_empty() || is_strong_news {
            all.push(advice);
        } else if !fresh.is_empty() {
            if fresh.len() == 1 {
                fresh.push(known[0]);
                fresh.sort_unstable();
            }
            all.push(judge(suite, footprints, &Group { rows: fresh, ..group }));
        }
    }
    all
}

/// Whether each test only hands its own values to one helper, which is what merging them would come to.
fn is_merged_already(suite: &Suite, rows: &[TestIndex]) -> bool {
    let Some(calls) = rows.iter().map(|&row| text::sole_helper_call(suite, row)).collect::<Option<Vec<_>>>() else {
        return false;
    };
    let texts: FxHashSet<_> = calls.iter().map(|call| call.node.words()).collect();
    texts.len() == calls.len() && calls.iter().all(|call| call.name() == calls[0].name())
}

/// In the order of their first rows.
fn groups<'f>(suite: &Suite, footprints: &'f Footprints) -> Vec<Group<'f>> {
    let all = footprints.all.iter().map(|footprint| Group { rows: one_row_each(suite, footprint), footprint });
    let mut groups: Vec<_> = all.filter(|group| group.rows.len() > 1).collect();
    groups.sort_by_key(|group| group.rows[0]);
    // Inherited tests and cases meet again and again in the same company.
    let mut companies = FxHashSet::<Vec<DeclarationIndex>>::default();
    groups.retain(|group| companies.insert(group.rows.iter().map(|&row| suite.declared_as(row)).collect()));
    groups
}

/// One row for each test as written, from one class as far as that goes.
fn one_row_each(suite: &Suite, footprint: &Footprint) -> Vec<TestIndex> {
    let mut rows: Vec<_> = footprint.rows.iter().copied().filter(|&row| suite.is_advisable(row)).collect();
    let mut tests_by_class: FxHashMap<RunningClass, FxHashSet<DeclarationIndex>> = FxHashMap::default();
    for &row in &rows {
        tests_by_class.entry(suite.running_class(row)).or_default().insert(suite.declared_as(row));
    }
    rows.sort_by_key(|&row| Reverse(tests_by_class[&suite.running_class(row)].len()));
    let mut seen = FxHashSet::default();
    rows.retain(|&row| seen.insert(suite.declared_as(row)));
    rows.sort_unstable();
    rows
}

/// The strongest advice that the group's source bears out.
fn judge(suite: &Suite, footprints: &Footprints, group: &Group) -> Advice {
    let whole_tests = alike_in_every_case(suite, footprints, &group.rows);
    let mut everyone = Vec::new();
    let mut written = Vec::new();
    for &row in &group.rows {
        if !whole_tests.contains(&row) {
            everyone.push(Site::of_case(suite, row));
            continue;
        }
        everyone.push(Site::of_test(suite, row));
        // Empty bodies all read the same, and prove nothing.
        if let Some(method) = text::legible(suite, row).filter(|method| method.statements().next().is_some()) {
            written.push(Written { row, method });
        }
    }

    let copies = same_text(suite, &written);
    if let Some(first) = copies.first() {
        let is_within_a_class = copies.iter().any(|set| suite.running_class(set[0]) == suite.running_class(set[1]));
        let evidence = Evidence::SameText { sets: sites(suite, &copies), is_within_a_class };
        return Advice::new(&everyone, evidence, Statement::all_of(suite, first[0]));
    }
    let variants = only_values_differ(suite, &written);
    if let Some(first) = variants.first() {
        let evidence = Evidence::OnlyValuesDiffer { sets: sites(suite, &variants) };
        return Advice::new(&everyone, evidence, Statement::all_of(suite, first[0]));
    }
    let Footprint { calls, points, .. } = group.footprint;
    let evidence = Evidence::SameFootprint { tests: everyone.clone(), methods: calls.len(), points: points.len() };
    Advice::new(&everyone, evidence, Vec::new())
}

/// The rows whose test another matches case for case. Of any other row, only that one case is a duplicate.
fn alike_in_every_case(suite: &Suite, footprints: &Footprints, rows: &[TestIndex]) -> FxHashSet<TestIndex> {
    let keyed = rows.iter().map(|&row| {
        let of_cases: Vec<_> = suite.cases(row).iter().map(|&case| footprints.of_row(case)).collect();
        (of_cases, row)
    });
    sets_with_one_key(keyed).into_iter().flatten().collect()
}

fn sites(suite: &Suite, sets: &[Vec<TestIndex>]) -> Vec<Vec<Site>> {
    sets.iter().map(|set| set.iter().map(|&row| Site::of_test(suite, row)).collect()).collect()
}

/// The sets of tests that read the same, and share a class or need none.
fn same_text(suite: &Suite, written: &[Written]) -> Vec<Vec<TestIndex>> {
    let by_text = written.iter().map(|test| ((text::annotations(test.method), test.method.words()), test.row));
    let mut sets = Vec::new();
    for rows in sets_with_one_key(by_text) {
        sets.extend(sets_with_one_key(rows.into_iter().map(|row| (class_needed_by(suite, row), row))));
    }
    sets
}

/// The class without which a test's text would mean something else.
fn class_needed_by<'p>(suite: &Suite<'p>, row: TestIndex) -> Option<RunningClass<'p>> {
    if text::stands_alone(suite, row) { None } else { Some(suite.running_class(row)) }
}

/// The sets of tests of one class that differ only in literals, and whose names differ only in a running number.
fn only_values_differ(suite: &Suite, written: &[Written]) -> Vec<Vec<TestIndex>> {
    let mut keyed = Vec::new();
    for &Written { row, method } in written {
        let is_parameterized = suite.cases(row).len() > 1;
        if !is_parameterized
            && text::sole_helper_call(suite, row).is_none()
            && !names_ticket(method.name(), &suite.profile.test(row).class)
        {
            let name = without_digits(method.name());
            keyed.push(((suite.declaring_class(row), name, text::annotations(method), shape(method)), row));
        }
    }
    sets_with_one_key(keyed)
}

/// The sets of tests of one class that differ only in literals, whatever their names.
pub(super) fn of_one_shape(suite: &Suite, tests: &[Site]) -> Vec<Vec<TestIndex>> {
    let whole_tests = tests.iter().filter(|site| site.id.case().is_empty());
    sets_with_one_key(whole_tests.filter_map(|site| {
        let method = text::legible(suite, site.row)?;
        Some(((suite.declaring_class(site.row), text::annotations(method), shape(method)), site.row))
    }))
}

fn without_digits(name: &str) -> String {
    name.replace(is_digit, "")
}

fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit()
}

/// Whether a number in the name is that of a ticket, as in `testIssue12`, `testLang300` or `test15046`.
///
/// Such a test records a bug, which merging it away would hide.
fn names_ticket(name: &str, class: &str) -> bool {
    // A tracker's key is most often the project's name, which is also a package's.
    let packages = class.split('.').map(|part| part.trim_end_matches(is_digit));
    let keys: Vec<&str> =
        packages.chain(["bug", "issue", "ticket", "jira", "gh", "pr"]).filter(|key| key.len() > 1).collect();
    let name = name.to_lowercase();
    name.match_indices(is_digit).any(|(start, _)| {
        let (before, number) = name.split_at(start);
        let is_too_long_to_count_tests = number.bytes().take_while(u8::is_ascii_digit).count() > 2;
        is_too_long_to_count_tests || keys.iter().any(|key| before.trim_end_matches('_').ends_with(key))
    })
}

/// The sets of two or more rows with one key, in the order of their first rows.
fn sets_with_one_key<K: Ord>(keyed: impl IntoIterator<Item = (K, TestIndex)>) -> Vec<Vec<TestIndex>> {
    let mut by_key: BTreeMap<K, Vec<TestIndex>> = BTreeMap::new();
    for (key, row) in keyed {
        by_key.entry(key).or_default().push(row);
    }
    let mut sets: Vec<_> = by_key.into_values().filter(|rows| rows.len() > 1).collect();
    sets.sort();
    sets
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};
    use suitescope_specimens::java;

    use super::names_ticket;
    use crate::{Kind, pretend};

    #[track_caller]
    fn check(ran: &str, expected: Expect) {
        let compiled = java(
            r#"
            class Cart { int add(int n) { return n; } int size() { return 0; } }
            class CartTest {
                Cart cart = new Cart();
                void adds() { int n = 1; new Cart().add(n); }
                void copied() { int other = 1; /* a copy */ new Cart().add(other); }
                @org.junit.Test(timeout = 5) public void timed() { int n = 1; new Cart().add(n); }
                void adds1() { cart.add(1); }
                void adds2() { cart.add(2); }
                void issue1() { cart.add(3); }
                void issue2() { cart.add(4); }
                void twice1() { cart.add(1); cart.add(7); cart.add(7); cart.add(7); }
                void twice2() { cart.add(-2); cart.add(7); cart.add(7); cart.add(7); }
                void twice3() { cart.add(3); cart.add(7); cart.add(7); cart.add(7); }
                private void check(int n) { cart.add(n); }
                void merged1() { check(1); }
                void merged2() { check(2); }
                void each(int n) { cart.add(n); }
            }
            class ShopTest {
                Cart cart = new Cart();
                void adds() { int n = 1; new Cart().add(n); }
                void adds1() { cart.add(1); }
            }
            class HeirTest extends CartTest {}
            "#,
        );
        expected.assert_eq(&pretend::advice(&compiled, ran, Kind::Duplicate));
    }

    #[test]
    fn a_copy_is_strong_whatever_its_locals_and_comments() {
        check("CartTest#adds: add; CartTest#copied: add", expect!["strong, same text: CartTest#adds CartTest#copied"]);
    }

    #[test]
    fn a_copy_that_calls_more_often_or_fails_is_no_duplicate() {
        check("CartTest#adds: add; CartTest#copied: add*2", expect!["none"]);
        check("CartTest#adds: add; CartTest#copied: add FAILS", expect!["none"]);
    }

    #[test]
    fn another_annotation_makes_a_copy_weak() {
        check("CartTest#adds: add; CartTest#timed: add", expect!["weak, same footprint: CartTest#adds CartTest#timed"]);
    }

    #[test]
    fn a_copy_in_another_class_is_strong_only_if_it_uses_no_member() {
        check("CartTest#adds: add; ShopTest#adds: add", expect!["strong, same text: CartTest#adds ShopTest#adds"]);
        check(
            "CartTest#adds1: add; ShopTest#adds1: add",
            expect!["weak, same footprint: CartTest#adds1 ShopTest#adds1"],
        );
    }

    #[test]
    fn numbered_tests_that_differ_in_values_are_strong_unless_they_name_tickets() {
        check(
            "CartTest#twice1: add; CartTest#twice2: add; CartTest#twice3: add",
            expect!["strong, only values differ: CartTest#twice1 CartTest#twice2 CartTest#twice3"],
        );
        check(
            "CartTest#issue1: add; CartTest#issue2: add",
            expect!["weak, same footprint: CartTest#issue1 CartTest#issue2"],
        );
    }

    #[test]
    fn a_merge_that_is_no_shorter_is_weak_and_one_that_was_made_is_no_row() {
        check(
            "CartTest#adds1: add; CartTest#adds2: add",
            expect!["weak, only values differ, NoShorter: CartTest#adds1 CartTest#adds2"],
        );
        check("CartTest#merged1: add; CartTest#merged2: add", expect!["none"]);
    }

    #[test]
    fn a_test_is_no_duplicate_of_its_own_cases_or_heirs() {
        check("CartTest#each(int)[1]: add; CartTest#each(int)[2]: add", expect!["none"]);
        check("CartTest#adds: add; HeirTest#adds: add", expect!["none"]);
    }

    #[test]
    fn a_test_goes_by_its_case_where_only_that_is_a_duplicate() {
        check(
            "CartTest#adds: add; CartTest#each(int)[1]: add; CartTest#each(int)[2]: size",
            expect!["weak, same footprint: CartTest#adds CartTest#each(int)[1]"],
        );
    }

    #[test]
    fn a_running_number_is_no_ticket() {
        let class = "org.apache.commons.lang3.RangeTest";
        assert!(["testLang30", "testLANG_30", "issue7", "test15046"].iter().all(|name| names_ticket(name, class)));
        assert!(!["test1", "rounds_12", "testLang"].iter().any(|name| names_ticket(name, class)));
    }
}
