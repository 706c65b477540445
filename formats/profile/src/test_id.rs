//! A test's id. This is the only place that puts one together or takes one apart.
//!
//! ```text
//! core:com.acme.CartTest#totals(int,int[])[2][1]
//! └──────── owner ─────┘ └─────── member ──────┘
//!                        └name┘ └params─┘ └case┘
//! ```
//!
//! The `MODULE:` is there only where two modules hold the same id. A test with no method has its engine's id for an
//! owner, and the rest of its unique id for a member.

use std::borrow::Borrow;
use std::fmt::{self, Write};
use std::ops::Deref;

use ref_cast::RefCast;
use serde::{Deserialize, Serialize};

/// An owned id. It is to [`TestRef`] what `String` is to `str`, and it sorts and is stored as its text.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct TestId(String);

/// A borrowed id.
#[derive(PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, RefCast)]
#[serde(transparent)]
#[repr(transparent)]
pub struct TestRef(str);

impl TestId {
    /// `parameters` are type names with commas between, or empty.
    pub fn of_method(class: &str, method: &str, parameters: &str) -> Self {
        match parameters {
            "" => Self(format!("{class}#{method}")),
            _ => Self(format!("{class}#{method}({parameters})")),
        }
    }

    /// A test with no method. `rest` is its unique id after the engine's segment.
    pub fn of_engine(engine: &str, rest: &str) -> Self {
        Self(format!("{engine}#{rest}"))
    }

    /// Stands for all tests of a class that shows them only when it runs.
    pub fn of_class(class: &str) -> Self {
        Self(class.into())
    }
}

impl TestRef {
    pub fn new(text: &str) -> &Self {
        Self::ref_cast(text)
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// The id of one of its cases; with no numbers, its own.
    pub fn with_case(&self, numbers: &[u32]) -> TestId {
        let mut text = self.0.to_owned();
        for number in numbers {
            let _ = write!(text, "[{number}]");
        }
        TestId(text)
    }

    /// The id that it has where another module holds the same one.
    pub fn in_module(&self, module: &str) -> TestId {
        TestId(format!("{module}:{self}"))
    }

    /// The reverse of [`Self::in_module`], and no change to an id without that module.
    pub fn without_module(&self, module: &str) -> &Self {
        self.0.strip_prefix(module).and_then(|rest| rest.strip_prefix(':')).map_or(self, Self::new)
    }

    /// The id that all cases of its test share.
    pub fn without_case(&self) -> &Self {
        let mut text = &self.0;
        while let Some((head, number)) = text.strip_suffix(']').and_then(|rest| rest.rsplit_once('[')) {
            if number.is_empty() || !number.bytes().all(|byte| byte.is_ascii_digit()) {
                break;
            }
            text = head;
        }
        Self::new(text)
    }

    /// The id up to its parameters, which overloads share.
    pub fn without_parameters(&self) -> &Self {
        let text = self.without_case().as_str();
        Self::new(text.strip_suffix(')').and_then(|rest| rest.rsplit_once('(')).map_or(text, |(name, _)| name))
    }

    /// `int,int[]`, or empty.
    pub fn parameters(&self) -> &str {
        let list = &self.without_case().0[self.without_parameters().len()..];
        list.strip_prefix('(').and_then(|rest| rest.strip_suffix(')')).unwrap_or_default()
    }

    /// `[2][1]`, or empty.
    pub fn case(&self) -> &str {
        &self.0[self.without_case().len()..]
    }

    /// Sorts a test's cases in the framework's order, which their text does not.
    pub fn case_numbers(&self) -> Vec<u32> {
        self.case().split(['[', ']']).filter_map(|number| number.parse().ok()).collect()
    }

    /// The class or engine, with any module.
    pub fn owner(&self) -> &str {
        self.0.split_once('#').map_or(&self.0, |(owner, _)| owner)
    }

    /// The class or engine, without its module, whatever that is named.
    pub fn class(&self) -> &str {
        self.owner().rsplit_once(':').map_or(self.owner(), |(_, class)| class)
    }

    /// All after the owner; empty for the id of a class.
    pub fn member(&self) -> &str {
        self.0.split_once('#').map_or("", |(_, member)| member)
    }

    /// For a test with no method, the class that its unique id starts with, as ArchUnit's rules' do.
    pub fn class_segment(&self) -> Option<&str> {
        Some(self.member().strip_prefix("[class:")?.split_once(']')?.0)
    }

    /// The id without its module and package: `CartTest#totals(int)`.
    pub fn short(&self) -> &str {
        &self.0[self.owner().rfind('.').map_or(0, |dot| dot + 1)..]
    }

    /// Whether it is `test`, or one of that one's cases.
    pub fn is_within(&self, test: &Self) -> bool {
        let is_case = |rest: &str| rest.is_empty() || rest.starts_with('[');
        self.without_case().len() <= test.len() && self.0.strip_prefix(test.as_str()).is_some_and(is_case)
    }
}

impl Deref for TestId {
    type Target = TestRef;

    fn deref(&self) -> &TestRef {
        TestRef::new(&self.0)
    }
}

impl Deref for TestRef {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<TestRef> for TestId {
    fn borrow(&self) -> &TestRef {
        self
    }
}

impl ToOwned for TestRef {
    type Owned = TestId;

    fn to_owned(&self) -> TestId {
        TestId(self.0.into())
    }
}

impl From<&str> for TestId {
    fn from(text: &str) -> Self {
        Self(text.into())
    }
}

impl From<String> for TestId {
    fn from(text: String) -> Self {
        Self(text)
    }
}

impl fmt::Display for TestRef {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.0)
    }
}

impl fmt::Display for TestId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.pad(&self.0)
    }
}

impl fmt::Debug for TestRef {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.0, out)
    }
}

impl fmt::Debug for TestId {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Debug::fmt(&self.0, out)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `parts` are the owner, the id without parameters, the parameters and the case.
    #[track_caller]
    fn check(text: &str, parts: [&str; 4]) {
        let id = TestRef::new(text);
        assert_eq!([id.owner(), id.without_parameters().as_str(), id.parameters(), id.case()], parts);
    }

    #[test]
    fn an_array_parameter_is_no_case() {
        check("a.B#c(int,int[])[2][10]", ["a.B", "a.B#c", "int,int[]", "[2][10]"]);
        check("a.B#c(int[])", ["a.B", "a.B#c", "int[]", ""]);
    }

    #[test]
    fn an_engines_segments_are_no_case() {
        check("cucumber#[feature:a]/[scenario:3]", ["cucumber", "cucumber#[feature:a]/[scenario:3]", "", ""]);
    }

    #[test]
    fn parameters_are_listed_only_where_there_are_any() {
        assert_eq!(TestId::of_method("a.B", "c", "").as_str(), "a.B#c");
        assert_eq!(TestId::of_method("a.B", "c", "int").with_case(&[2, 1]).as_str(), "a.B#c(int)[2][1]");
    }

    #[test]
    fn only_its_own_module_comes_off() {
        let twin = TestRef::new("a.B#c").in_module("app/core");
        assert_eq!(twin.without_module("app/core").as_str(), "a.B#c");
        assert_eq!(twin.without_module("app").as_str(), "app/core:a.B#c");
        assert_eq!(twin.class(), "a.B");
    }

    #[test]
    fn cases_sort_by_number() {
        assert!(TestRef::new("a.B#c[9]").case_numbers() < TestRef::new("a.B#c[10]").case_numbers());
    }

    #[test]
    fn a_short_id_keeps_the_packages_of_its_parameters() {
        assert_eq!(TestRef::new("a.b.C#d(java.lang.String)").short(), "C#d(java.lang.String)");
    }

    #[test]
    fn cases_are_within_their_test_only() {
        let is_within = |id, test| TestRef::new(id).is_within(TestRef::new(test));
        assert!(is_within("a.B#c[1][2]", "a.B#c") && is_within("a.B#c[1][2]", "a.B#c[1]"));
        assert!(!is_within("a.B#cd", "a.B#c") && !is_within("a.B#c(int)[1]", "a.B#c"));
    }
}
