//! Spells a name in a filter's pattern language, which has wildcards and no way to escape anything.
//!
//! All but plain ASCII becomes a wildcard, since a tool could take it for syntax, or read it in another encoding.

use super::names::{MethodName, SelectedClass};

/// A tool's pattern language.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    /// `*` stands for any text.
    Gradle,
    /// A name is a path. `?` stands for one of Java's characters, `*` for any within a segment, and `**` for segments.
    Surefire,
}

impl Dialect {
    /// The pattern for a binary name, with `separator` between its packages.
    pub fn class(self, name: &str, separator: &str) -> String {
        name.split('.').map(|part| self.spell(part)).collect::<Vec<_>>().join(separator)
    }

    /// Patterns for the methods and their cases; `None` if one has none, so that the whole class must run.
    pub fn methods(self, class: &SelectedClass) -> Option<Vec<String>> {
        let mut patterns: Vec<_> = class.methods.iter().map(|&name| self.method(name)).collect::<Option<_>>()?;
        patterns.dedup();
        if class.has_runner {
            let of_cases: Vec<_> = patterns.iter().map(|method| format!("{method}{}", self.any_case())).collect();
            patterns.extend(of_cases);
        }
        Some(patterns)
    }

    /// Under JUnit 4 both tools match a case's whole name, such as `adds[0: 1/2]`.
    fn any_case(self) -> &'static str {
        match self {
            Self::Gradle => "[*",
            Self::Surefire => "[*/**",
        }
    }

    fn method(self, name: MethodName) -> Option<String> {
        if name.text.contains(stops_wildcards) {
            return None;
        }
        // Surefire trims a name before it matches it, so a `?` at either end would find no space to stand for.
        let trimmed = name.text.trim_matches(' ');
        let mut pattern = String::new();
        if name.text.starts_with(' ') {
            push_star(&mut pattern);
        }
        self.push_spelled(&mut pattern, trimmed);
        if name.text.ends_with(' ') || !name.is_whole {
            push_star(&mut pattern);
        }
        Some(pattern)
    }

    fn spell(self, text: &str) -> String {
        let mut pattern = String::new();
        self.push_spelled(&mut pattern, text);
        pattern
    }

    fn push_spelled(self, pattern: &mut String, text: &str) {
        for letter in text.chars() {
            // A letter outside the BMP is two characters to Java.
            let is_one_character = letter.len_utf16() == 1;
            if letter.is_ascii_alphanumeric() || "_$-".contains(letter) {
                pattern.push(letter);
            } else if is_one_character && self == Self::Surefire {
                pattern.push('?');
            } else {
                push_star(pattern);
            }
        }
    }
}

/// Surefire matches a name as a path, one segment at a time. Gradle's wildcard does not match the end of a line.
fn stops_wildcards(letter: char) -> bool {
    matches!(letter, '/' | '\\' | '\u{2028}' | '\u{2029}') || letter.is_control()
}

/// Never two in a row: they would match no more, and `**` has a meaning of its own to Surefire.
fn push_star(pattern: &mut String) {
    if !pattern.ends_with('*') {
        pattern.push('*');
    }
}
