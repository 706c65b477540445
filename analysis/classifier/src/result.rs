//! What `evolve` found: the shape of its JSON, and of the result that it stores.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use suitescope_profile::{Outcome, TestId};

use crate::words::{Category, Change, Dependence, Reason, Repair, Rule};

/// A history of versions, as each pair of neighbours.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Evolution {
    /// Set when `pairs` is one share of a longer history.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    pub pairs: Vec<Pair>,
}

/// Which share of a history a result is, so that the shares can be merged.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 1.
    pub index: usize,
    pub count: usize,
    /// Every version of the whole history, by name.
    pub versions: Vec<String>,
    /// The options that shape the result, on which all shards must agree.
    pub options: Vec<String>,
}

/// A figure for each of the eight categories.
pub type Counts = BTreeMap<Category, usize>;

/// How the suite changed from one version to the next.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pair {
    pub old: String,
    pub new: String,
    /// Why the pair has no tests: a version could not be built or run.
    pub error: Option<String>,
    /// The version of the JDK that ran all four runs.
    pub java: Option<String>,
    pub program_changed: bool,
    pub counts: Counts,
    /// How many of `counts` are one end of a rename or move.
    pub moved: Counts,
    /// Every offence against a rule, whether or not the rule was asked for; sorted.
    pub findings: Vec<Finding>,
    /// What the user should know, `incomplete` included.
    pub notices: Vec<String>,
    /// Why an offence may have gone unseen. No rule passes on a pair that has any.
    #[serde(default)]
    pub incomplete: Vec<String>,
    /// The program's files with new or edited lines of code, by path; `None` where the sources are unknown.
    pub changed_files: Option<Vec<ChangedFile>>,
    /// Only with `--mutants`.
    pub mutants: Option<Mutants>,
    /// Sorted by id.
    pub tests: Vec<Row>,
}

/// What the new suite leaves of the new program's mutants, as far as the change bears on them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mutants {
    /// Those that an old test killed. Like the next, by file and line.
    pub lost: Vec<Unkilled>,
    /// Those on changed lines that a test reaches.
    pub survivors: Vec<Unkilled>,
    /// How many lie on changed lines, and how many of those are killed.
    pub on_changed_lines: usize,
    pub killed_on_changed_lines: usize,
}

/// A mutant that no test of the new suite kills.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Unkilled {
    /// As `mutate` gives it.
    pub id: String,
    pub file: String,
    pub line: u32,
    pub change: String,
    /// Its line without the indentation, where the source is known.
    pub text: Option<String>,
}

/// What the search of `flaky` confirmed of a test that newly fails.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Flakiness {
    pub kind: Dependence,
    pub because_of: Vec<TestId>,
    /// What it shares with those.
    pub state: Vec<String>,
}

/// A source file of the new program, as far as it differs from the old.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct ChangedFile {
    /// `com/acme/Cart.java`.
    pub file: String,
    /// Its new or edited lines that hold code, ascending.
    pub lines: Vec<u32>,
    /// Those of them that the new suite never ran.
    pub missed: Vec<MissedLine>,
    /// What is in neither list: its methods that were not measured or, without its source, its classes that differ.
    pub unmeasured: Vec<String>,
}

/// A changed line that no test ran.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MissedLine {
    pub line: u32,
    /// Without its indentation.
    pub text: String,
}

/// What an assertion expected, and what it expects now: as written, or else as the bytecode shows it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct ExpectedValue {
    pub old: String,
    pub new: String,
    /// Of the new value, where the source is known.
    pub line: Option<u32>,
}

/// One test of either version, with all its cases.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Row {
    pub id: TestId,
    /// The source file of its method, in the new version or else the old. Only [a row of note](Self::is_of_note) has it.
    pub file: Option<String>,
    pub line: Option<u32>,
    pub change: Change,
    pub category: Option<Category>,
    pub reason: Option<Reason>,
    pub outcomes: Outcomes,
    /// For a repaired or refactored test; sorted.
    pub repairs: Vec<Repair>,
    /// For a modified test, in the order of its statements.
    #[serde(default)]
    pub expected_values: Vec<ExpectedValue>,
    /// For an indirect test: the fixtures and helpers that differ, as method ids, and its class's name where the
    /// annotations on that do; sorted.
    #[serde(default)]
    pub changed_helpers: Vec<String>,
    /// For a test that was deleted while passing.
    pub branches_lost: Option<usize>,
    /// For an added test that passes on both programs, as is the next.
    pub branches_gained: Option<usize>,
    pub covers_changed_code: Option<bool>,
    /// With `--mutants`: how many mutants its old form kills, and the new suite does not.
    pub mutants_lost: Option<usize>,
    /// With `--mutants`, for an added test that passes on both programs: how many only the added tests kill, and it too.
    pub mutants_gained: Option<usize>,
    pub renamed_to: Option<TestId>,
    pub renamed_from: Option<TestId>,
    /// It newly failed in the suite, and then passed alone: at once, or by chance in a later try.
    pub flaky: bool,
    /// For a test that newly fails: the order or the chance that its outcome depends on, if any.
    pub flakiness: Option<Flakiness>,
    /// Its failure on the new version, or else on the old, or else in the deciding run.
    pub failure: Option<String>,
    /// The method's text, annotations included, for a test that was added, deleted or modified.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub old_source: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub new_source: Option<String>,
}

/// `old_on_new` is the old test on the new program.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcomes {
    pub old_on_old: Option<Outcome>,
    pub old_on_new: Option<Outcome>,
    pub new_on_old: Option<Outcome>,
    pub new_on_new: Option<Outcome>,
}

/// One offence against a rule.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Finding {
    pub rule: Rule,
    /// `None` where the pair as a whole offends.
    pub test: Option<TestId>,
    pub detail: String,
}

impl Evolution {
    /// The counts of all pairs together, and how many of them are moves.
    pub fn totals(&self) -> (Counts, Counts) {
        let sum = |of: fn(&Pair) -> &Counts| {
            let total = |category| self.pairs.iter().filter_map(|pair| of(pair).get(&category)).sum();
            Category::ALL.map(|category| (category, total(category))).into()
        };
        (sum(|pair| &pair.counts), sum(|pair| &pair.moved))
    }

    /// Those of all pairs.
    pub fn rows(&self) -> impl Iterator<Item = &Row> {
        self.pairs.iter().flat_map(|pair| &pair.tests)
    }

    /// Whether every pair was compared on whole runs, so that a rule which did not fire has passed.
    pub fn is_conclusive(&self) -> bool {
        !self.pairs.is_empty() && self.pairs.iter().all(Pair::is_conclusive)
    }

    /// Whether no offence against this rule can have gone unseen.
    pub fn decides(&self, rule: Rule) -> bool {
        self.is_conclusive() && (rule != Rule::Weakened || self.pairs.iter().all(|pair| pair.mutants.is_some()))
    }

    /// Whether any pair offends against one of these rules.
    pub fn breaks(&self, rules: &[Rule]) -> bool {
        self.pairs.iter().flat_map(|pair| &pair.findings).any(|finding| rules.contains(&finding.rule))
    }
}

impl Pair {
    /// A pair with these rows, counted.
    pub fn of(tests: Vec<Row>) -> Self {
        let count = |only_moved: bool| {
            let counted = tests.iter().filter(|row| !only_moved || row.is_moved());
            Category::ALL.map(|name| (name, counted.clone().filter(|row| row.category == Some(name)).count())).into()
        };
        Self { counts: count(false), moved: count(true), tests, ..Self::default() }
    }

    /// Whether no offence can have gone unseen.
    pub fn is_conclusive(&self) -> bool {
        self.error.is_none() && self.incomplete.is_empty()
    }

    /// A pair that could not be compared.
    pub fn failed(error: String) -> Self {
        Self { error: Some(error), ..Self::of(Vec::new()) }
    }
}

impl Outcomes {
    /// The outcome on the other version's program, which decides a category.
    pub(crate) fn deciding(self, change: Change) -> Option<Outcome> {
        if change == Change::Added { self.new_on_old } else { self.old_on_new }
    }
}

impl Row {
    /// Whether anything happened to it: it changed, fails, or has another outcome than before.
    pub fn is_of_note(&self) -> bool {
        let Outcomes { old_on_old: before, new_on_new: after, .. } = self.outcomes;
        self.change != Change::Unchanged || before != after || after.is_some_and(Outcome::is_failure)
    }

    /// Whether it is one end of a rename or move.
    pub fn is_moved(&self) -> bool {
        self.renamed_to.is_some() || self.renamed_from.is_some()
    }

    /// Whether it changed and passes on its own versions, but has no outcome on the other version's program.
    pub fn lacks_deciding_run(&self) -> bool {
        let Outcomes { old_on_old, new_on_new, .. } = self.outcomes;
        let passes_on_own = [old_on_old, new_on_new].into_iter().flatten().all(|outcome| outcome == Outcome::Pass);
        self.reason.is_some() && self.outcomes.deciding(self.change).is_none() && passes_on_own
    }

    /// Whether its assertions were rewritten around the same expected values, and nothing else was edited.
    pub fn only_restates_assertions(&self) -> bool {
        self.repairs == [Repair::AssertionModified]
    }
}
