//! Lines up two lists, so that each item meets the one that it was edited into.

use similar::{Algorithm, DiffTag, capture_diff_slices};

/// Past this many pairs, a changed stretch is halved, and each half is lined up by itself.
const MAX_COMPARISONS: usize = 250_000;

/// What became of one item.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Step {
    /// Positions in the old list and the new.
    Both(usize, usize),
    Deleted(usize),
    Added(usize),
    /// One end of an item that is unchanged but for its place.
    Moved,
}

/// Items with equal keys meet first. The rest meet so that their `likeness` adds up highest; at 0 two never meet.
pub(super) fn align(old: &[u64], new: &[u64], likeness: impl Fn(usize, usize) -> f32) -> Vec<Step> {
    let stretches: Vec<_> =
        capture_diff_slices(Algorithm::Myers, old, new).iter().map(|op| op.as_tag_tuple()).collect();
    let changed = || stretches.iter().filter(|(tag, ..)| *tag != DiffTag::Equal);
    let mut deleted: Vec<u64> = changed().flat_map(|(_, from, _)| &old[from.clone()]).copied().collect();
    let mut added: Vec<u64> = changed().flat_map(|(_, _, to)| &new[to.clone()]).copied().collect();
    let mut steps = Vec::new();
    for (tag, from, to) in stretches {
        if tag == DiffTag::Equal {
            steps.extend(from.zip(to).map(|(from, to)| Step::Both(from, to)));
            continue;
        }
        // An item that was deleted here and added elsewhere, or the reverse, only moved.
        let length = from.len() + to.len();
        let from: Vec<_> = from.filter(|&index| !take(&mut added, old[index])).collect();
        let to: Vec<_> = to.filter(|&index| !take(&mut deleted, new[index])).collect();
        if from.len() + to.len() < length {
            steps.push(Step::Moved);
        }
        align_stretch(&from, &to, &likeness, &mut steps);
    }
    steps
}

/// Removes one copy of the key, and says whether there was one.
fn take(keys: &mut Vec<u64>, key: u64) -> bool {
    keys.iter().position(|&known| known == key).map(|position| keys.swap_remove(position)).is_some()
}

fn align_stretch(from: &[usize], to: &[usize], likeness: &impl Fn(usize, usize) -> f32, steps: &mut Vec<Step>) {
    if from.len() * to.len() > MAX_COMPARISONS {
        let (from, to) = (from.split_at(from.len() / 2), to.split_at(to.len() / 2));
        align_stretch(from.0, to.0, likeness, steps);
        return align_stretch(from.1, to.1, likeness, steps);
    }
    // The best sum for the items from these positions on.
    let mut best = vec![vec![0.0_f32; to.len() + 1]; from.len() + 1];
    for i in (0..from.len()).rev() {
        for j in (0..to.len()).rev() {
            best[i][j] = (best[i + 1][j + 1] + likeness(from[i], to[j])).max(best[i + 1][j]).max(best[i][j + 1]);
        }
    }
    let (mut i, mut j) = (0, 0);
    while i < from.len() || j < to.len() {
        let step = if i < from.len() && best[i][j] == best[i + 1][j] {
            Step::Deleted(from[i])
        } else if best[i][j] == best[i][j + 1] {
            Step::Added(to[j])
        } else {
            Step::Both(from[i], to[j])
        };
        i += usize::from(!matches!(step, Step::Added(_)));
        j += usize::from(!matches!(step, Step::Deleted(_)));
        steps.push(step);
    }
}

#[cfg(test)]
mod tests {
    use super::Step::*;
    use super::*;

    #[test]
    fn an_edited_item_meets_the_one_most_like_it() {
        let (old, new) = ([1, 20, 3], [1, 50, 21, 3]);
        let steps = align(&old, &new, |from, to| f32::from(old[from] / 10 == new[to] / 10));
        assert_eq!(steps, [Both(0, 0), Added(1), Both(1, 2), Both(2, 3)]);
    }

    #[test]
    fn a_moved_item_is_neither_added_nor_deleted() {
        let steps = align(&[1, 2, 3], &[2, 3, 1], |_, _| 1.0);
        assert_eq!(steps, [Moved, Both(1, 0), Both(2, 1), Moved]);
    }
}
