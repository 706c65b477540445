//! Small pieces of text that several outputs spell alike.

use std::time::Duration;

/// `1 line`, `2 branches`.
pub(crate) fn count(amount: usize, noun: &str) -> String {
    format!("{amount} {noun}{}", plural_ending(amount, noun))
}

/// What a regular noun ends in after this number.
pub fn plural_ending(amount: usize, noun: &str) -> &'static str {
    match amount {
        1 => "",
        _ if noun.ends_with('s') || noun.ends_with("ch") => "es",
        _ => "s",
    }
}

/// `Cart$Line` for `com.acme.Cart$Line`.
pub fn without_package(class: &str) -> &str {
    class.rsplit_once('.').map_or(class, |(_, name)| name)
}

/// At most `limit` characters, and then `…` if there were more.
pub fn cut_to(limit: usize, text: &str) -> String {
    match text.char_indices().nth(limit) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.into(),
    }
}

/// `3-5` and `9` for the ascending lines 3, 4, 5 and 9.
pub fn line_ranges(lines: &[u32]) -> Vec<String> {
    let ranges = lines.chunk_by(|line, next| line + 1 == *next).map(|range| match range {
        [first, .., last] => format!("{first}-{last}"),
        _ => range[0].to_string(),
    });
    ranges.collect()
}

/// As one word of a shell command.
pub fn quoted(word: &str) -> String {
    let is_plain = word.chars().all(|letter| letter.is_ascii_alphanumeric() || "._-/".contains(letter));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

/// `0.42 ms`, `4.2 ms`, `420 ms`, `4.2 s`, `4 min 2 s`. The report's page has the same rule.
pub fn duration(time: Duration) -> String {
    let milliseconds = time.as_micros() as f64 / 1000.0;
    match milliseconds {
        ..1.0 => format!("{milliseconds:.2} ms"),
        ..10.0 => format!("{milliseconds:.1} ms"),
        ..999.5 => format!("{} ms", milliseconds.round()),
        ..59_950.0 => format!("{:.1} s", milliseconds / 1000.0),
        _ => {
            let seconds = (milliseconds / 1000.0).round() as u64;
            format!("{} min {} s", seconds / 60, seconds % 60)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_word_is_quoted_only_where_a_shell_would_change_it() {
        assert_eq!(["a/b.c", "A#b(int)", "it's"].map(quoted), ["a/b.c", "'A#b(int)'", r"'it'\''s'"]);
    }

    #[test]
    fn a_time_that_rounds_up_takes_the_next_unit() {
        let times = [420, 4_200, 999_499, 999_500, 59_950_000].map(Duration::from_micros);
        assert_eq!(times.map(duration), ["0.42 ms", "4.2 ms", "999 ms", "1.0 s", "1 min 0 s"]);
    }

    #[test]
    fn text_is_cut_by_characters_and_only_where_it_is_longer() {
        assert_eq!([cut_to(2, "éé"), cut_to(2, "ééé")], ["éé", "éé…"]);
    }

    #[test]
    fn only_lines_without_a_gap_make_a_range() {
        assert_eq!(line_ranges(&[3, 4, 5, 7, 9, 10]), ["3-5", "7", "9-10"]);
    }
}
