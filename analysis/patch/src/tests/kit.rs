//! Makes edits on files that a test spells out.

use std::collections::BTreeSet;
use std::sync::Arc;

use expect_test::Expect;
use suitescope_source::Document;

use crate::{Draft, Edit, ImportHabits, Test, TestClass};

/// The first class of a file, whose text loses the indentation that it has in the test.
pub fn class(source: &str) -> TestClass {
    let source = source.trim_start_matches('\n').trim_end();
    let margin = source.len() - source.trim_start_matches(' ').len();
    let text: String = source.lines().map(|line| format!("{}\n", line.get(margin..).unwrap_or_default())).collect();
    let document = Arc::new(Document::new("Test.java", text.into(), None).unwrap());
    let first = document.java().classes()[0];
    let members = first.field_names().chain(first.methods().map(|method| method.name()));
    TestClass {
        module: 0,
        name: first.binary_name(),
        file: first.name().into(),
        names_in_scope: members.map(String::from).collect::<BTreeSet<_>>(),
        references: ["org.junit.Assert.assertEquals", "shop.Till"].map(String::from).into(),
        stands_alone: true,
        has_jupiter_params: true,
        import_habits: ImportHabits::of([document.java()]),
        document: Arc::clone(&document),
    }
}

/// `names` are separated by spaces.
pub fn tests(class: TestClass, names: &str) -> Vec<Test> {
    let class = Arc::new(class);
    names.split(' ').map(|name| Test { class: class.clone(), name: name.into(), parameters: Vec::new() }).collect()
}

/// Expects the files that the edits leave, after the obstacle of each edit that had one.
#[track_caller]
pub fn check(edits: &[Edit], expected: Expect) {
    let mut draft = Draft::default();
    let obstacles = edits.iter().filter_map(|edit| draft.apply(edit).err());
    let mut text: String = obstacles.map(|obstacle| format!("left: {obstacle}\n")).collect();
    text.extend(draft.changes().iter().map(|change| change.after.java().text()));
    expected.assert_eq(&text);
}
