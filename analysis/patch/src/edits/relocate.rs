//! Moves a test to another class, with its comments, annotations and imports.

use suitescope_source::{JavaFile, Method, Splice};

use super::drop::take_out;
use super::files::{Files, Outcome};
use crate::edit::{Test, TestClass};
use crate::framework::{self, Framework};
use crate::imports::{self, Import, Imports};
use crate::layout::Layout;
use crate::obstacle::Obstacle;
use crate::spans;

pub(super) fn make(test: &Test, to: &TestClass, after: &str, files: &mut Files) -> Result<Outcome, Obstacle> {
    let source_document = files.of(&test.class);
    let source = source_document.java();
    let method = test.find_in(source)?;
    // The two classes may share a file, so the target is read after this.
    take_out(test, files)?;

    let target_document = files.of(to);
    let target = target_document.java();
    let class = to.find_in(target)?;
    if class.methods().any(|other| other.name() == test.name) {
        return Err(Obstacle::NameClash { name: test.name.clone(), class: to.short_name() });
    }
    let neighbour =
        class.methods().find(|other| other.name() == after).or(framework::possible_tests(target, class).pop());
    let neighbour = neighbour.ok_or_else(|| Obstacle::Overtaken(after.into()))?;
    if let (Some(own), Some(theirs)) = (Framework::of(source, method), Framework::of(target, neighbour))
        && own != theirs
    {
        return Err(Obstacle::OtherFramework(to.short_name()));
    }

    let needed = imports_to_add(test, source, method, to, target)?;
    let layout = Layout::of(target, neighbour);
    let text = layout.adopt(source, method, spans::with_comments(source, method.node));
    let end = spans::with_comments(target, neighbour.node).end;
    files.edit(to, vec![Splice::insert(end, format!("\n{}{text}", layout.gap))], &needed)?;
    Ok(Outcome { fates: vec![test.fate(Some(to.test_named(&test.name)))], ..Outcome::default() })
}

/// What the target must import for the test's names to keep their meaning.
fn imports_to_add(
    test: &Test,
    source: &JavaFile,
    method: Method,
    to: &TestClass,
    target: &JavaFile,
) -> Result<Vec<Import>, Obstacle> {
    let (old, new) = (Imports::of(source), Imports::of(target));
    let mut needed = Vec::new();
    for name in imports::names_used(source, method.node) {
        let is_member_there = to.names_in_scope.contains(name);
        if test.class.names_in_scope.contains(name) {
            if !is_member_there {
                return Err(Obstacle::UsesMember { test: test.name.clone(), member: name.into() });
            }
            continue;
        }
        for import in old.meanings(name, &test.class.references) {
            if is_member_there || (!new.provide(&import) && new.have_single(name)) {
                return Err(Obstacle::NameClash { name: name.into(), class: to.short_name() });
            }
            if !new.provide(&import) {
                needed.push(import);
            }
        }
    }
    Ok(needed)
}
