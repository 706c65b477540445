//! A sorted set of numbers, stored as its runs: `0-3,7`.

use std::ops::Deref;

use serde::{Deserialize, Serialize};

/// No program has so many marks or tests. Without a limit, a few characters could fill the memory.
const BEYOND: u32 = 1 << 26;

/// Ascending, and each once.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub struct Numbers(Vec<u32>);

impl Numbers {
    pub fn has(&self, number: u32) -> bool {
        self.0.binary_search(&number).is_ok()
    }

    pub fn insert(&mut self, number: u32) {
        if let Err(position) = self.0.binary_search(&number) {
            self.0.insert(position, number);
        }
    }
}

impl Deref for Numbers {
    type Target = [u32];

    fn deref(&self) -> &[u32] {
        &self.0
    }
}

impl FromIterator<u32> for Numbers {
    fn from_iter<I: IntoIterator<Item = u32>>(numbers: I) -> Self {
        let mut numbers = Vec::from_iter(numbers);
        numbers.sort_unstable();
        numbers.dedup();
        Self(numbers)
    }
}

impl From<Numbers> for String {
    fn from(numbers: Numbers) -> Self {
        let spell = |run: &[u32]| match run {
            [first, .., last] => format!("{first}-{last}"),
            _ => run[0].to_string(),
        };
        numbers.chunk_by(|number, next| number + 1 == *next).map(spell).collect::<Vec<_>>().join(",")
    }
}

impl TryFrom<String> for Numbers {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        let mut numbers = Vec::new();
        for run in text.split_terminator(',') {
            let (first, last) = run.split_once('-').unwrap_or((run, run));
            match (first.parse::<u32>(), last.parse::<u32>()) {
                (Ok(first), Ok(last)) if numbers.last() < Some(&first) && last < BEYOND => numbers.extend(first..=last),
                _ => return Err(format!("`{run}` is not the next run of numbers")),
            }
        }
        Ok(Self(numbers))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(numbers: &[u32], text: &str) {
        let numbers: Numbers = numbers.iter().copied().collect();
        assert_eq!(String::from(numbers.clone()), text);
        assert_eq!(Numbers::try_from(text.to_owned()), Ok(numbers));
    }

    #[test]
    fn neighbours_are_stored_as_a_run() {
        check(&[7, 1, 0, 2, 2, 9, 10], "0-2,7,9-10");
        check(&[], "");
    }

    #[test]
    fn runs_that_overlap_or_are_too_long_are_refused() {
        assert!(["0-9,9", "0-4294967295", "1-", "x"].iter().all(|&text| Numbers::try_from(text.to_owned()).is_err()));
    }
}
