//! Packs durations into a fixed number of parts, so that the longest part is short.
//!
//! Giving each to the shortest part so far can come out a third too long. MULTIFIT, which searches for the least
//! capacity that first-fit-decreasing can keep to, stays within 13/11 of the best.

use std::cmp::Reverse;

/// The part of each duration.
pub(super) fn places(durations: &[u64], parts: usize) -> Vec<usize> {
    let mut longest_first: Vec<usize> = (0..durations.len()).collect();
    longest_first.sort_by_key(|&item| Reverse(durations[item]));
    let packer = Packer { durations, longest_first, parts: parts.min(durations.len()) };

    let mut best = packer.pack(|loads, _| shortest(loads)).unwrap_or_default();
    let (mut too_small, mut enough) = (0, best.longest());
    while too_small + 1 < enough {
        let capacity = too_small.midpoint(enough);
        match packer.pack(|loads, duration| loads.iter().position(|load| load + duration <= capacity)) {
            Some(packing) => (enough, best) = (packing.longest(), packing),
            None => too_small = capacity,
        }
    }
    packer.even_out(&mut best);
    best.places
}

fn shortest(loads: &[u64]) -> Option<usize> {
    (0..loads.len()).min_by_key(|&part| loads[part])
}

struct Packer<'d> {
    durations: &'d [u64],
    longest_first: Vec<usize>,
    parts: usize,
}

#[derive(Default)]
struct Packing {
    /// By item.
    places: Vec<usize>,
    /// By part.
    loads: Vec<u64>,
}

impl Packing {
    fn longest(&self) -> u64 {
        self.loads.iter().copied().max().unwrap_or(0)
    }
}

impl Packer<'_> {
    /// `choose` picks a part from their loads and the next duration. If it ever cannot, there is no packing.
    fn pack(&self, choose: impl Fn(&[u64], u64) -> Option<usize>) -> Option<Packing> {
        let mut packing = Packing { places: vec![0; self.durations.len()], loads: vec![0; self.parts] };
        for &item in &self.longest_first {
            let part = choose(&packing.loads, self.durations[item])?;
            packing.places[item] = part;
            packing.loads[part] += self.durations[item];
        }
        Some(packing)
    }

    /// First fit leaves its last parts short. A move to the shortest that narrows the gap never lengthens the longest.
    fn even_out(&self, Packing { places, loads }: &mut Packing) {
        for &item in &self.longest_first {
            let (duration, from) = (self.durations[item], places[item]);
            if let Some(to) = shortest(loads).filter(|&to| loads[to] + duration < loads[from]) {
                loads[from] -= duration;
                loads[to] += duration;
                places[item] = to;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn longest(durations: &[u64], places: impl IntoIterator<Item = usize>, parts: usize) -> u64 {
        let mut loads = vec![0; parts];
        for (duration, part) in durations.iter().zip(places) {
            loads[part] += duration;
        }
        loads.into_iter().max().unwrap()
    }

    #[test]
    fn the_worst_case_of_dealing_out_the_longest_first_is_split_evenly() {
        // Dealt out so, six parts take 23.
        let durations = [11, 11, 10, 10, 9, 9, 8, 8, 7, 7, 6, 6, 6];
        assert_eq!(longest(&durations, places(&durations, 6), 6), 18);
    }

    #[test]
    fn the_longest_part_is_near_the_best_of_all_splits() {
        for seed in 0..60 {
            let mut random = fastrand::Rng::with_seed(seed);
            let (parts, items) = (random.usize(1..4), random.u32(0..8));
            let durations: Vec<u64> = (0..items).map(|_| random.u64(0..100)).collect();
            let split = |number: usize| (0..items).map(move |item| number / parts.pow(item) % parts);
            let best = (0..parts.pow(items)).map(|number| longest(&durations, split(number), parts)).min().unwrap();
            assert!(11 * longest(&durations, places(&durations, parts), parts) <= 13 * best, "seed {seed}");
        }
    }
}
