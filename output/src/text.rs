//! Small pieces of text that several outputs spell alike.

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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_cut_by_characters_and_only_where_it_is_longer() {
        assert_eq!([cut_to(2, "éé"), cut_to(2, "ééé")], ["éé", "éé…"]);
    }

    #[test]
    fn only_lines_without_a_gap_make_a_range() {
        assert_eq!(line_ranges(&[3, 4, 5, 7, 9, 10]), ["3-5", "7", "9-10"]);
    }
}
