//! Finds tests of a class that begin with the same set-up.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use suitescope_classfile::{Assertions, op, text as decoded};
use suitescope_profile::{ClassIndex, MethodIndex, TestIndex};
use suitescope_source::{Method, Node, TokenKind, Word, words};

use super::{Advice, Grade, Kind, count, listing, short, text};
use crate::Suite;
use suitescope_profile::points::is_subset;

/// The statements of a test that come before the one with its first assertion.
struct SetUp<'s> {
    row: TestIndex,
    method: Method<'s>,
    /// Those of them that could move: the leading ones that use no parameter of the test.
    movable: Vec<Vec<Word<'s>>>,
    length: usize,
    /// The program methods that had run by then; sorted.
    ran: Vec<MethodIndex>,
}

pub(super) fn find(suite: &Suite) -> Vec<Advice> {
    let mut classes: BTreeMap<ClassIndex, Vec<TestIndex>> = BTreeMap::new();
    for declaration in &suite.declarations {
        let is_sound = |&row: &TestIndex| {
            suite.is_advisable(row)
                && suite.cases(row).iter().all(|&case| !suite.profile.test(case).outcome.is_failure())
        };
        let mut firsts = declaration.rows.iter().copied().filter(|&row| suite.cases(row)[0] == row);
        if let (Some(method), Some(row)) = (declaration.compiled, firsts.find(is_sound)) {
            classes.entry(method.class).or_default().push(row);
        }
    }
    let in_class = |assertions: &mut Assertions, (_, rows): (ClassIndex, Vec<TestIndex>)| {
        let set_ups: Vec<_> = rows.into_iter().filter_map(|row| SetUp::of(suite, assertions, row)).collect();
        groups(&set_ups).into_iter().map(|(length, members)| advise(suite, length, &members)).collect::<Vec<_>>()
    };
    classes.into_par_iter().map_init(Assertions::default, in_class).flatten().collect()
}

impl<'s> SetUp<'s> {
    fn of(suite: &'s Suite, assertions: &mut Assertions, row: TestIndex) -> Option<Self> {
        let method = suite.legible(row).filter(|method| method.statements().nth(2).is_some())?;
        let length = first_assertion(suite, assertions, row, method)?;
        let parameters: Vec<_> = method.parameters().flat_map(Node::tokens).filter(|token| token.declares()).collect();
        let is_free =
            |statement: &Node| !statement.tokens().any(|used| parameters.iter().any(|one| one.kind() == used.kind()));
        let statements: Vec<_> = method.statements().take(length).take_while(is_free).collect();
        let mut all = words(statements.iter().flat_map(|statement| statement.tokens())).into_iter();
        let movable =
            statements.iter().map(|statement| all.by_ref().take(statement.tokens().len()).collect()).collect();
        let calls = suite.cases(row).iter().flat_map(|&case| &suite.profile.test(case).calls);
        let ran: BTreeSet<_> = calls.filter(|call| call.calls_before_assertion > 0).map(|call| call.method).collect();
        Some(Self { row, method, movable, length, ran: ran.into_iter().collect() })
    }
}

/// The position of the first statement that asserts. The class file knows which calls do, helpers included.
fn first_assertion(suite: &Suite, assertions: &mut Assertions, row: TestIndex, method: Method) -> Option<usize> {
    let compiled = suite.declaration(row).compiled?;
    let class = suite.classes.get(compiled.class);
    let code = class.code(suite.classes.member(compiled)).ok()??;
    let found = assertions.find(&suite.classes, class, &code);
    // A line can hold several statements, so the statement must also have the right kind of thing in it.
    let holds = |statement: Node, &index: &u32| {
        let instruction = &code.instructions[index as usize];
        let has = |kinds: &[&str]| statement.descendants().any(|node| kinds.contains(&node.kind()));
        let callee = instruction.constant().and_then(|constant| class.pool.member(constant).ok());
        (instruction.line == 0 || statement.lines().contains(&instruction.line.into()))
            && match (instruction.op, callee.map(|callee| decoded(callee.name))) {
                (op::GETSTATIC, _) => has(&["assert_statement"]),
                (op::INVOKEDYNAMIC, _) => has(&["lambda_expression", "method_reference"]),
                (_, Some(name)) if name == "<init>" => has(&["object_creation_expression"]),
                (_, Some(name)) if !name.starts_with("access$") => statement.calls().any(|call| call.name() == name),
                _ => true,
            }
    };
    method.statements().position(|statement| found.iter().any(|index| holds(statement, index)))
}

/// Groups with how many statements they share. The one that saves most is formed first, and a test joins one only.
fn groups<'a, 's>(set_ups: &'a [SetUp<'s>]) -> Vec<(usize, Vec<&'a SetUp<'s>>)> {
    // A trie: each prefix is known by the one before it and its last statement.
    let mut known: FxHashMap<(Option<usize>, &[Word]), usize> = FxHashMap::default();
    let mut prefixes: Vec<(usize, Vec<usize>)> = Vec::new();
    for (member, set_up) in set_ups.iter().enumerate() {
        let mut before = None;
        for (position, statement) in set_up.movable.iter().enumerate() {
            let prefix = *known.entry((before, statement)).or_insert_with(|| {
                prefixes.push((position + 1, Vec::new()));
                prefixes.len() - 1
            });
            prefixes[prefix].1.push(member);
            before = Some(prefix);
        }
    }
    let saved = |length: usize, members: usize| length * members.saturating_sub(1);
    let worthwhile = prefixes.iter().enumerate().filter(|(_, (length, members))| *length > 1 && members.len() > 1);
    let mut queue: BinaryHeap<_> = worthwhile
        .map(|(prefix, (length, members))| (saved(*length, members.len()), *length, Reverse(prefix)))
        .collect();
    let mut taken = vec![false; set_ups.len()];
    let mut groups = Vec::new();
    while let Some((bound, length, Reverse(prefix))) = queue.pop() {
        let free: Vec<usize> = prefixes[prefix].1.iter().copied().filter(|&member| !taken[member]).collect();
        let members = running_alike(set_ups, free, length);
        match saved(length, members.len()) {
            0 => continue,
            less if less < bound => queue.push((less, length, Reverse(prefix))),
            _ => {
                members.iter().for_each(|&member| taken[member] = true);
                groups.push((length, members.iter().map(|&member| &set_ups[member]).collect()));
                queue.push((bound, length, Reverse(prefix)));
            }
        }
    }
    groups
}

/// The most tests whose first `length` statements can have run the same program methods.
///
/// A test whose set-up ends there shows which those are. One whose set-up goes on must have run at least those.
fn running_alike(set_ups: &[SetUp], members: Vec<usize>, length: usize) -> Vec<usize> {
    let exact = members.iter().map(|&member| &set_ups[member]).filter(|set_up| set_up.length == length);
    let agreeing = |ran: &Vec<MethodIndex>| {
        let agrees =
            |set_up: &SetUp| if set_up.length == length { set_up.ran == *ran } else { is_subset(ran, &set_up.ran) };
        members.iter().copied().filter(|&member| agrees(&set_ups[member])).collect::<Vec<_>>()
    };
    let seen: BTreeSet<_> = exact.map(|set_up| &set_up.ran).collect();
    seen.into_iter().map(agreeing).max_by_key(Vec::len).unwrap_or(members)
}

fn advise(suite: &Suite, length: usize, members: &[&SetUp]) -> Advice {
    let shared: Vec<Node> =
        members[0].method.statements().take(length).filter(|&statement| !leaves_test(statement)).collect();
    let what = if shared.len() < length { "all but the early return" } else { "them" };
    let needed: BTreeSet<usize> = members.iter().flat_map(|member| needed_afterwards(member.method, length)).collect();
    let calling = shared.iter().filter(|statement| statement.calls().next().is_some()).count();
    let gain = (calling * (members.len() - 1)).saturating_sub(needed.len().saturating_sub(1));
    let grade = (calling >= 3 && gain >= 4).then_some(Grade::SharedSetUp);

    let sites: Vec<_> = members.iter().map(|member| suite.site(member.row, false)).collect();
    let (class, quote) = (suite.home(members[0].row).1, text::quote(shared));
    let declaring =
        suite.declaring_class(members[0].row).map_or(class, |index| &suite.profile.classes[index as usize].name);
    let reason = format!(
        "{} begin with the same {}. Move {what} into a fixture or a helper of {}: {}",
        listing(&sites),
        count(length, "statement"),
        short(declaring),
        quote.join(" "),
    );
    Advice { target: Some(class.into()), quote, ..Advice::new(Kind::ExtractFixture, grade, gain, sites, reason) }
}

/// Which of the locals that the first `length` statements declare are used after them, by order of declaration.
fn needed_afterwards(method: Method, length: usize) -> Vec<usize> {
    let declared = method.statements().take(length).flat_map(Node::tokens).filter(|token| token.declares());
    let later: Vec<TokenKind> =
        method.statements().skip(length).flat_map(Node::tokens).map(|token| token.kind()).collect();
    declared.enumerate().filter(|(_, local)| later.contains(&local.kind())).map(|(order, _)| order).collect()
}

/// Whether a statement can return from the test, which it could not do from a fixture.
fn leaves_test(statement: Node) -> bool {
    statement.descendants().filter(|node| node.kind() == "return_statement").any(|exit| {
        let mut within = exit.ancestors().take_while(|&node| statement.contains(node));
        within.all(|node| !matches!(node.kind(), "lambda_expression" | "class_body"))
    })
}
