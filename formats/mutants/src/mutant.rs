//! One mutant, and what the tests made of it.

use serde::{Deserialize, Serialize};
use suitescope_profile::ModuleIndex;

use crate::numbers::Numbers;
use crate::operator::Operator;

/// One small change to the program's bytecode.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mutant {
    /// The same in every run and version, for as long as its method's code is.
    pub id: String,
    /// `com.acme.Cart#add(com.acme.Item,int[])`.
    pub method: String,
    /// The method's, as the JVM spells it.
    pub descriptor: String,
    /// The module whose program holds it.
    pub module: ModuleIndex,
    /// `com/acme/Cart.java`.
    pub file: String,
    /// 0 where the class has no line numbers.
    pub line: u32,
    /// The position of its instruction in the method's code.
    pub instruction: u32,
    pub operator: Operator,
    /// In words: `< became <=`.
    pub change: String,
}

impl Mutant {
    /// The binary name.
    pub fn class(&self) -> &str {
        self.method.split_once('#').map_or(&self.method, |(class, _)| class)
    }

    /// The method's bare name.
    pub fn method_name(&self) -> &str {
        let member = self.method.split_once('#').map_or("", |(_, member)| member);
        member.rsplit_once('(').map_or(member, |(name, _)| name)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    Killed,
    TimedOut,
    Survived,
    #[default]
    NotCovered,
}

impl Status {
    /// A time-out counts as a kill.
    pub fn is_detected(self) -> bool {
        matches!(self, Self::Killed | Self::TimedOut)
    }

    /// The word for it in JSON.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Killed => "killed",
            Self::TimedOut => "timed-out",
            Self::Survived => "survived",
            Self::NotCovered => "not-covered",
        }
    }
}

/// A mutant with its status. Tests go by their positions in [`crate::Mutation::tests`].
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Judged {
    pub mutant: Mutant,
    pub status: Status,
    /// In a matrix, all that fail or never end; else at least one of them.
    pub killed_by: Numbers,
    /// The passing tests that reach its instruction when they run alone.
    pub reached_by: Numbers,
}
