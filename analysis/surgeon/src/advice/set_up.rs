//! A test's set-up: the statements that come before the one with its first assertion.

use std::collections::BTreeSet;

use suitescope_classfile::{Assertions, ClassFile, Instruction, op};
use suitescope_profile::{MethodIndex, TestIndex};
use suitescope_source::{Method, Node, Word, words};

use super::text;
use crate::suite::Suite;

pub(super) struct SetUp<'s> {
    pub row: TestIndex,
    pub method: Method<'s>,
    /// How many statements it has.
    pub length: usize,
    /// The words of those that could move to a fixture: the leading ones that use no parameter of the test.
    pub movable: Vec<Vec<Word<'s>>>,
    /// The program methods that had run by its end; sorted.
    pub ran: Vec<MethodIndex>,
}

impl<'s> SetUp<'s> {
    /// `None` without source or an assertion, where there is no room for two statements ahead of one, and where a
    /// helper holds the set-up already.
    pub fn of(suite: &'s Suite, assertions: &mut Assertions, row: TestIndex) -> Option<Self> {
        let method = text::legible(suite, row)?;
        // A test that begins by calling for its set-up has had this advice.
        let first_call = method.statements().next().and_then(text::helper_call);
        if method.statements().take(3).count() < 3 || first_call.is_some_and(|call| call.arguments().next().is_none()) {
            return None;
        }
        let length = first_assertion(suite, assertions, row, method)?;
        let calls = suite.cases(row).iter().flat_map(|&case| &suite.profile.test(case).calls);
        let ran: BTreeSet<_> = calls.filter(|call| call.calls_before_assertion > 0).map(|call| call.method).collect();
        Some(Self { row, method, length, movable: movable_words(method, length), ran: ran.into_iter().collect() })
    }
}

fn movable_words(method: Method<'_>, length: usize) -> Vec<Vec<Word<'_>>> {
    let parameters: Vec<_> =
        method.parameters().flat_map(Node::tokens).filter(|token| token.declares()).map(|token| token.kind()).collect();
    let uses_parameter = |statement: &Node| statement.tokens().any(|token| parameters.contains(&token.kind()));
    let statements: Vec<_> = method.statements().take(length).take_while(|node| !uses_parameter(node)).collect();
    // Locals are numbered over all statements at once, so that one keeps its number from statement to statement.
    let mut all_words = words(statements.iter().flat_map(|statement| statement.tokens())).into_iter();
    statements.iter().map(|statement| all_words.by_ref().take(statement.tokens().len()).collect()).collect()
}

/// The position of the first statement that asserts. The class file knows which calls do, helpers included.
fn first_assertion(suite: &Suite, assertions: &mut Assertions, row: TestIndex, method: Method) -> Option<usize> {
    let compiled = suite.declaration(row).compiled?;
    let class = suite.classes.get(compiled.class);
    let code = class.code(suite.classes.member(compiled)).ok()??;
    let asserting = assertions.find(&suite.classes, class, &code);
    method.statements().position(|statement| {
        asserting.iter().any(|&index| compiles_to(statement, class, &code.instructions[index as usize]))
    })
}

/// A line can hold several statements, so the statement must also have the right kind of thing in it.
fn compiles_to(statement: Node, class: &ClassFile, instruction: &Instruction) -> bool {
    if instruction.line != 0 && !statement.lines().contains(&instruction.line.into()) {
        return false;
    }
    let has = |kind: &str| statement.descendants().any(|node| node.kind() == kind);
    let callee = instruction.constant().and_then(|constant| class.pool.member(constant).ok());
    match (instruction.op, callee.map(|callee| suitescope_classfile::text(callee.name))) {
        // An `assert` starts by reading whether assertions are on.
        (op::GETSTATIC, _) => has("assert_statement"),
        (op::INVOKEDYNAMIC, _) => has("lambda_expression") || has("method_reference"),
        (_, Some(name)) if name == "<init>" => has("object_creation_expression"),
        // The compiler's accessor for a private helper has a name that no source shows.
        (_, Some(name)) if !name.starts_with("access$") => statement.calls().any(|call| call.name() == name),
        _ => true,
    }
}
