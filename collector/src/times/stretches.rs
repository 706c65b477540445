//! Arithmetic on stretches of time, which may overlap.

use std::ops::Range;

/// In nanoseconds on one JVM's clock.
pub(super) type Stretch = Range<i64>;

/// The time that at least one of them covers.
pub(super) fn length_of<'s>(stretches: impl IntoIterator<Item = &'s Stretch>) -> u64 {
    let mut stretches: Vec<_> = stretches.into_iter().collect();
    stretches.sort_unstable_by_key(|stretch| stretch.start);
    let (mut length, mut reached) = (0, i64::MIN);
    for stretch in stretches {
        let start = stretch.start.max(reached);
        if start < stretch.end {
            length += stretch.end.abs_diff(start);
            reached = stretch.end;
        }
    }
    length
}

/// The parts of `whole` that no hole covers.
pub(super) fn without(whole: Stretch, mut holes: Vec<Stretch>) -> Vec<Stretch> {
    holes.sort_unstable_by_key(|hole| hole.start);
    let (mut parts, mut start) = (Vec::new(), whole.start);
    for hole in holes {
        parts.push(start..hole.start.min(whole.end));
        start = start.max(hole.end);
    }
    parts.push(start..whole.end);
    parts.retain(|part| !part.is_empty());
    parts
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overlapping_time_counts_once() {
        assert_eq!(length_of(&[4..6, -2..1, 0..5, 8..9]), 9);
    }

    #[test]
    fn holes_may_overlap_and_reach_outside() {
        assert_eq!(without(0..10, vec![4..6, -2..1, 3..5, 9..12]), [1..3, 6..9]);
    }
}
