//! What the source of a test says, in the terms that several kinds of advice share.

use suitescope_profile::TestIndex;
use suitescope_source::{Call, Class, Method, Node, TokenKind, Word, words};

use crate::suite::Suite;

/// Annotations that change neither what a test does nor when it runs.
const LABELS: [&str; 5] = ["DisplayName", "SuppressWarnings", "Override", "Deprecated", "Tag"];

/// A test's source, unless bytes that the declared encoding could not decode have made different literals look alike.
pub(super) fn legible<'s>(suite: &'s Suite, row: TestIndex) -> Option<Method<'s>> {
    let method = suite.source(row)?;
    let is_garbled = method.node.tokens().any(|token| token.text().contains(char::REPLACEMENT_CHARACTER));
    (!is_garbled).then_some(method)
}

/// Whether a test's text would mean the same in another class: it names no field, method or nested class of its own.
pub(super) fn stands_alone(suite: &Suite, row: TestIndex) -> bool {
    let (Some(method), Some(class)) = (suite.source(row), suite.declaring_class(row)) else { return false };
    // Arguments come from a provider, which most often is a member too.
    if method.parameters().next().is_some() {
        return false;
    }
    let members = suite.classes.names_in_scope(class);
    let mut is_qualified = false;
    for token in method.body().into_iter().flat_map(Node::tokens) {
        let is_member = token.kind() == TokenKind::Name && members.contains(token.text().as_bytes());
        let means_own_class = is_member || matches!(token.text(), "this" | "super" | "getClass");
        if means_own_class && !is_qualified {
            return false;
        }
        is_qualified = matches!(token.text(), "." | "::");
    }
    true
}

/// The call that is a test's whole body, if it goes to a private method of its class.
pub(super) fn sole_helper_call<'s>(suite: &'s Suite, row: TestIndex) -> Option<Call<'s>> {
    let mut statements = suite.source(row)?.statements();
    helper_call(statements.next()?).filter(|_| statements.next().is_none())
}

/// The call that a statement is, or whose result it keeps, if that goes to a private method of the same class.
pub(super) fn helper_call(statement: Node<'_>) -> Option<Call<'_>> {
    let call = statement.calls().next().filter(|call| call.receiver().is_none() && !call.is_constructor())?;
    let mut members = statement.ancestors().find_map(Class::of)?.methods();
    members.any(|method| method.name() == call.name() && method.node.has_modifier("private")).then_some(call)
}

/// The annotations that decide how a test runs, such as an expected exception or a source of arguments.
pub(super) fn annotations(method: Method<'_>) -> Vec<Word<'_>> {
    words(method.node.annotations().filter(|&annotation| affects_running(annotation)).flat_map(Node::tokens))
}

fn affects_running(annotation: Node) -> bool {
    let last_of_name = annotation.field("name").and_then(|name| name.tokens().next_back());
    match last_of_name.map_or("", |token| token.text()) {
        // A bare `@Test` says no more than JUnit 3's `test` prefix does.
        "Test" => annotation.field("arguments").is_some(),
        name => !LABELS.contains(&name),
    }
}
