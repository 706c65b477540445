//! Why a test is selected.

use std::fmt::{self, Display, Formatter};
use std::sync::Arc;

use suitescope_profile::{InputKind, SharedKind, TestId};

/// It reads as a clause after "because".
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Reason {
    New,
    NeverRan,
    Failed,
    Skipped,
    /// Its own method changed.
    Edited,
    /// Its class changed, and shows its tests only when it runs.
    Unlisted,
    /// Its own work touched a change.
    Own(Arc<Touch>),
    Fixture(Arc<Touch>),
    Context(Arc<Touch>),
    /// Its class, or one that it extends, changed as a whole.
    Class(ClassChange),
    /// It is tied by a declared order, or a shared instance, to a selected test.
    Tied,
    /// This selected test is known to fail unless it runs first.
    NeededBy(TestId),
    /// It uses a library that reads class files once for many tests.
    ScansClasses,
    /// It cannot fail, but its recorded lines no longer fit.
    StaleLines,
    /// Any test of its module can be reached.
    Sweep(Sweep),
    Unguided(Unguided),
}

/// How some work met a change.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Touch {
    Ran {
        method: String,
        fate: Fate,
    },
    RanOverridden {
        method: String,
        by: String,
    },
    RanIn(ClassChange),
    /// It made an instance of a class whose members changed.
    Built {
        class: String,
    },
    /// It names such a class, or one that holds it, as code that reflects or deserializes does.
    Named {
        class: String,
    },
    Read {
        file: String,
        fate: Fate,
    },
    ReadChangedField {
        field: String,
    },
    ReadField {
        field: String,
        filled_by: Arc<Touch>,
    },
    /// It needs a class whose static initialiser met a change.
    Used {
        class: String,
        initialised_by: Arc<Touch>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Fate {
    Added,
    Changed,
    Deleted,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ClassChange {
    pub class: String,
    pub what: What,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum What {
    Supertypes,
    Annotations,
    /// A method that a framework calls for every test of the class.
    Fixture {
        name: String,
        fate: Fate,
    },
    /// A framework may find a class by its annotations, with no call from any test.
    AnnotatedClass(Fate),
    /// A method that the compiler or a weaver made, and whose calls are not recorded.
    Synthetic {
        name: String,
    },
    Twin,
    Unreadable,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Sweep {
    Class(ClassChange),
    Input {
        kind: InputKind,
        name: String,
        fate: Fate,
    },
    /// Not every call of a touched method was recorded.
    Unmeasured {
        method: String,
    },
    /// Work that any test may depend on.
    Shared {
        kind: SharedKind,
        touch: Arc<Touch>,
    },
}

impl Sweep {
    /// Whether it is in how one module's tests are started. Its dependents have class paths and options of their own.
    pub(crate) fn is_a_setting(&self) -> bool {
        use InputKind::{ClassPath, Filters, Jdk, JvmSettings, Library};
        matches!(self, Self::Input { kind: Library | Jdk | JvmSettings | Filters | ClassPath, .. })
    }
}

/// Why a profile is no guide at all.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Unguided {
    Missing,
    Unreadable(String),
    Incomplete(String),
    NoInputs,
    Foreign,
    OtherReceivers(u32),
}

impl Touch {
    /// The change at the start of a chain of fields and initialisers.
    pub(crate) fn origin(self: &Arc<Self>) -> Arc<Self> {
        match &**self {
            Self::ReadField { filled_by: origin, .. } | Self::Used { initialised_by: origin, .. } => Arc::clone(origin),
            _ => Arc::clone(self),
        }
    }

    fn file(&self) -> Option<&str> {
        match self {
            Self::Read { file, .. } => Some(file),
            Self::ReadField { filled_by: origin, .. } | Self::Used { initialised_by: origin, .. } => origin.file(),
            _ => None,
        }
    }
}

impl Reason {
    /// Whether it may also bring tests that the class did not have before, so that the class has to run whole.
    pub(crate) fn takes_whole_class(&self) -> bool {
        matches!(self, Self::Unlisted | Self::Fixture(_) | Self::Class(_) | Self::Tied | Self::ScansClasses)
    }

    /// What the user can do so that fewer tests are selected for it.
    pub fn remedy(&self) -> Option<String> {
        let ignore = |file: &str| {
            // A test that reads code checks that code, so ignoring it would be no remedy.
            let is_code = file.ends_with(".class") || file.ends_with(".java");
            (!is_code).then(|| format!("if no test's outcome depends on {file}, add --ignore '{file}'"))
        };
        Some(match self {
            Self::Own(touch) | Self::Fixture(touch) | Self::Context(touch) => ignore(touch.file()?)?,
            Self::Sweep(Sweep::Shared { touch, kind }) => match (touch.file(), kind) {
                (Some(file), _) => ignore(file)?,
                (None, SharedKind::Unowned) => "a thread belongs to a test if the test starts it, or runs alone".into(),
                (None, SharedKind::Initializer(_)) => {
                    "this initialiser sets something outside the project; one that does not selects only its users"
                        .into()
                }
                (None, _) => return None,
            },
            Self::Sweep(Sweep::Input { kind: InputKind::Resource, .. }) => {
                "this profile does not say which tests read it; a full `suitescope run` records that".into()
            }
            Self::Sweep(Sweep::Input { kind: InputKind::UnmeasuredClass, .. }) => {
                "a class that is measured selects only the tests that ran it; see --include and --exclude".into()
            }
            Self::Sweep(Sweep::Input { kind: InputKind::Library, name, fate: Fate::Changed }) => ignore(name)?,
            Self::Sweep(Sweep::Input { kind: InputKind::JvmSettings, .. }) => {
                "give the tests the same options and properties each time, with no date or build number in them".into()
            }
            Self::Sweep(Sweep::Unmeasured { .. }) => "`suitescope coverage` says why it is unmeasured".into(),
            _ => return None,
        })
    }
}

impl Display for Reason {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::New => write!(out, "it is new"),
            Self::NeverRan => write!(out, "it has never run"),
            Self::Failed => write!(out, "it failed"),
            Self::Skipped => write!(out, "it was skipped"),
            Self::Edited => write!(out, "it changed"),
            Self::Unlisted => write!(out, "its class changed, and shows its tests only when it runs"),
            Self::Own(touch) => write!(out, "it {touch}"),
            Self::Fixture(touch) => write!(out, "its class's fixture {touch}"),
            Self::Context(touch) => write!(out, "the start-up of its Spring context {touch}"),
            Self::Class(change) => change.fmt(out),
            Self::Tied => write!(out, "it shares a declared order or an instance with a selected test"),
            Self::NeededBy(test) => write!(out, "{test} is known to fail unless it runs first"),
            Self::ScansClasses => write!(out, "it checks class files with ArchUnit, and one changed"),
            Self::StaleLines => write!(out, "code that it needs was reformatted, so its lines are recorded anew"),
            Self::Sweep(sweep) => sweep.fmt(out),
            Self::Unguided(why) => why.fmt(out),
        }
    }
}

impl Display for Touch {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Ran { method, fate } => write!(out, "ran {method}, which {fate}"),
            Self::RanOverridden { method, by } => write!(out, "ran {method}, which is now overridden by {by}"),
            Self::RanIn(change) => write!(out, "ran code of {}, and {change}", change.class),
            Self::Built { class } => write!(out, "built an instance of {class}, whose members changed"),
            Self::Named { class } => write!(out, "may reflect on {class}, whose members changed"),
            Self::Read { file, fate } => write!(out, "read {file}, which {fate}"),
            Self::ReadChangedField { field } => write!(out, "read {field}, which changed"),
            Self::ReadField { field, filled_by } => write!(out, "read {field}, filled by work that {filled_by}"),
            Self::Used { class, initialised_by } => write!(out, "used {class}, whose set-up {initialised_by}"),
        }
    }
}

impl Display for Fate {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        out.write_str(match self {
            Self::Added => "was added",
            Self::Changed => "changed",
            Self::Deleted => "was deleted",
        })
    }
}

impl Display for ClassChange {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let class = &self.class;
        match &self.what {
            What::Supertypes => write!(out, "the supertypes or modifiers of {class} changed"),
            What::Annotations => write!(out, "the annotations of {class} changed"),
            What::Fixture { name, fate } => write!(out, "{class}#{name} {fate}"),
            What::AnnotatedClass(fate) => write!(out, "the annotated class {class} {fate}"),
            What::Synthetic { name } => write!(out, "the generated method {class}#{name} changed"),
            What::Twin => write!(out, "{class} changed, and two modules have a class of that name"),
            What::Unreadable => write!(out, "{class} changed, and its class file cannot be read"),
        }
    }
}

impl Display for Sweep {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Class(change) => change.fmt(out),
            Self::Input { kind, name, fate } => match kind {
                InputKind::Resource => write!(out, "the resource {name} {fate}"),
                InputKind::UnmeasuredClass => write!(out, "{name}, which is not measured, {fate}"),
                InputKind::File(_) => write!(out, "the file {name} {fate}"),
                InputKind::Library => write!(out, "the library {name} {fate}"),
                InputKind::ClassPath => write!(out, "the class path changed"),
                InputKind::JvmSettings => write!(out, "the JVM options or environment variables changed"),
                InputKind::Filters => write!(out, "the build's tags, engines or suite files changed"),
                InputKind::Jdk => write!(out, "the JDK changed to {name}"),
            },
            Self::Unmeasured { method } => {
                write!(out, "a change reaches {method}, not all of whose calls are recorded")
            }
            Self::Shared { kind, touch } => match kind {
                SharedKind::Initializer(class) => write!(out, "the static initialiser of {class} {touch}"),
                SharedKind::Fixture(class) | SharedKind::Context(class) => {
                    write!(out, "the fixture of {class} {touch}")
                }
                SharedKind::Startup => write!(out, "shared start-up {touch}"),
                SharedKind::Unowned => write!(out, "work that belongs to no test {touch}"),
            },
        }
    }
}

impl Display for Unguided {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::Missing => write!(out, "there is no profile yet"),
            Self::Unreadable(error) => write!(out, "the profile cannot be read: {error}"),
            Self::Incomplete(gap) => write!(out, "the profile is incomplete: {gap}"),
            Self::NoInputs => write!(out, "the profile does not say which resources and libraries its tests had"),
            Self::Foreign => write!(out, "the profile is of another project: this build has none of its test classes"),
            Self::OtherReceivers(cap) => write!(out, "the profile was made with --receivers {cap}"),
        }
    }
}
