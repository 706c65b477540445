//! The records. Variants and fields are stored by position: add new ones last, and never reorder them.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

/// Numbers one attempt at a test, or a stretch of work outside tests, within one recording.
pub type ScopeId = u32;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Record<'a> {
    /// Always first.
    Jvm(Jvm),
    /// A folder or jar of the project. Roots are numbered from 0 in the order of their records.
    Root {
        path: String,
        is_tests: bool,
    },
    #[serde(borrow)]
    Class(LoadedClass<'a>),
    /// Says what a scope is, before its first work. A later `Started` makes it a test after all.
    Scope {
        scope: ScopeId,
        kind: ScopeKind,
        class: String,
    },
    /// What one thread did in a scope since its last such record; see [`work_entries`].
    Work {
        scope: ScopeId,
        words: Cow<'a, [u64]>,
    },
    /// A test began. It is committed before the test runs, so a test that kills its JVM is known.
    Started {
        scope: ScopeId,
        name: TestName,
    },
    /// A test can fail several times over, as in its body and its tear-down.
    Failed {
        scope: ScopeId,
        thrown: Vec<Thrown>,
    },
    Finished {
        scope: ScopeId,
        duration_ns: u64,
        ending: Ending,
    },
    /// Several tests were skipped, or failed as a whole. `Member` records follow if `reach` is `Members`.
    Group {
        scope: ScopeId,
        class: String,
        reach: Reach,
        failure: Option<Vec<Thrown>>,
    },
    Member {
        scope: ScopeId,
        name: TestName,
    },
    InitializerFailed {
        class: String,
        thrown: Vec<Thrown>,
    },
    /// Something that the user should know.
    Notice(Cow<'a, str>),
    /// The JVM shut down in good order, and all its work is in.
    End,
    /// From here on the build runs a failed test again, so a later attempt in the same series takes its place.
    Reruns(Series),
    /// A class of the program, by binary name, whose code may have run where there are no probes.
    Bypassed {
        root: u32,
        class: String,
        bypass: Bypass,
    },
    /// A folder that holds all of the project that the agent knows so far. Reads outside it are not recorded.
    Extent(String),
    /// Whether every hook for reads is in place. A recording has all reads if it says so, and never says otherwise.
    WatchesReads(bool),
    /// Repeats within a scope are mostly left out.
    Read {
        /// `None` where a library keeps what it read, for whichever test asks next.
        scope: Option<ScopeId>,
        place: Place,
        access: Access,
    },
    /// A start-up scope got a context from Spring's cache, and loaded it if it was not there.
    Context {
        scope: ScopeId,
        /// The test class that asked; empty if that is not known.
        class: String,
        /// The identity hashes of the context, and then of its ancestors.
        contexts: Vec<u32>,
    },
    /// A scope ended. Brief static initialisers and start-ups have no such record.
    Ended(Span),
}

/// When a test or other scope was open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub scope: ScopeId,
    /// The scope that it interrupted, or else the test that created its thread.
    pub within: Option<ScopeId>,
    /// On the JVM's own clock, whose zero means nothing.
    pub start_ns: i64,
    pub end_ns: i64,
    /// For a test: whether it reached a statement that asserts, in any method of the tests' classes.
    pub asserted: bool,
}

/// What was read.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Place {
    /// A file or folder, by its absolute path.
    Path(String),
    /// An entry of one of the project's own jars, without a `/` at its end. The empty name is the jar's top folder.
    Packed(String),
}

/// What about a file can have made a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Access {
    /// Whether it is there.
    LookedFor,
    /// The names in a folder.
    Listed,
    /// A class file's declarations and annotations.
    Outlined,
    /// Its bytes.
    Opened,
}

/// How a class's code got past the probes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Bypass {
    /// The JVM had loaded it before the agent could see classes.
    LoadedEarly,
    /// The bytes that the JVM was given could not be parsed.
    Malformed,
    /// A class of its name was loaded from elsewhere, and does not look like a copy of it.
    Namesake,
    /// It is an aspect, and AspectJ copied its around advice into another class.
    InlinedAdvice,
}

/// The attempts among which a build reruns its failed tests.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Series {
    /// The build reruns nothing.
    None,
    /// Those of this JVM until its next `Reruns` record, as in one execution of Surefire.
    ThisExecution,
    /// Those of all JVMs that have this name, as in one task under Gradle's test-retry.
    Named(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Jvm {
    /// Since 1970.
    pub started_ms: u64,
    pub workdir: String,
    /// This and the rest are as in [`crate::Options`].
    pub receivers: u32,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoadedClass<'a> {
    pub root: u32,
    /// The class file's name in its root.
    pub entry: String,
    /// The class as compiled, before any agent changed it.
    #[serde(borrow, with = "serde_bytes")]
    pub bytes: Cow<'a, [u8]>,
    /// The id of its first method in `Work` records; the others follow in the class file's order.
    pub first_method: u32,
    pub methods: Vec<Measure>,
}

/// How far a method is measured.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Measure {
    /// It has no code, or is a bridge or an accessor.
    Unlisted,
    /// Its entries are counted, and bit `n` of its work stands for probe `n`.
    Probed { probes: Vec<ProbeSite>, outgrew_jit: bool },
    /// Only its entries are counted, for this reason.
    EntriesOnly(String),
    /// It was left as it is, for this reason.
    Untouched(String),
}

/// An instruction that was reached or, with a branch, a way out of it that was taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct ProbeSite {
    pub instruction: u32,
    pub branch: Option<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum ScopeKind {
    /// Work on a thread that no test owned.
    Unowned,
    /// Start-up that any class may depend on.
    Startup,
    /// What a class runs for its tests as a whole.
    Fixture,
    /// A static initialiser.
    Initializer,
}

/// A test as its framework names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TestName {
    /// Empty where the framework names none.
    pub class: String,
    /// Empty where the framework names none. JUnit 4 mixes a case's name into it.
    pub method: String,
    /// Parameter types as `Class.getName` gives them, between commas; `None` where the framework does not say.
    pub parameters: Option<String>,
    pub case: Case,
}

/// What tells a test's cases apart. `round` differs between two executions of one class.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Case {
    /// JUnit 3 and 4: the method's name, if anything.
    InName { round: u32 },
    /// The JUnit Platform: the unique id.
    UniqueId(String),
    /// TestNG. `certain` is set where the test is known to have cases, even if only one.
    Invocation { round: u32, instance: u32, row: u32, certain: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// It passed, unless it has `Failed` records.
    Done,
    Skipped,
    /// It failed, and the framework may run the same case again.
    Retried,
}

/// Which tests a group stands for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reach {
    /// The tests that its `Member` records name.
    Members,
    /// Every test that the class has.
    WholeClass,
    /// Those of the class's tests that ran.
    ThoseThatRan,
}

/// One throwable of a tree, which is listed with its root first and each parent before its children.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Thrown {
    /// Whether its parent suppressed it. Otherwise it is the cause, or the root.
    pub suppressed: bool,
    /// Its class, then the superclasses.
    pub types: Vec<String>,
    pub message: Option<String>,
    /// One line each.
    pub frames: String,
}

/// One method's share of a `Work` record.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct WorkEntry<'a> {
    pub method: u64,
    pub calls: u64,
    pub calls_before_assertion: u64,
    /// The distinct receivers of the whole scope so far, not of this record alone.
    pub receivers: u64,
    /// Bit `n % 64` of word `n / 64` is set if probe `n` was hit.
    pub probes: &'a [u64],
}

/// Each entry is the four figures of a [`WorkEntry`], a count of words, and those words of probes.
pub fn work_entries(mut words: &[u64]) -> impl Iterator<Item = WorkEntry<'_>> {
    std::iter::from_fn(move || {
        let (&[method, calls, calls_before_assertion, receivers, count], rest) = words.split_first_chunk()?;
        let probes;
        (probes, words) = rest.split_at_checked(usize::try_from(count).ok()?)?;
        Some(WorkEntry { method, calls, calls_before_assertion, receivers, probes })
    })
}
