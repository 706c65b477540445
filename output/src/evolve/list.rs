//! The lists that a summary is made of.

use suitescope_classifier::{Row, Rule};
use suitescope_profile::TestRef;

/// A titled list of tests, or of lines.
pub struct Listed<'e> {
    pub title: String,
    /// The rule that forbids what it lists.
    pub rule: Option<Rule>,
    pub items: Vec<Item<'e>>,
    /// How many more tests belong here, that only restate assertions. A summary folds them into one line.
    pub folded: usize,
}

/// A line of a list. All but `test` may be empty, and may hold users' text.
#[derive(Default)]
pub struct Item<'e> {
    /// `None` where it is about a line of the program, or the pair as a whole.
    pub test: Option<&'e TestRef>,
    /// `com/acme/Cart.java:12`.
    pub place: String,
    pub detail: String,
    /// Pieces of code, each of which became the next.
    pub quotes: Vec<String>,
}

impl<'e> Listed<'e> {
    pub(super) fn new(title: &str, items: impl IntoIterator<Item = Item<'e>>) -> Self {
        Self { title: title.into(), rule: None, items: items.into_iter().collect(), folded: 0 }
    }

    /// The folded tests included.
    pub fn size(&self) -> usize {
        self.items.len() + self.folded
    }
}

impl<'e> Item<'e> {
    pub(super) fn of(row: &'e Row, detail: String) -> Self {
        let place = row.file.as_deref().map(|file| place(file, row.line)).unwrap_or_default();
        Self { test: Some(&row.id), place, detail, quotes: Vec::new() }
    }
}

/// A class without line numbers has its code on line 0.
pub(super) fn place(file: &str, line: Option<u32>) -> String {
    line.filter(|&line| line > 0).map_or(file.into(), |line| format!("{file}:{line}"))
}
