//! Makes a list smaller by halving, for as long as it has some effect.

use crate::stage::Stopped;

/// A part of `items`, in their order, that has the effect, and loses it without any one item.
///
/// All the items have the effect, and none of them do not; neither is tried again.
pub(crate) fn shrink<T: Clone>(
    mut items: Vec<T>,
    mut has_effect: impl FnMut(&[T]) -> Result<bool, Stopped>,
) -> Result<Vec<T>, Stopped> {
    let mut size = items.len().div_ceil(2);
    while items.len() > 1 {
        let before = items.len();
        // The first part goes first, since what ran last is the likeliest cause.
        let mut start = 0;
        while start < items.len() {
            let rest = [&items[..start], &items[(start + size).min(items.len())..]].concat();
            if !rest.is_empty() && has_effect(&rest)? {
                items = rest;
            } else {
                start += size;
            }
        }
        // One item can matter only because of another, so the last pass must remove nothing.
        if size == 1 && items.len() == before {
            break;
        }
        size = size.min(items.len()).div_ceil(2);
    }
    Ok(items)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_cause_among_a_thousand_takes_few_tries() {
        for cause in [0, 499, 999] {
            let mut tries = 0;
            let found = shrink((0..1000).collect(), |part: &[u32]| {
                tries += 1;
                Ok(part.contains(&cause))
            });
            assert_eq!(found, Ok(vec![cause]));
            assert!(tries <= 20, "{tries} tries");
        }
    }

    #[test]
    fn whatever_the_effect_no_item_is_left_that_can_go() {
        for seed in 0..200 {
            // An arbitrary effect, with no rule that more items keep it.
            let has_effect = |part: &[u32]| {
                let set: u64 = part.iter().map(|item| 1 << item).sum();
                part.len() == 9 || !part.is_empty() && fastrand::Rng::with_seed(seed * 512 + set).u8(..3) == 0
            };
            let found = shrink((0..9).collect(), |part| Ok(has_effect(part))).unwrap();
            assert!(has_effect(&found) && found.is_sorted());
            for dropped in 0..found.len() {
                assert!(!has_effect(&[&found[..dropped], &found[dropped + 1..]].concat()), "seed {seed}");
            }
        }
    }
}
