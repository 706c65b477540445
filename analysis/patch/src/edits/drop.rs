//! Takes a test out of its class.

use suitescope_source::{Class, JavaFile, Method, TokenKind};

use super::files::{Files, Outcome};
use crate::edit::{Redundant, Test};
use crate::obstacle::Obstacle;
use crate::{framework, spans};

pub(super) fn make(redundant: &Redundant, files: &mut Files) -> Result<Outcome, Obstacle> {
    let Redundant { test, kept } = redundant;
    // Of two tests that do each other's work, one must stay.
    kept.find_in(files.of(&kept.class).java())?;
    take_out(test, files)?;
    Ok(Outcome { fates: vec![test.fate(None)], ..Outcome::default() })
}

/// Its comments go with it.
pub(super) fn take_out(test: &Test, files: &mut Files) -> Result<(), Obstacle> {
    let document = files.of(&test.class);
    let java = document.java();
    let method = test.find_in(java)?;
    check_nothing_needs(java, method)?;
    if test.class.stands_alone && is_last_test(java, test.class.find_in(java)?, method) {
        return Err(Obstacle::LastTest(test.class.short_name()));
    }
    files.edit(&test.class, spans::remove_members(java, &[method.node]), &[])
}

/// Fails if the test cannot lose its name: it overrides one, or is called, or is named as TestNG names a prerequisite.
pub(super) fn check_nothing_needs(java: &JavaFile, method: Method) -> Result<(), Obstacle> {
    let name = method.name();
    if framework::annotation(method.node, "Override").is_some() {
        return Err(Obstacle::Overrides(name.into()));
    }
    let is_called = java.root().calls().any(|call| {
        let is_on_this = call.receiver().is_none_or(|receiver| receiver.text() == "this");
        is_on_this && call.name() == name && call.arguments().count() == method.parameters().count()
    });
    let quoted = format!("\"{name}\"");
    let annotations = java.root().descendants().filter(|node| node.kind() == "annotation");
    let mut tokens = annotations.filter(|&node| !method.node.contains(node)).flat_map(|node| node.tokens());
    if is_called || tokens.any(|token| token.kind() == TokenKind::Literal && token.text() == quoted) {
        return Err(Obstacle::NamedElsewhere(name.into()));
    }
    Ok(())
}

fn is_last_test(java: &JavaFile, class: Class, test: Method) -> bool {
    !framework::has_nested_tests(class) && framework::possible_tests(java, class) == [test]
}
