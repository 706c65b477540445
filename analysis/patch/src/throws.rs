//! The `throws` clause for code that is taken out of several methods.

use suitescope_source::{Method, Node};

const CATCH_ALLS: [&str; 2] = ["Exception", "Throwable"];

pub(crate) fn declared_by(method: Method) -> Vec<String> {
    method.node.child("throws").into_iter().flat_map(Node::children).map(Node::compact).collect()
}

/// Each of the methods declares all that their common code throws, so the narrowest of their clauses will do.
pub(crate) fn narrowest(methods: &[Method]) -> Vec<String> {
    let clauses: Vec<_> = methods.iter().map(|&method| declared_by(method)).collect();
    let (broad, exact): (Vec<_>, Vec<_>) = clauses.into_iter().partition(|clause| covers_all(clause));
    match exact.split_first() {
        Some((first, others)) => {
            first.iter().filter(|it| others.iter().all(|other| other.contains(it))).cloned().collect()
        }
        None => {
            let has_exception = broad.iter().flatten().any(|name| name == CATCH_ALLS[0]);
            vec![CATCH_ALLS[usize::from(!has_exception)].into()]
        }
    }
}

pub(crate) fn covers_all(clause: &[String]) -> bool {
    clause.iter().any(|name| CATCH_ALLS.contains(&name.as_str()))
}
