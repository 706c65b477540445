//! How a project groups its imports, for a file that has none of a group yet.

use suitescope_source::JavaFile;

use super::meaning::{Import, declarations};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ImportHabits {
    pub(super) puts_static_last: bool,
    pub(super) puts_jdk_last: bool,
    /// Whether a blank line stands between the JDK's imports and the others.
    pub(super) sets_jdk_apart: bool,
}

impl ImportHabits {
    /// What most of these files do.
    pub fn of<'f>(files: impl IntoIterator<Item = &'f JavaFile>) -> Self {
        let (mut static_last, mut jdk_last, mut jdk_apart) = (Vote::default(), Vote::default(), Vote::default());
        for java in files {
            for (upper, lower) in declarations(java).zip(declarations(java).skip(1)) {
                let (first, second) = (Import::of(upper), Import::of(lower));
                if first.is_static != second.is_static {
                    static_last.cast(second.is_static);
                } else if !first.is_static && first.is_of_the_jdk() != second.is_of_the_jdk() {
                    jdk_last.cast(second.is_of_the_jdk());
                    jdk_apart.cast(*lower.lines().start() > upper.lines().end() + 1);
                }
            }
        }
        Self { puts_static_last: static_last.0 > 0, puts_jdk_last: jdk_last.0 > 0, sets_jdk_apart: jdk_apart.0 > 0 }
    }
}

/// Ayes less noes.
#[derive(Default)]
struct Vote(i64);

impl Vote {
    fn cast(&mut self, is_aye: bool) {
        self.0 += if is_aye { 1 } else { -1 };
    }
}
