//! The eleven kinds of change that a mutant can be.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Operator {
    #[default]
    Boundary,
    Negate,
    Arithmetic,
    Increment,
    Sign,
    VoidCall,
    ReturnTrue,
    ReturnFalse,
    ReturnZero,
    ReturnEmpty,
    ReturnNull,
}

impl Operator {
    pub const ALL: [Self; 11] = [
        Self::Boundary,
        Self::Negate,
        Self::Arithmetic,
        Self::Increment,
        Self::Sign,
        Self::VoidCall,
        Self::ReturnTrue,
        Self::ReturnFalse,
        Self::ReturnZero,
        Self::ReturnEmpty,
        Self::ReturnNull,
    ];

    /// The word for it in JSON and on the command line.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Boundary => "boundary",
            Self::Negate => "negate",
            Self::Arithmetic => "arithmetic",
            Self::Increment => "increment",
            Self::Sign => "sign",
            Self::VoidCall => "void-call",
            Self::ReturnTrue => "return-true",
            Self::ReturnFalse => "return-false",
            Self::ReturnZero => "return-zero",
            Self::ReturnEmpty => "return-empty",
            Self::ReturnNull => "return-null",
        }
    }

    /// What PIT's reports call it: a class below `org.pitest.mutationtest.engine.gregor.mutators`.
    pub fn pit_class(self) -> &'static str {
        match self {
            Self::Boundary => "ConditionalsBoundaryMutator",
            Self::Negate => "NegateConditionalsMutator",
            Self::Arithmetic => "MathMutator",
            Self::Increment => "IncrementsMutator",
            Self::Sign => "InvertNegsMutator",
            Self::VoidCall => "VoidMethodCallMutator",
            Self::ReturnTrue => "returns.BooleanTrueReturnValsMutator",
            Self::ReturnFalse => "returns.BooleanFalseReturnValsMutator",
            Self::ReturnZero => "returns.PrimitiveReturnsMutator",
            Self::ReturnEmpty => "returns.EmptyObjectReturnValsMutator",
            Self::ReturnNull => "returns.NullReturnValsMutator",
        }
    }
}

impl FromStr for Operator {
    type Err = String;

    fn from_str(word: &str) -> Result<Self, String> {
        let found = Self::ALL.into_iter().find(|operator| operator.as_str() == word);
        found.ok_or_else(|| format!("the operators are {}", Self::ALL.map(Self::as_str).join(", ")))
    }
}

impl fmt::Display for Operator {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(self.as_str())
    }
}
