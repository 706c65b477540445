//! Whether one test's source holds another's, with the same meaning.

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_classfile::is_named_like_assertion;
use suitescope_source::{Method, Node, TokenKind};

/// Whether `large` holds every statement of `small`, in order, and does nothing in between to change what they check.
pub(super) fn holds(large: Method, small: Method) -> bool {
    positions_in(large, small).is_some_and(|positions| is_undisturbed(large, small, &positions))
}

/// Where `large` has each statement of `small`, with their locals paired one to one; ascending.
fn positions_in(large: Method, small: Method) -> Option<Vec<usize>> {
    let mut locals = PairedLocals::default();
    let has_same_parameters = small.parameters().count() == large.parameters().count()
        && small.parameters().zip(large.parameters()).all(|(wanted, held)| locals.match_up(wanted, held));
    if !has_same_parameters {
        return None;
    }
    let mut positions = Vec::new();
    let mut rest = large.statements().enumerate();
    for wanted in small.statements() {
        let (position, _) = rest.find(|&(_, held)| locals.match_up(wanted, held))?;
        positions.push(position);
    }
    Some(positions)
}

/// For each local of the smaller test so far, the local that plays its part in the larger.
#[derive(Default)]
struct PairedLocals(FxHashMap<u32, u32>);

impl PairedLocals {
    /// Whether two nodes read the same. If they do, the locals that they declare are paired from then on.
    fn match_up(&mut self, wanted: Node, held: Node) -> bool {
        if wanted.tokens().len() != held.tokens().len() {
            return false;
        }
        let mut declared = Vec::new();
        for (left, right) in wanted.tokens().zip(held.tokens()) {
            let is_same = match (left.kind(), right.kind()) {
                (TokenKind::Local(from), TokenKind::Local(to)) if left.declares() && right.declares() => {
                    declared.push((from, to));
                    true
                }
                (TokenKind::Local(from), TokenKind::Local(to)) => {
                    self.0.get(&from) == Some(&to) || declared.contains(&(from, to))
                }
                (left_kind, right_kind) => left_kind == right_kind && left.value() == right.value(),
            };
            if !is_same {
                return false;
            }
        }
        self.0.extend(declared);
        true
    }
}

/// Whether what the larger test does in between leaves the smaller's objects alone. If not, it checks another state.
fn is_undisturbed(large: Method, small: Method, positions: &[usize]) -> bool {
    let Some(&last) = positions.last() else { return false };
    let mut objects = fields_called_on(small);
    let mut between = Vec::new();
    for (position, statement) in large.statements().enumerate().take(last + 1) {
        if positions.contains(&position) {
            let locals = statement.tokens().filter(|token| matches!(token.kind(), TokenKind::Local(_)));
            objects.extend(locals.map(|token| token.text()));
        } else {
            between.push(statement);
        }
    }
    let names_an_object = |statement: Node| statement.tokens().any(|token| objects.contains(token.text()));
    between.into_iter().all(|statement| only_checks(statement) || !names_an_object(statement))
}

/// Source alone does not tell a field from a class, but convention does: a field's name starts in lower case.
fn fields_called_on(method: Method<'_>) -> FxHashSet<&str> {
    let receivers = method.node.calls().filter_map(|call| call.receiver()?.tokens().next());
    let names = receivers.filter(|token| token.kind() == TokenKind::Name).map(|token| token.text());
    names.filter(|name| name.starts_with(char::is_lowercase)).collect()
}

fn only_checks(statement: Node) -> bool {
    match statement.kind() {
        "assert_statement" => true,
        "expression_statement" => {
            statement.calls().next().is_some_and(|outermost| is_named_like_assertion(outermost.name().as_bytes()))
        }
        _ => false,
    }
}
