//! Numbers a program's lines and branches, so that what a test covers is one sorted list.

use rustc_hash::FxHashMap;

use crate::{Call, FileIndex, Profile};

/// A line or a branch. Lines come first.
pub type Point = u32;

/// The numbering of one profile's lines and branches.
pub struct Points<'p> {
    profile: &'p Profile,
    /// By file and number: a lambda and its method can share a line.
    lines: FxHashMap<(FileIndex, u32), Point>,
    /// By method, and one more for the end.
    first_branch: Vec<Point>,
}

impl<'p> Points<'p> {
    pub fn of(profile: &'p Profile) -> Self {
        let mut lines = FxHashMap::default();
        for method in &profile.methods {
            for line in method.lines.iter().filter(|line| line.number > 0) {
                let next = lines.len() as Point;
                lines.entry((method.file, line.number)).or_insert(next);
            }
        }
        let mut first_branch = vec![lines.len() as Point];
        for (index, method) in profile.methods.iter().enumerate() {
            first_branch.push(first_branch[index] + method.branch_lines().count() as Point);
        }
        Self { profile, lines, first_branch }
    }

    pub fn len(&self) -> usize {
        self.first_branch[self.profile.methods.len()] as usize
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// Sorted, and each once.
    pub fn covered_by<'c>(&self, calls: impl IntoIterator<Item = &'c Call>) -> Vec<Point> {
        let mut points = Vec::new();
        for call in calls {
            let (file, trace) = (self.profile.method(call.method).file, self.profile.trace(call.trace));
            points.extend(trace.line_numbers().filter_map(|number| self.lines.get(&(file, number))));
            points.extend(trace.branches.iter().map(|branch| self.first_branch[call.method as usize] + branch));
        }
        points.sort_unstable();
        points.dedup();
        points
    }

    /// How many of these sorted points are lines, and how many branches.
    pub fn count(&self, points: &[Point]) -> (usize, usize) {
        let lines = points.partition_point(|&point| point < self.first_branch[0]);
        (lines, points.len() - lines)
    }
}

/// Both are sorted.
pub fn is_subset(small: &[u32], large: &[u32]) -> bool {
    let mut large = large.iter();
    small.iter().all(|wanted| large.find(|&held| held >= wanted) == Some(wanted))
}
