//! Advice on restructuring a suite. Execution finds the rows, and the source decides which are strong.

mod duplicate;
mod fixture;
mod misplaced;
mod subsumed;
mod text;

use std::cmp::Reverse;

use suitescope_profile::{FileIndex, TestIndex};

use crate::Suite;
use crate::runs::Runs;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Duplicate,
    Subsumed,
    ExtractFixture,
    MoveTest,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    pub kind: Kind,
    /// Whether the source agrees. A weak row only says that tests run alike.
    pub strong: bool,
    /// Ids, sorted.
    pub tests: Vec<String>,
    /// A class, or the larger test.
    pub target: Option<String>,
    /// What was seen, and what to do about it.
    pub reason: String,
    /// The tests that the reason is about, and then the target.
    pub sites: Vec<Site>,
    /// The statements that the reason is about.
    pub quote: Vec<String>,
    worth: Worth,
}

/// A test to look at.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    pub id: String,
    pub row: TestIndex,
    /// Its file and line; without source, as the class file has them.
    pub at: Option<(FileIndex, Option<u32>)>,
}

/// What a row is ranked by: its grade, and then a score whose meaning is the grade's.
type Worth = (Grade, Reverse<u64>);

/// Most useful first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Grade {
    SameText,
    Contained,
    SharedSetUp,
    OnlyValuesDiffer,
    NamedForAnother,
    Weak(Kind),
}

impl Suite<'_> {
    /// Strong rows first, then the most useful first. Two tests are close from `threshold` up.
    pub fn advise(&self, threshold: f64) -> Vec<Advice> {
        let by_execution = || {
            let runs = Runs::of(self.profile, threshold);
            [duplicate::find(self, &runs), subsumed::find(self, &runs), misplaced::find(self, &runs)].concat()
        };
        let (mut all, fixtures) = rayon::join(by_execution, || fixture::find(self));
        all.extend(fixtures);
        all.sort_by(|one, other| (one.worth, &one.tests).cmp(&(other.worth, &other.tests)));
        all
    }

    /// One row, named as a case or else as the whole test.
    fn site(&self, row: TestIndex, as_case: bool) -> Site {
        let test = self.profile.test(row);
        let compiled_line = || self.classes.first_line(self.declaration(row).compiled?);
        let line = self.place(row).map(|place| place.line).or_else(compiled_line);
        let id = if as_case { &test.id } else { test.method_id() };
        Site { id: id.to_string(), row, at: self.file_of(row).map(|file| (file, line)) }
    }

    /// The rows of a test's cases, in the class that ran it.
    fn cases(&self, row: TestIndex) -> &[TestIndex] {
        let (rows, id) = (&self.declaration(row).rows, self.profile.test(row).method_id());
        let at = rows.partition_point(|&other| other < row);
        let is_case = |other: &TestIndex| self.profile.test(*other).method_id() == id;
        &rows[rows[..at].partition_point(|other| !is_case(other))..at + rows[at..].partition_point(is_case)]
    }
}

impl Advice {
    fn new(kind: Kind, grade: Option<Grade>, score: usize, sites: Vec<Site>, reason: String) -> Self {
        let mut tests: Vec<_> = sites.iter().map(|site| site.id.clone()).collect();
        tests.sort();
        let worth = (grade.unwrap_or(Grade::Weak(kind)), Reverse(score as u64));
        Self { kind, strong: grade.is_some(), tests, target: None, reason, sites, quote: Vec::new(), worth }
    }
}

/// `CartTest#totals` for `com.acme.CartTest#totals`, and `CartTest` for `com.acme.CartTest`.
fn short(id: &str) -> &str {
    let class = id.split('#').next().unwrap_or(id);
    &id[class.rfind('.').map_or(0, |dot| dot + 1)..]
}

/// `a, b and c`, cut short after a few. Tests of one class go without its name.
fn listing(sites: &[Site]) -> String {
    let class = |site: &Site| site.id.split('#').next().map(String::from);
    let is_one_class = sites.iter().all(|site| class(site) == class(&sites[0]));
    let name = |id| if is_one_class { str::split_once(id, '#').map_or(id, |(_, name)| name) } else { short(id) };
    let names: Vec<&str> = sites.iter().take(4).map(|site| name(&site.id)).collect();
    match names.split_last() {
        Some((_, first)) if sites.len() > 4 => format!("{} and {} more", first.join(", "), sites.len() - first.len()),
        Some((last, first)) if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => names.concat(),
    }
}

/// `1 line`, `2 branches`.
fn count(amount: usize, noun: &str) -> String {
    let ending = if noun.ends_with("ch") { "es" } else { "s" };
    format!("{amount} {noun}{}", if amount == 1 { "" } else { ending })
}
