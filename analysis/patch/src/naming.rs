//! Names for new methods and parameters, made of the words that the tests already use.

use std::collections::BTreeSet;

use suitescope_source::{JavaFile, TokenKind};

use crate::edit::TestClass;

/// Words that say nothing of what a test is about.
const FILLERS: [&str; 18] = [
    "test", "tests", "should", "when", "then", "given", "it", "a", "an", "the", "is", "and", "with", "of", "to", "in",
    "on", "for",
];

/// A method could not be called by one of these.
const KEYWORDS: &str = "abstract assert boolean break byte case catch char class const continue default do double else \
    enum extends false final finally float for goto if implements import instanceof int interface long native new null \
    package private protected public return short static strictfp super switch synchronized this throw throws transient \
    true try void volatile while yield";

/// The names that new code must not take, since they mean something already.
pub(crate) struct Taken(BTreeSet<String>);

impl Taken {
    /// For a new member of the class, which would hide whatever else the file means by its name.
    pub fn for_members(java: &JavaFile, class: &TestClass) -> Self {
        let names = java.root().tokens().filter(|token| {
            let is_qualified = token.previous().is_some_and(|previous| previous.text() == ".");
            token.kind() == TokenKind::Name && !is_qualified
        });
        Self::of(names.map(|token| token.text()).chain(class.names_in_scope.iter().map(String::as_str)))
    }

    pub fn of<'n>(names: impl IntoIterator<Item = &'n str>) -> Self {
        Self(names.into_iter().chain(KEYWORDS.split_whitespace()).map(String::from).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains(name)
    }

    /// Takes the first of the wishes that is free; or else the last, with a number.
    pub fn claim(&mut self, wishes: &[String]) -> String {
        let last = wishes.last().map_or("value", String::as_str);
        let numbered = (2..).map(|number| format!("{last}{number}"));
        let mut candidates = wishes.iter().cloned().chain([last.into()]).chain(numbered);
        let name = candidates.find(|name| !name.is_empty() && !self.has(name)).expect("numbers do not run out");
        self.0.insert(name.clone());
        name
    }
}

/// `test`, `Parse`, `URL` for `testParse_URL2`.
pub(crate) fn words(name: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for part in name.split(|letter: char| !letter.is_alphabetic()).filter(|part| !part.is_empty()) {
        let letters: Vec<_> = part.char_indices().collect();
        let mut start = 0;
        for (position, &(offset, letter)) in letters.iter().enumerate().skip(1) {
            let follows_lower = letters[position - 1].1.is_lowercase();
            let precedes_lower = letters.get(position + 1).is_some_and(|(_, next)| next.is_lowercase());
            if letter.is_uppercase() && (follows_lower || precedes_lower) {
                words.push(&part[start..offset]);
                start = offset;
            }
        }
        words.push(&part[start..]);
    }
    words
}

/// The longest run of words that all the names hold, capitalised and without fillers at its ends. It may be empty.
pub(crate) fn topic(names: &[&str]) -> String {
    let all: Vec<Vec<String>> = names.iter().map(|name| words(name).into_iter().map(capitalised).collect()).collect();
    let Some(first) = all.first() else { return String::new() };
    let mut runs = (1..=first.len()).rev().flat_map(|length| first.windows(length));
    let longest = runs.find(|run| {
        !is_filler(&run[0])
            && !is_filler(&run[run.len() - 1])
            && all.iter().all(|words| words.windows(run.len()).any(|other| other == *run))
    });
    longest.map(<[String]>::concat).unwrap_or_default()
}

pub(crate) fn is_filler(word: &str) -> bool {
    FILLERS.contains(&word.to_lowercase().as_str())
}

pub(crate) fn capitalised(word: &str) -> String {
    let mut letters = word.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// `url` for `URL`, and `parseURL` for `ParseURL`.
pub(crate) fn uncapitalised(name: &str) -> String {
    match words(name).first() {
        Some(first) if name.starts_with(first) => format!("{}{}", first.to_lowercase(), &name[first.len()..]),
        _ => name.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_topic_is_the_longest_run_of_shared_words() {
        assert_eq!(topic(&["testParseURLWithPort", "shouldParse_URL_withHost2"]), "ParseURL");
        assert_eq!(topic(&["testAdds", "testPays"]), "");
    }

    #[test]
    fn a_name_that_is_taken_or_a_keyword_gives_way() {
        let mut taken = Taken::of(["cart"]);
        let wishes = ["cart".into(), "new".into(), "basket".into()];
        assert_eq!([taken.claim(&wishes), taken.claim(&wishes)], ["basket", "basket2"]);
    }
}
