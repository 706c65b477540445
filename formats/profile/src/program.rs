//! The code that a profile describes: classes, source files, methods, and the parts of a method that ran.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::{ClassIndex, FileIndex, MethodIndex, ModuleIndex};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Role {
    #[default]
    Program,
    Test,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Class {
    /// The binary name: `com.acme.Cart$Line`.
    pub name: String,
    pub role: Role,
    pub module: ModuleIndex,
    pub file: FileIndex,
    /// The class file as it was compiled.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
}

impl Class {
    /// Whether one of these classes, which are sorted by name, has the same bytes.
    pub fn is_among(&self, classes: &[Class]) -> bool {
        let first = classes.partition_point(|class| class.name < self.name);
        classes[first..].iter().take_while(|class| class.name == self.name).any(|class| class.bytes == self.bytes)
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    /// `com/acme/Cart.java`.
    pub path: String,
    pub role: Role,
    pub module: ModuleIndex,
    /// The folder or jar that held it when the profile was made, and the [`crate::content_hash`] of its bytes then.
    /// A Kotlin file outside the folder of its package is named itself. [`Self::place`] reads both.
    pub found: Option<(PathBuf, [u8; 16])>,
    /// Its program methods; none in a test's file.
    pub methods: Vec<MethodIndex>,
}

/// Where a source file was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SourcePlace<'f> {
    /// A folder or a jar.
    pub root: &'f Path,
    /// Its name in there.
    pub name: &'f str,
}

impl SourceFile {
    pub fn is_kotlin(&self) -> bool {
        self.path.ends_with(".kt")
    }

    pub fn place(&self) -> Option<SourcePlace<'_>> {
        let (found, _) = self.found.as_ref()?;
        let file_name = self.path.rsplit('/').next()?;
        Some(match found.ends_with(file_name) {
            true => SourcePlace { root: found.parent()?, name: file_name },
            false => SourcePlace { root: found, name: &self.path },
        })
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Method {
    /// `com.acme.Cart#add(com.acme.Item,int[])`.
    pub id: String,
    pub class: ClassIndex,
    pub file: FileIndex,
    pub name: String,
    pub descriptor: String,
    /// What counts toward coverage, by ascending line. Empty for code that the compiler made up, and when unmeasured.
    pub lines: Vec<Line>,
    /// Why it has no line or branch coverage. Its calls may still be counted.
    pub unmeasured: Option<String>,
    /// All that the run covered, in tests or not; `None` if it was never entered.
    pub covered: Option<Trace>,
}

/// A method's share of one source line.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Line {
    /// 0 for code without a line number, whose branches still count.
    pub number: u32,
    pub instructions: u32,
    /// How many ways each decision on this line can go. A method's branches are numbered from 0 in this order.
    pub decisions: Vec<u32>,
}

/// The parts of one method that ran.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Trace {
    /// Covered line numbers (0 included), ascending, each with how many of its counted instructions ran.
    pub lines: Vec<(u32, u32)>,
    /// Covered branches, by their number in the method, ascending.
    pub branches: Vec<u32>,
    /// The instructions that ran, by position in the method's code, whether or not they count toward coverage.
    pub instructions: Vec<Range<u32>>,
}

/// A method of a test class: a test's own method, a fixture or a helper.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Helper {
    pub class: ClassIndex,
    pub name: String,
    pub descriptor: String,
}

impl Line {
    pub fn branches(&self) -> u32 {
        self.decisions.iter().sum()
    }
}

impl Method {
    /// The line of each branch, by the branch's number.
    pub fn branch_lines(&self) -> impl Iterator<Item = u32> {
        self.lines.iter().flat_map(|line| std::iter::repeat_n(line.number, line.branches() as usize))
    }

    pub fn first_line(&self) -> Option<u32> {
        self.lines.iter().map(|line| line.number).find(|&number| number > 0)
    }
}

impl Trace {
    /// The covered source lines, ascending.
    pub fn line_numbers(&self) -> impl Iterator<Item = u32> {
        self.lines.iter().map(|&(number, _)| number).filter(|&number| number > 0)
    }
}
