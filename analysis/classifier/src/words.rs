//! The fixed words of a result: changes, categories, reasons, repair kinds and rules.

use serde::{Deserialize, Serialize};

/// Declares an enum whose variants each have a name in JSON and a meaning in plain words.
macro_rules! words {
    ($(#[$about:meta])* $name:ident { $($(#[$mark:meta])* $variant:ident = $json:literal, $meaning:literal;)+ }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub enum $name {
            $($(#[$mark])* #[serde(rename = $json)] $variant,)+
        }

        impl $name {
            pub const ALL: [Self; [$($json),+].len()] = [$(Self::$variant),+];

            /// The word for it in JSON.
            pub fn as_str(self) -> &'static str {
                match self { $(Self::$variant => $json,)+ }
            }

            /// The words for it in a summary.
            pub fn meaning(self) -> &'static str {
                match self { $(Self::$variant => $meaning,)+ }
            }
        }
    };
}

words! {
    /// How a test differs between two versions.
    #[derive(Default)]
    Change {
        Added = "added", "only the new version has it";
        Deleted = "deleted", "only the old version has it";
        Modified = "modified", "its own code differs";
        Indirect = "indirect", "only a fixture or helper that it runs differs";
        #[default]
        Unchanged = "unchanged", "it is as it was";
    }
}

words! {
    /// TestEvol's eight, under its names.
    Category {
        Repaired = "TestRep", "repaired";
        Refactored = "TestModNotRep", "refactored";
        HardToFix = "TestDel(AE|RE)", "deleted, hard to fix";
        Obsolete = "TestDel(CE)", "deleted, obsolete";
        DeletedPassing = "TestDel(P)", "deleted while passing";
        ChecksFix = "TestAdd(AE|RE)", "added, checks a bug fix";
        ChecksFeature = "TestAdd(CE)", "added, checks a new feature or refactoring";
        ChecksExisting = "TestAdd(P)", "added, checks existing behaviour";
    }
}

words! {
    /// Why an added, deleted or modified test has no category.
    Reason {
        FailsOnOld = "fails-on-old", "failed on the old version";
        FailsOnNew = "fails-on-new", "failed on the new version";
        Skipped = "skipped", "skipped";
    }
}

words! {
    /// A kind of edit to a test. In alphabetical order of their names in JSON.
    Repair {
        AssertionAdded = "assertion-added", "assertion added";
        AssertionDeleted = "assertion-deleted", "assertion deleted";
        AssertionModified = "assertion-modified", "assertion rewritten, same expected value";
        CallAdded = "call-added", "call added";
        CallDeleted = "call-deleted", "call deleted";
        DataOrControlFlow = "data-or-control-flow", "data or control flow changed";
        ExpectedValueModified = "expected-value-modified", "expected value changed";
        ParameterAdded = "parameter-added", "argument added";
        ParameterDeleted = "parameter-deleted", "argument deleted";
        ParameterModified = "parameter-modified", "argument changed";
    }
}

words! {
    /// What `--fail-on` can forbid.
    Rule {
        CoverageLost = "coverage-lost", "Coverage lost";
        HardToFix = "hard-to-fix", "Deleted instead of repaired";
        Regression = "regression", "Regressions";
        UntestedChange = "untested-change", "Untested change";
        Weakened = "weakened", "Weakened";
    }
}

words! {
    /// How a test's outcome depends on more than the code.
    Dependence {
        Victim = "victim", "passes alone, and fails after";
        Brittle = "brittle", "fails alone, and passes after";
        Random = "random", "both passes and fails in one order";
    }
}

impl Repair {
    /// Whether it edits what the test checks, and not what it does.
    pub fn is_to_assertion(self) -> bool {
        matches!(
            self,
            Self::AssertionAdded | Self::AssertionDeleted | Self::AssertionModified | Self::ExpectedValueModified
        )
    }
}
