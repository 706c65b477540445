//! Orders Surefire's releases, since what it can be told depends on them.

/// A release, in the order of their publication: `3.0.0-M5` comes before `3.0.0`, and `3.9.0` before `3.10.0`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SurefireVersion {
    numbers: [u32; 3],
    /// [`u32::MAX`] for a final release.
    milestone: u32,
}

impl SurefireVersion {
    /// What is no number counts as 0, which asks the least of it.
    pub fn parse(text: &str) -> Self {
        let (release, qualifier) = text.split_once('-').unwrap_or((text, ""));
        let mut parts = release.split('.').map(|part| part.parse().unwrap_or(0));
        let numbers = std::array::from_fn(|_| parts.next().unwrap_or(0));
        let milestone = qualifier.strip_prefix('M').and_then(|rest| rest.split('-').next()?.parse().ok());
        Self { numbers, milestone: milestone.unwrap_or(u32::MAX) }
    }

    pub fn is_at_least(self, release: &str) -> bool {
        self >= Self::parse(release)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn releases_are_ordered_by_number_and_not_as_text() {
        let releases = ["2.9", "2.12.4", "2.22.2", "3.0.0-M5", "3.0.0-M10", "3.0.0", "3.5.4", "3.10.0-SNAPSHOT"];
        assert!(releases.map(SurefireVersion::parse).is_sorted_by(|earlier, later| earlier < later));
    }
}
