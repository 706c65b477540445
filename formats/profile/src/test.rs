//! What one test did, and the work that no test owns.

use serde::{Deserialize, Serialize};

use crate::{HelperIndex, MethodIndex, ModuleIndex, ReadIndex, TestId, TestRef, Timing, TraceIndex};

/// Ordered from mildest to worst, so that the outcome of several cases is their maximum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    Skip,
    #[default]
    Pass,
    FailAe,
    FailRe,
    FailCe,
    Unfinished,
}

impl Outcome {
    /// Whether it failed or never finished.
    pub fn is_failure(self) -> bool {
        self > Self::Pass
    }

    /// The word for it in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Skip => "skip",
            Self::Pass => "pass",
            Self::FailAe => "fail-ae",
            Self::FailRe => "fail-re",
            Self::FailCe => "fail-ce",
            Self::Unfinished => "unfinished",
        }
    }
}

/// A row: one test, or one case of a test that has cases.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Test {
    /// `com.acme.CartTest#totals(int)[2]`, after `MODULE:` where two modules hold the same id.
    pub id: TestId,
    pub module: ModuleIndex,
    /// The binary name of the class that was run, or the engine's id for a test with no method.
    pub class: String,
    /// The method's bare name; `None` for a test with no method.
    pub method: Option<String>,
    pub outcome: Outcome,
    /// Above 1 where it was retried. Repeats do not count.
    pub attempts: u32,
    pub duration_ns: u64,
    pub failure: Option<Failure>,
    /// Sorted by method.
    pub calls: Vec<Call>,
    /// The methods of test classes that it entered, its own included; sorted.
    pub helpers: Vec<HelperIndex>,
    /// When it first ran; `None` if it never began, or if that is not known. It is stored in a table of its own.
    #[serde(skip)]
    pub turn: Option<Turn>,
    /// Sorted, and stored in a table of their own.
    #[serde(skip)]
    pub reads: Vec<ReadIndex>,
    /// `None` if it never ended, or its recording has no spans. It is stored in a table of its own.
    #[serde(skip)]
    pub timing: Option<Timing>,
}

/// A test's place in the order in which a run's tests began. Only tests of one JVM can have affected each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Turn {
    /// JVMs count from 0, in the order in which they started. In a merged profile those of one part stay together.
    pub jvm: u32,
    /// How many tests had begun in that JVM before it. Retries and repeats count too, so rows may skip a number.
    pub position: u32,
}

impl Test {
    /// The class that holds it: [`Self::class`], unless that is an engine's id and the test has a class all the same.
    pub fn holder(&self) -> &str {
        self.id.class_segment().unwrap_or(&self.class)
    }

    /// Its [`Timing::own_ns`], or its duration where that is not known.
    pub fn own_ns(&self) -> u64 {
        self.timing.map_or(self.duration_ns, |timing| timing.own_ns)
    }

    /// The id without `[n]`, which a test's cases share.
    pub fn method_id(&self) -> &TestRef {
        self.id.without_case()
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Failure {
    /// The throwable's class.
    pub kind: String,
    pub message: Option<String>,
    /// As Java prints it, with causes and suppressed exceptions.
    pub stack_trace: String,
}

/// One test's use of one program method.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Call {
    pub method: MethodIndex,
    pub trace: TraceIndex,
    pub calls: u64,
    pub calls_before_assertion: u64,
    /// 0 when receivers were off. It was capped if it equals [`crate::Run::receiver_cap`].
    pub receivers: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum SharedKind {
    /// The static initialiser of this class.
    Initializer(String),
    /// What this test class runs for its tests as a whole: class-level fixtures, and suppliers of parameters.
    Fixture(String),
    /// Start-up that any class may depend on, such as an engine's or a suite's.
    Startup,
    /// Work on a thread that no test owned.
    Unowned,
    /// The start-up of the cached Spring contexts that this test class uses, whichever class had them loaded.
    Context(String),
}

/// Work that belongs to no test, since whichever test came first would get it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SharedWork {
    pub kind: SharedKind,
    /// The module whose tests were running.
    pub module: ModuleIndex,
    /// The program methods that ran, sorted, with what of each was covered.
    pub methods: Vec<(MethodIndex, TraceIndex)>,
    pub helpers: Vec<HelperIndex>,
    /// Sorted, and stored in a table of their own.
    #[serde(skip)]
    pub reads: Vec<ReadIndex>,
}
