//! The lines that pass between a pool and its JVMs. `Main.java` and `Events.java` are the other side.

use percent_encoding::percent_decode_str;
use suitescope_profile::{Failure, Status};

/// Starts each of the runner's lines, and sets them apart from what native code or a child process prints.
const MARK: &[u8] = b"\x01suitescope\t";

/// What a JVM says.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum Message {
    /// It waits for an instruction.
    Idle,
    /// Work for a class as a whole begins.
    Class(String),
    /// A test begins. `may_recur`: more of its cases may follow those of other tests.
    Test { class: String, method: String, parameters: String, may_recur: bool },
    /// The innermost class or test ends. A class, or a test that only holds cases, has a status only if it failed.
    End { status: Option<Status>, thrown: Option<String> },
    /// The framework passes over a test, or with no method a class, that is disabled.
    Ignored { class: String, method: Option<String> },
    /// A test is left out, since one that it depends on hung or ended its JVM.
    Orphaned { class: String, method: String },
    /// A class cannot be run, for a reason that no framework reports.
    Broken { class: String, failure: Failure },
    /// A `property:NAME`, or the `locale`, is not as it was when the last test or class ended.
    Changed(String),
    /// A line of `Trials.java`, less its first word.
    Trial(String),
}

impl Message {
    /// `None` for a line that is not the runner's.
    pub fn parse(line: &[u8]) -> Option<Self> {
        let line = String::from_utf8_lossy(line.strip_prefix(MARK)?);
        if let Some(rest) = line.strip_prefix("trial\t") {
            return Some(Self::Trial(rest.into()));
        }
        Some(match line.split('\t').collect::<Vec<_>>()[..] {
            ["idle"] => Self::Idle,
            ["class", class] => Self::Class(class.into()),
            [kind @ ("test" | "case"), class, method, parameters] => Self::Test {
                class: class.into(),
                method: method.into(),
                parameters: parameters.into(),
                may_recur: kind == "case",
            },
            ["changed", global] => Self::Changed(unescape(global)),
            ["end"] => Self::End { status: None, thrown: None },
            ["passed"] => Self::End { status: Some(Status::Passed), thrown: None },
            ["skipped"] => Self::End { status: Some(Status::Skipped), thrown: None },
            ["failed", thrown] => Self::End { status: Some(Status::Failed), thrown: unless_empty(thrown.into()) },
            ["ignored", class, method] => Self::Ignored { class: class.into(), method: unless_empty(method.into()) },
            ["orphaned", class, method] => Self::Orphaned { class: class.into(), method: method.into() },
            ["broken", class, kind, message, trace] => {
                let (message, stack_trace) = (unless_empty(unescape(message)), unescape(trace));
                Self::Broken { class: class.into(), failure: Failure { kind: kind.into(), message, stack_trace } }
            }
            _ => return None,
        })
    }
}

fn unescape(text: &str) -> String {
    percent_decode_str(text).decode_utf8_lossy().into_owned()
}

fn unless_empty(text: String) -> Option<String> {
    if text.is_empty() { None } else { Some(text) }
}

/// A line for the JVM: a word, then its values, with tabs between.
pub(crate) fn instruction(word: &str, values: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let mut line = word.to_owned();
    for value in values {
        line.push('\t');
        line.push_str(&value.as_ref().replace(['\t', '\n', '\r'], " "));
    }
    line + "\n"
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_a_test_prints_is_no_message() {
        assert_eq!(Message::parse(b"idle"), None);
        assert_eq!(Message::parse(b"\x01suitescope\tidle"), Some(Message::Idle));
    }

    #[test]
    fn a_failure_keeps_its_tabs_and_lines() {
        let failure = Failure { kind: "E".into(), message: None, stack_trace: "E\n\tat 5%".into() };
        let parsed = Message::parse(b"\x01suitescope\tbroken\ta.B\tE\t\tE%0A%09at 5%25");
        assert_eq!(parsed, Some(Message::Broken { class: "a.B".into(), failure }));
    }

    #[test]
    fn a_value_cannot_start_another_instruction() {
        assert_eq!(instruction("only", ["a\nexit", "b\tc"]), "only\ta exit\tb c\n");
    }
}
