//! A piece of advice as data: whom it is about, what was seen, and how it ranks.

use std::cmp::Reverse;
use std::ops::RangeInclusive;
use std::time::Duration;

use suitescope_patch::Obstacle;
use suitescope_profile::{FileIndex, TestId, TestIndex, TestRef, content_hash};
use suitescope_source::Node;

use crate::suite::Suite;

/// In the ranking, so much of the suite's time is worth one line of source.
const TIME_PER_LINE: Duration = Duration::from_millis(100);

/// One proposed change to the suite.
#[derive(Clone, Debug, PartialEq)]
pub struct Advice {
    /// Sorted. Of duplicates it is the whole group, where the evidence may be about only some.
    pub tests: Vec<TestId>,
    pub evidence: Evidence,
    /// The source that the evidence rests on, as the first of [`Self::sites`] has it.
    pub statements: Vec<Statement>,
    /// Known where the source agrees, and the edit can be written.
    pub saving: Option<Saving>,
    /// Why it is weak although the source agrees.
    pub objection: Option<Objection>,
    /// The mutants that only the tests to be dropped kill. Known for such advice where mutants were judged.
    pub kills_lost: Option<usize>,
}

/// What an edit buys.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Saving {
    /// Not counting imports; negative where the file grows.
    pub lines: i64,
    /// What the tests that go took in the run.
    pub time: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Objection {
    Unwritable(Obstacle),
    NoShorter,
    ManyParameters(usize),
    ManyFields(usize),
    LosesKills,
}

/// What to do, in the order in which weak advice is listed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    ChecksNothing,
    Duplicate,
    Subsumed,
    ExtractFixture,
    MoveTest,
}

impl Kind {
    pub const ALL: [Self; 5] =
        [Self::Duplicate, Self::Subsumed, Self::ExtractFixture, Self::MoveTest, Self::ChecksNothing];

    /// Its word in JSON and on the command line. Ids are made from it, so it never changes.
    pub fn name(self) -> &'static str {
        match self {
            Self::ChecksNothing => "checks-nothing",
            Self::Duplicate => "duplicate",
            Self::Subsumed => "subsumed",
            Self::ExtractFixture => "extract-fixture",
            Self::MoveTest => "move-test",
        }
    }
}

/// What was seen, with its figures.
#[derive(Clone, Debug, PartialEq)]
pub enum Evidence {
    /// The tests have one footprint, and their source says no more.
    SameFootprint {
        tests: Vec<Site>,
        /// How many each of them ran.
        methods: usize,
        /// How many lines and branches each of them covers.
        points: usize,
    },
    /// The tests have one footprint, and those of each set read the same.
    SameText {
        sets: Vec<Vec<Site>>,
        /// Whether a set starts within one class, where a copy is likelier to be a slip.
        is_within_a_class: bool,
    },
    /// The tests have one footprint, and those of each set differ only in literals.
    OnlyValuesDiffer {
        sets: Vec<Vec<Site>>,
    },
    Covered(Cover),
    SharedSetUp(SharedSetUp),
    Misplaced(Move),
    /// A passing test reaches this many mutants, and kills none.
    KillsNone {
        test: Site,
        mutants: usize,
    },
}

/// A close test covers all the lines and branches of another, and more.
#[derive(Clone, Debug, PartialEq)]
pub struct Cover {
    pub smaller: Site,
    pub larger: Site,
    pub similarity: f64,
    /// What only the larger covers.
    pub more_lines: usize,
    pub more_branches: usize,
    /// Whether the larger's source holds the smaller's, with the same meaning.
    pub holds_every_statement: bool,
}

/// Tests of one class begin with the same statements.
#[derive(Clone, Debug, PartialEq)]
pub struct SharedSetUp {
    pub tests: Vec<Site>,
    /// The class that ran the first of them.
    pub class: String,
    /// Where the fixture would go.
    pub declaring_class: String,
    /// How many statements they share.
    pub length: usize,
    /// Whether some of those can return from the test. They cannot move, and are not in [`Advice::statements`].
    pub has_early_return: bool,
    /// How many of the statements that can move hold a call.
    pub calling: usize,
    /// The copies of those that would go, less one for each field beyond the first that the fixture would need.
    pub gain: usize,
}

/// A test is close to one of another class, and to none of its own.
#[derive(Clone, Debug, PartialEq)]
pub struct Move {
    pub test: Site,
    pub beside: Site,
    pub similarity: f64,
    /// Binary names.
    pub from_class: String,
    pub to_class: String,
    /// The program class that `to_class` is named after, if what is particular to the test is that class's code.
    pub calls_instead: Option<String>,
}

/// A test to look at.
#[derive(Clone, Debug, PartialEq)]
pub struct Site {
    /// A case's, where the advice holds for only some cases.
    pub id: TestId,
    pub row: TestIndex,
    /// `None` where no class of the profile declares it.
    pub file: Option<FileIndex>,
    /// Of its name; without source, of its first statement as the class file has it.
    pub line: Option<u32>,
}

/// A statement of a test, and where it stands in that test's file.
#[derive(Clone, Debug, PartialEq)]
pub struct Statement {
    /// On one line, without comments.
    pub text: String,
    pub lines: RangeInclusive<u32>,
}

/// What advice is sorted by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Rank {
    pub grade: Grade,
    /// It compares only within a grade, as each has its own measure.
    score: Reverse<i64>,
}

/// Most useful first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Grade {
    /// A copy within a class is likely a slip, so that something goes untested.
    CopyInOneClass,
    Saves,
    NamedForAnother,
    Weak(Kind),
}

impl Advice {
    pub(super) fn new<'a>(
        tests: impl IntoIterator<Item = &'a Site>,
        evidence: Evidence,
        statements: Vec<Statement>,
    ) -> Self {
        let mut tests: Vec<_> = tests.into_iter().map(|site| site.id.clone()).collect();
        tests.sort();
        Self { tests, evidence, statements, saving: None, objection: None, kills_lost: None }
    }

    /// Ten hexadecimal digits, which stay while its kind and tests do.
    pub fn id(&self) -> String {
        let lines: Vec<&str> =
            [self.kind().name()].into_iter().chain(self.tests.iter().map(|id| id.as_str())).collect();
        content_hash(lines.join("\n").as_bytes())[..5].iter().map(|byte| format!("{byte:02x}")).collect()
    }

    pub fn kind(&self) -> Kind {
        match self.evidence {
            Evidence::SameFootprint { .. } | Evidence::SameText { .. } | Evidence::OnlyValuesDiffer { .. } => {
                Kind::Duplicate
            }
            Evidence::Covered(_) => Kind::Subsumed,
            Evidence::SharedSetUp(_) => Kind::ExtractFixture,
            Evidence::Misplaced(_) => Kind::MoveTest,
            Evidence::KillsNone { .. } => Kind::ChecksNothing,
        }
    }

    /// Whether the source agrees, and the edit is worth making.
    pub fn is_strong(&self) -> bool {
        !matches!(self.grade(), Grade::Weak(_))
    }

    /// The larger test's id, or a class's name; the other kinds have none.
    pub fn target(&self) -> Option<&str> {
        match &self.evidence {
            Evidence::SameFootprint { .. } | Evidence::SameText { .. } | Evidence::OnlyValuesDiffer { .. } => None,
            Evidence::KillsNone { .. } => None,
            Evidence::Covered(cover) => Some(cover.larger.id.as_str()),
            Evidence::SharedSetUp(set_up) => Some(&set_up.class),
            Evidence::Misplaced(misplaced) => Some(&misplaced.to_class),
        }
    }

    /// The tests that the evidence is about, and then any test that they are set against.
    pub fn sites(&self) -> Vec<&Site> {
        match &self.evidence {
            Evidence::SameFootprint { tests, .. } => tests.iter().collect(),
            Evidence::SameText { sets, .. } | Evidence::OnlyValuesDiffer { sets } => sets.iter().flatten().collect(),
            Evidence::Covered(cover) => vec![&cover.smaller, &cover.larger],
            Evidence::SharedSetUp(set_up) => set_up.tests.iter().collect(),
            Evidence::Misplaced(misplaced) => vec![&misplaced.test, &misplaced.beside],
            Evidence::KillsNone { test, .. } => vec![test],
        }
    }

    pub(super) fn rank(&self) -> Rank {
        let grade = self.grade();
        let score = match (&self.evidence, self.saving) {
            (_, Some(saving)) if grade <= Grade::Saves => {
                saving.lines + (saving.time.as_nanos() / TIME_PER_LINE.as_nanos()) as i64
            }
            (Evidence::SameFootprint { points, .. }, _) => *points as i64,
            (Evidence::SameText { sets, .. } | Evidence::OnlyValuesDiffer { sets }, _) => {
                sets.iter().map(Vec::len).sum::<usize>() as i64
            }
            (Evidence::Covered(Cover { similarity, .. }) | Evidence::Misplaced(Move { similarity, .. }), _) => {
                (similarity * 1e6) as i64
            }
            (Evidence::SharedSetUp(set_up), _) => set_up.gain as i64,
            (Evidence::KillsNone { mutants, .. }, _) => *mutants as i64,
        };
        Rank { grade, score: Reverse(score) }
    }

    fn grade(&self) -> Grade {
        match &self.evidence {
            _ if self.objection.is_some() => Grade::Weak(self.kind()),
            Evidence::SameText { is_within_a_class: true, .. } => Grade::CopyInOneClass,
            Evidence::SameText { .. } | Evidence::OnlyValuesDiffer { .. } => Grade::Saves,
            Evidence::Covered(cover) if cover.holds_every_statement => Grade::Saves,
            Evidence::SharedSetUp(set_up) if set_up.is_worth_a_fixture() => Grade::Saves,
            Evidence::Misplaced(misplaced) if misplaced.calls_instead.is_some() => Grade::NamedForAnother,
            _ => Grade::Weak(self.kind()),
        }
    }
}

impl SharedSetUp {
    /// Below these marks a fixture hides more from a reader than it saves.
    fn is_worth_a_fixture(&self) -> bool {
        self.calling >= 3 && self.gain >= 4
    }
}

impl Site {
    /// The row, standing for all cases of its test.
    pub(super) fn of_test(suite: &Suite, row: TestIndex) -> Self {
        Self::named(suite, row, suite.profile.test(row).method_id())
    }

    /// The row alone.
    pub(super) fn of_case(suite: &Suite, row: TestIndex) -> Self {
        Self::named(suite, row, &suite.profile.test(row).id)
    }

    fn named(suite: &Suite, row: TestIndex, id: &TestRef) -> Self {
        let line = match suite.place(row) {
            Some(place) => Some(place.line),
            None => suite.declaration(row).compiled.and_then(|method| suite.classes.first_line(method)),
        };
        Self { id: id.to_owned(), row, file: suite.file_of(row), line }
    }
}

impl Statement {
    pub(super) fn of(node: Node) -> Self {
        Self { text: node.one_line(), lines: node.lines() }
    }

    /// The whole body of a test; none without its source.
    pub(super) fn all_of(suite: &Suite, row: TestIndex) -> Vec<Self> {
        suite.source(row).map(|method| method.statements().map(Self::of).collect()).unwrap_or_default()
    }
}
