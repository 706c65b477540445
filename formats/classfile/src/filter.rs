//! Globs on binary class names, where `*` is any number of characters and `?` is one.

use rustc_hash::FxHashSet;
use wildmatch::WildMatch;

/// The classes that the user or the build wants.
pub struct ClassFilter {
    include: Option<Globs>,
    exclude: Globs,
}

impl ClassFilter {
    /// With nothing to include, every class is.
    pub fn new(include: &[String], exclude: &[String]) -> Self {
        Self { include: (!include.is_empty()).then(|| Globs::new(include)), exclude: Globs::new(exclude) }
    }

    pub fn admits(&self, class: &str) -> bool {
        self.include.as_ref().is_none_or(|globs| globs.matches(class)) && !self.excludes(class)
    }

    pub fn excludes(&self, class: &str) -> bool {
        self.exclude.matches(class)
    }
}

/// A build's own filter becomes a list of names, which can be long; those are looked up, not tried in turn.
struct Globs {
    names: FxHashSet<String>,
    patterns: Vec<WildMatch>,
}

impl Globs {
    fn new(globs: &[String]) -> Self {
        let (patterns, names): (Vec<_>, Vec<_>) = globs.iter().partition(|glob| glob.contains(['*', '?']));
        Self {
            names: names.into_iter().cloned().collect(),
            patterns: patterns.into_iter().map(|glob| WildMatch::new(glob)).collect(),
        }
    }

    fn matches(&self, class: &str) -> bool {
        self.names.contains(class) || self.patterns.iter().any(|pattern| pattern.matches(class))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_class_must_be_included_and_not_excluded() {
        let filter = ClassFilter::new(&["a.*".into(), "b.C".into()], &["a.Gen?".into()]);
        let classes = ["a.b.C", "b.C", "b.C$D", "a.Gen1", "a.Gen12"];
        assert_eq!(classes.map(|class| filter.admits(class)), [true, true, false, false, true]);
    }

    #[test]
    fn with_nothing_to_include_every_class_is() {
        assert!(ClassFilter::new(&[], &[]).admits("a.B"));
    }
}
