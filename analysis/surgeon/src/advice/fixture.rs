//! Finds tests of a class that begin with the same set-up.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use suitescope_classfile::Assertions;
use suitescope_profile::points::is_subset;
use suitescope_profile::{ClassIndex, MethodIndex, TestIndex};
use suitescope_source::{Method, Node, TokenKind, Word};

use super::model::{Advice, Evidence, SharedSetUp, Site, Statement};
use super::set_up::SetUp;
use crate::suite::Suite;

/// Set-ups that begin alike.
struct Prefix {
    /// How many statements they share.
    length: usize,
    /// Positions among the class's set-ups.
    members: Vec<usize>,
}

/// A prefix that waits to become a group. The greatest goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Waiting {
    /// At most so many statements would go. It falls as other groups take the prefix's members.
    saving: usize,
    length: usize,
    prefix: Reverse<usize>,
}

pub(super) fn find(suite: &Suite) -> Vec<Advice> {
    let classes = rows_by_declaring_class(suite).into_par_iter();
    let advice =
        classes.map_init(Assertions::default, |assertions, (class, rows)| in_class(suite, assertions, class, &rows));
    advice.flatten().collect()
}

/// One row for each test as written: its first case, in the first class where no case fails.
fn rows_by_declaring_class(suite: &Suite) -> BTreeMap<ClassIndex, Vec<TestIndex>> {
    let mut classes: BTreeMap<ClassIndex, Vec<TestIndex>> = BTreeMap::new();
    for declaration in suite.declarations() {
        let Some(method) = declaration.compiled else { continue };
        let mut first_cases = declaration.rows.iter().copied().filter(|&row| suite.cases(row)[0] == row);
        if let Some(row) = first_cases.find(|&row| suite.is_advisable(row) && !suite.has_failing_case(row)) {
            classes.entry(method.class).or_default().push(row);
        }
    }
    classes
}

fn in_class(suite: &Suite, assertions: &mut Assertions, class: ClassIndex, rows: &[TestIndex]) -> Vec<Advice> {
    let set_ups: Vec<_> = rows.iter().filter_map(|&row| SetUp::of(suite, assertions, row)).collect();
    groups(&set_ups).iter().map(|group| advise(suite, class, &set_ups, group)).collect()
}

/// Every way in which a set-up begins.
fn prefixes(set_ups: &[SetUp]) -> Vec<Prefix> {
    // A trie: each prefix is known by the one before it and its last statement.
    let mut known: FxHashMap<(Option<usize>, &[Word]), usize> = FxHashMap::default();
    let mut prefixes = Vec::new();
    for (member, set_up) in set_ups.iter().enumerate() {
        let mut shorter = None;
        for (length, statement) in (1..).zip(&set_up.movable) {
            let prefix = *known.entry((shorter, statement)).or_insert(prefixes.len());
            if prefix == prefixes.len() {
                prefixes.push(Prefix { length, members: Vec::new() });
            }
            prefixes[prefix].members.push(member);
            shorter = Some(prefix);
        }
    }
    prefixes
}

/// The prefixes to propose. The one that saves most is formed first, and a test joins one only.
fn groups(set_ups: &[SetUp]) -> Vec<Prefix> {
    let prefixes = prefixes(set_ups);
    let mut queue = BinaryHeap::new();
    for (index, prefix) in prefixes.iter().enumerate() {
        if prefix.length > 1 && prefix.saving() > 0 {
            queue.push(Waiting { saving: prefix.saving(), length: prefix.length, prefix: Reverse(index) });
        }
    }

    let mut is_taken = vec![false; set_ups.len()];
    let mut groups = Vec::new();
    while let Some(waiting) = queue.pop() {
        let free = prefixes[waiting.prefix.0].members.iter().copied().filter(|&member| !is_taken[member]).collect();
        let group = Prefix { length: waiting.length, members: running_alike(set_ups, free, waiting.length) };
        if group.saving() == 0 {
            continue;
        }
        if group.saving() < waiting.saving {
            // Another prefix may now save more.
            queue.push(Waiting { saving: group.saving(), ..waiting });
            continue;
        }
        for &member in &group.members {
            is_taken[member] = true;
        }
        groups.push(group);
        // Members that ran other methods may yet form a group of their own.
        queue.push(waiting);
    }
    groups
}

impl Prefix {
    /// How many statements would go if all members shared one copy.
    fn saving(&self) -> usize {
        self.length * self.members.len().saturating_sub(1)
    }
}

/// The most members whose first `length` statements can have run the same program methods.
///
/// A test whose set-up ends there shows which those are. Where none does, nothing speaks against any member.
fn running_alike(set_ups: &[SetUp], members: Vec<usize>, length: usize) -> Vec<usize> {
    let ending_there = members.iter().map(|&member| &set_ups[member]).filter(|set_up| set_up.length == length);
    let possibilities: BTreeSet<&[MethodIndex]> = ending_there.map(|set_up| set_up.ran.as_slice()).collect();
    let agreeing = possibilities.into_iter().map(|ran| -> Vec<usize> {
        members.iter().copied().filter(|&member| can_have_run(&set_ups[member], length, ran)).collect()
    });
    agreeing.max_by_key(Vec::len).unwrap_or(members)
}

/// Whether the first `length` statements can have run just these methods. A longer set-up may have gone on to others.
fn can_have_run(set_up: &SetUp, length: usize, methods: &[MethodIndex]) -> bool {
    if set_up.length == length { set_up.ran == methods } else { is_subset(methods, &set_up.ran) }
}

fn advise(suite: &Suite, declaring_class: ClassIndex, set_ups: &[SetUp], group: &Prefix) -> Advice {
    let members: Vec<&SetUp> = group.members.iter().map(|&member| &set_ups[member]).collect();
    let shared = members[0].method.statements().take(group.length);
    let moving: Vec<Node> = shared.filter(|&statement| !leaves_test(statement)).collect();
    let calling = moving.iter().filter(|statement| statement.calls().next().is_some()).count();
    let fields: BTreeSet<usize> =
        members.iter().flat_map(|member| locals_needed_afterwards(member.method, group.length)).collect();

    let tests: Vec<_> = members.iter().map(|member| Site::of_test(suite, member.row)).collect();
    let set_up = SharedSetUp {
        tests: tests.clone(),
        class: suite.running_class(members[0].row).name.into(),
        declaring_class: suite.classes.row(declaring_class).name.clone(),
        length: group.length,
        has_early_return: moving.len() < group.length,
        calling,
        gain: (calling * (members.len() - 1)).saturating_sub(fields.len().saturating_sub(1)),
    };
    Advice::new(&tests, Evidence::SharedSetUp(set_up), moving.into_iter().map(Statement::of).collect())
}

/// Which of the locals that the first `length` statements declare are used after them, by order of declaration.
fn locals_needed_afterwards(method: Method, length: usize) -> Vec<usize> {
    let declared = method.statements().take(length).flat_map(Node::tokens).filter(|token| token.declares());
    let later: Vec<TokenKind> =
        method.statements().skip(length).flat_map(Node::tokens).map(|token| token.kind()).collect();
    declared.enumerate().filter(|(_, local)| later.contains(&local.kind())).map(|(order, _)| order).collect()
}

/// Whether a statement can return from the test, which it could not do from a fixture.
fn leaves_test(statement: Node) -> bool {
    statement.descendants().filter(|node| node.kind() == "return_statement").any(|exit| {
        let mut around_exit = exit.ancestors().take_while(|&node| statement.contains(node));
        around_exit.all(|node| !matches!(node.kind(), "lambda_expression" | "class_body"))
    })
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};
    use suitescope_specimens::java;

    use crate::{Kind, pretend};

    #[track_caller]
    fn check(ran: &str, expected: Expect) {
        let compiled = java(
            r#"
            import static org.junit.Assert.*;
            class Cart { void open() {} void add() {} void pay() {} boolean ok() { return true; } }
            class CartTest {
                void a() { Cart c = new Cart(); c.open(); c.add(); c.pay(); assertTrue(c.ok()); }
                void b() { Cart d = new Cart(); d.open(); d.add(); d.pay(); assertFalse(d.ok()); }
                void c() { Cart c = new Cart(); c.open(); c.add(); c.pay(); assertNotNull(c); }
                private Cart cart() { return new Cart(); }
                void helped() { Cart c = cart(); c.open(); c.add(); c.pay(); assertTrue(c.ok()); }
                void helpedToo() { Cart c = cart(); c.open(); c.add(); c.pay(); assertFalse(c.ok()); }
                void fewer() { Cart c = new Cart(); c.open(); c.add(); assertNotNull(c); }
                void opens() { Cart c = new Cart(); c.open(); assertTrue(c.ok()); }
                void opensToo() { Cart c = new Cart(); c.open(); assertNotNull(c); }
                void early() { Cart c = new Cart(); look(c); c.open(); c.add(); }
                void earlyToo() { Cart c = new Cart(); look(c); c.open(); c.pay(); }
                void look(Cart c) { assertNotNull(c); }
                void guarded() { Cart c = new Cart(); if (!c.ok()) return; c.open(); assertTrue(c.ok()); }
                void guardedToo() { Cart c = new Cart(); if (!c.ok()) return; c.open(); assertNotNull(c); }
                void each(int n) { Cart c = new Cart(); c.open(); n++; c.add(); assertTrue(c.ok()); }
                void eachToo(int n) { Cart c = new Cart(); c.open(); n++; c.add(); assertNotNull(c); }
            }
            "#,
        );
        expected.assert_eq(&pretend::advice(&compiled, ran, Kind::ExtractFixture));
    }

    #[test]
    fn a_helper_that_takes_more_lines_than_it_saves_is_worth_it_for_three_tests_and_not_for_two() {
        check(
            "CartTest#a: open add pay; CartTest#b: open add pay; CartTest#c: open add pay",
            expect!["strong, 4 of 4 statements: CartTest#a CartTest#b CartTest#c"],
        );
        check(
            "CartTest#a: open add pay; CartTest#b: open add pay",
            expect!["weak, 4 of 4 statements, NoShorter: CartTest#a CartTest#b"],
        );
    }

    #[test]
    fn tests_that_begin_with_their_helper_are_not_advised_again() {
        check("CartTest#helped: open add pay; CartTest#helpedToo: open add pay", expect!["none"]);
    }

    #[test]
    fn three_calls_are_too_few_for_two_tests() {
        check(
            "CartTest#a: open add pay; CartTest#fewer: open add",
            expect!["weak, 3 of 3 statements: CartTest#a CartTest#fewer"],
        );
    }

    #[test]
    fn equal_statements_are_shared_only_if_they_run_the_same_methods() {
        check(
            "CartTest#opens: open; CartTest#opensToo: open",
            expect!["weak, 2 of 2 statements: CartTest#opens CartTest#opensToo"],
        );
        check("CartTest#opens: open; CartTest#opensToo: open pay", expect!["none"]);
    }

    #[test]
    fn a_helper_that_asserts_ends_the_set_up() {
        check("CartTest#early: open; CartTest#earlyToo: open", expect!["none"]);
    }

    #[test]
    fn an_early_return_stays_behind() {
        check(
            "CartTest#guarded: open ok; CartTest#guardedToo: open ok",
            expect!["weak, 2 of 3 statements: CartTest#guarded CartTest#guardedToo"],
        );
    }

    #[test]
    fn the_set_up_moves_only_as_far_as_the_first_use_of_a_parameter() {
        check(
            "CartTest#each(int)[1]: open add; CartTest#eachToo(int)[1]: open add",
            expect!["weak, 2 of 2 statements: CartTest#each(int) CartTest#eachToo(int)"],
        );
    }
}
