//! Styles and wording that all commands share.

use std::borrow::Cow;
use std::fmt::Display;
use std::io::Write;

use anstyle::{AnsiColor, Style};
use suitescope_profile::{Counter, Outcome};

pub const HEADING: Style = Style::new().bold();
pub const FAINT: Style = Style::new().dimmed();
pub const GOOD: Style = AnsiColor::Green.on_default();
pub const NOTABLE: Style = AnsiColor::Yellow.on_default();
pub const BAD: Style = AnsiColor::Red.on_default().bold();

/// A line on stderr. Unlike `eprintln!` it survives a full or closed stderr, where the exit code still has to tell.
pub fn say(line: impl Display) {
    let _ = writeln!(anstream::stderr().lock(), "{line}");
}

pub fn warn(message: impl Display) {
    say(format_args!("{NOTABLE}warning:{NOTABLE:#} {}", text(&message.to_string())));
}

pub fn say_error(message: impl Display) {
    say(format_args!("{BAD}error:{BAD:#} {}", text(&message.to_string())));
}

/// Users' text with its control characters spelled out, so that it cannot drive the terminal.
pub fn text(raw: &str) -> Cow<'_, str> {
    let is_unsafe = |c: char| c.is_control() && c != '\n' && c != '\t';
    if !raw.contains(is_unsafe) {
        return raw.into();
    }
    let spell = |c: char| if is_unsafe(c) { c.escape_default().to_string() } else { c.to_string() };
    raw.replace("\r\n", "\n").chars().map(spell).collect()
}

/// As one word of a shell command.
pub fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|c| c.is_ascii_alphanumeric() || "._-/".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// `1,234`.
pub fn number(value: u64) -> String {
    let digits = value.to_string();
    let groups: Vec<_> = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).collect();
    groups.join(",")
}

/// `1 test`, `1,234 tests`.
pub fn count(value: usize, noun: &str) -> String {
    let ending = if noun.ends_with('s') || noun.ends_with("ch") { "es" } else { "s" };
    format!("{} {noun}{}", number(value as u64), if value == 1 { "" } else { ending })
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
    format!("{:.3}", (value * 1000.0 + 1e-6).floor() / 1000.0)
}

pub fn outcome_style(outcome: Outcome) -> Style {
    match outcome {
        Outcome::Pass => GOOD,
        Outcome::Skip => NOTABLE,
        _ => BAD,
    }
}
