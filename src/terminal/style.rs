//! Styles and wording that all commands share.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use suitescope_output::text::plural_ending;
pub use suitescope_output::text::{duration, quoted};
use suitescope_profile::{Counter, Outcome};

/// What a reader scans for.
pub const HEADING: Style = Style::new().bold();
/// What a reader may pass over: column names and hints.
pub const FAINT: Style = Style::new().dimmed();
/// What needs no action.
pub const GOOD: Style = AnsiColor::Green.on_default();
/// What is worth a look, and fails nothing.
pub const NOTABLE: Style = AnsiColor::Yellow.on_default();
/// What failed.
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// A line on stderr. Unlike `eprintln!` it survives a full or closed stderr, where the exit code still has to tell.
pub fn say(line: impl Display) {
    let _ = writeln!(anstream::stderr().lock(), "{line}");
}

/// For what the user should know, where the command goes on.
pub fn warn(message: impl Display) {
    say(format_args!("{NOTABLE}warning:{NOTABLE:#} {}", text(&message.to_string())));
}

/// For what kept a command, or a part of it, from its job.
pub fn say_error(message: impl Display) {
    say(format_args!("{BAD}error:{BAD:#} {}", text(&message.to_string())));
}

/// Users' text with its control characters spelled out, so that it cannot drive the terminal.
pub fn text(raw: &str) -> Cow<'_, str> {
    if !raw.contains(can_drive_terminal) {
        return raw.into();
    }
    let mut spelled = String::new();
    for letter in raw.replace("\r\n", "\n").chars() {
        if can_drive_terminal(letter) {
            spelled.extend(letter.escape_default());
        } else {
            spelled.push(letter);
        }
    }
    spelled.into()
}

fn can_drive_terminal(letter: char) -> bool {
    letter.is_control() && letter != '\n' && letter != '\t'
}

/// `1,234`.
pub fn number(value: u64) -> String {
    let digits = value.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 test`, `1,234 tests`.
pub fn count(value: usize, noun: &str) -> String {
    format!("{} {noun}{}", number(value as u64), plural_ending(value, noun))
}

/// Rounded down, so that 100% means everything.
pub fn percent(counter: Counter) -> String {
    match (counter.covered * 1000).checked_div(counter.total) {
        Some(tenths) => format!("{}.{}%", tenths / 10, tenths % 10),
        None => "-".into(),
    }
}

/// Rounded down, so that 1.000 means exactly 1.
pub fn share(value: f64) -> String {
    // A share such as 0.29 is stored as a little less, which must not cost it a digit.
    format!("{:.3}", (value * 1000.0 + 1e-6).floor() / 1000.0)
}

/// One colour for an outcome, wherever it is shown.
pub fn outcome_style(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Pass => GOOD,
        Outcome::Skip => NOTABLE,
        _ => BAD,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn users_text_keeps_its_lines_and_tabs_and_no_other_control() {
        assert_eq!(text("a\tb\r\nc\u{1b}[2J\r"), "a\tb\nc\\u{1b}[2J\\r");
    }

    #[test]
    fn counts_are_grouped_and_their_nouns_agree() {
        let counts = [count(1, "class"), count(0, "class"), count(999, "branch"), count(1_234_000, "test")];
        assert_eq!(counts, ["1 class", "0 classes", "999 branches", "1,234,000 tests"]);
    }

    #[test]
    fn only_the_whole_reads_as_whole() {
        let percents = [(9999, 10_000), (3, 3), (0, 0)].map(|(covered, total)| percent(Counter { covered, total }));
        assert_eq!(percents, ["99.9%", "100.0%", "-"]);
        assert_eq!([0.9999, 1.0, 0.29].map(share), ["0.999", "1.000", "0.290"]);
    }
}
