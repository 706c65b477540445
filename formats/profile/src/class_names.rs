//! What a class's binary name says of the classes around it.

/// `a.B$C$D`, `a.B$C`, `a.B`.
pub fn enclosing(class: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(class), |class| class.rsplit_once('$').map(|(outer, _)| outer))
}

/// `a.B` for `a.B$C$D`.
pub fn top_level(class: &str) -> &str {
    class.split_once('$').map_or(class, |(outermost, _)| outermost)
}

/// Whether `class` is `outer`, or is nested in it.
pub fn is_within(class: &str, outer: &str) -> bool {
    class.strip_prefix(outer).is_some_and(|rest| rest.is_empty() || rest.starts_with('$'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_longer_name_is_not_a_nested_class() {
        assert!(is_within("a.B$C", "a.B") && is_within("a.B", "a.B") && !is_within("a.BC", "a.B"));
    }
}
