//! A source file's lines, by number.

use crate::text::cut_to;

/// A generated line can be very long, and a list may quote it many times.
const QUOTE_LENGTH: usize = 200;

/// A text's lines, by the three endings that javac counts.
pub(crate) struct Lines<'t>(Vec<&'t str>);

impl<'t> Lines<'t> {
    pub fn of(text: &'t str) -> Self {
        Self(text.lines().flat_map(|line| line.split('\r')).collect())
    }

    /// Counted from 1; empty where there is no such line.
    pub fn get(&self, number: u32) -> &'t str {
        (number as usize).checked_sub(1).and_then(|position| self.0.get(position)).copied().unwrap_or_default()
    }

    /// The line as a list shows it.
    pub fn quote(&self, number: u32) -> String {
        cut_to(QUOTE_LENGTH, self.get(number).trim())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_the_three_endings_ends_one_line() {
        let lines = Lines::of("a\r\nb\rc\nd");
        assert_eq!([0, 1, 2, 3, 4, 5].map(|number| lines.get(number)), ["", "a", "b", "c", "d", ""]);
    }
}
