//! Finds, for a body, all bodies that share a given part of its instructions, without comparing it with each.
//!
//! Two bodies that lack at most n of each other's instructions have one of their n + 1 rarest in common, so only those
//! are looked up. Two cheap bounds then spare most candidates the comparison in order.

use rustc_hash::FxHashMap;
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// What it costs to find a lookalike, beyond reading both bodies. This also bounds the memory for those found.
const STEPS_PER_MATCH: usize = 200;

/// An instruction, with how often its body held it before. That makes a body a set.
type Occurrence = (u64, u32);

/// An index of the new bodies, for the old ones to look up.
pub(crate) struct Lookalikes<'a> {
    percent: usize,
    old: Vec<Body<'a>>,
    new: Vec<Body<'a>>,
    /// By an occurrence's rank, the new bodies that have it among their rarest.
    holders: Vec<Vec<u32>>,
    /// For each new body, the old one that it last met.
    last_met: Vec<Option<usize>>,
}

/// A new body that is like the old one.
pub(crate) struct Lookalike {
    pub position: usize,
    /// How much of the longer body both hold, in order.
    pub share: f64,
}

struct Body<'a> {
    instructions: &'a [u64],
    /// Of its occurrences, rarest first.
    ranks: Vec<u32>,
    /// One bit for each of them. A bit that another body lacks is an instruction that it lacks.
    sketch: u128,
}

impl<'a> Lookalikes<'a> {
    /// `percent` is how much of the longer body two must share.
    pub fn among(old: &[&'a [u64]], new: &[&'a [u64]], percent: usize) -> Self {
        let ranks = ranks_by_rarity(old, new);
        let bodies = |all: &[&'a [u64]]| Vec::from_iter(all.iter().map(|instructions| Body::new(instructions, &ranks)));
        let (old, new) = (bodies(old), bodies(new));
        let mut holders = vec![Vec::new(); ranks.len()];
        for (position, body) in (0..).zip(&new) {
            for &rank in body.rarest(percent) {
                holders[rank as usize].push(position);
            }
        }
        Self { percent, last_met: vec![None; new.len()], old, new, holders }
    }

    /// All that are like this old body, or `None` if that takes more steps. A step is a few nanoseconds' work.
    pub fn of(&mut self, old: usize, mut steps: usize) -> Option<Vec<Lookalike>> {
        let (body, mut found) = (&self.old[old], Vec::new());
        for &position in body.rarest(self.percent).iter().flat_map(|&rank| &self.holders[rank as usize]) {
            let position = position as usize;
            steps = steps.checked_sub(1)?;
            if self.last_met[position].replace(old) == Some(old) {
                continue;
            }
            let other = &self.new[position];
            let longer = body.ranks.len().max(other.ranks.len());
            let needed = (longer * self.percent).div_ceil(100);
            if body.shared_by_sketch(other).min(other.shared_by_sketch(body)) < needed {
                continue;
            }
            steps = steps.checked_sub(longer)?;
            if body.shared_in_any_order(other) < needed {
                continue;
            }
            steps = steps.checked_sub(STEPS_PER_MATCH)?;
            let shared = body.shared_in_order(other);
            if shared >= needed {
                found.push(Lookalike { position, share: shared as f64 / longer as f64 });
            }
        }
        Some(found)
    }
}

/// An occurrence is as rare as the pairs of an old and a new body that both hold it are few.
fn ranks_by_rarity(old: &[&[u64]], new: &[&[u64]]) -> FxHashMap<Occurrence, u32> {
    let mut holders = FxHashMap::<Occurrence, [u64; 2]>::default();
    for (side, bodies) in [old, new].into_iter().enumerate() {
        for occurrence in bodies.iter().flat_map(|instructions| occurrences(instructions)) {
            holders.entry(occurrence).or_default()[side] += 1;
        }
    }
    let mut by_rarity: Vec<_> = holders.into_iter().map(|(occurrence, [old, new])| (old * new, occurrence)).collect();
    by_rarity.sort_unstable();
    by_rarity.into_iter().map(|(_, occurrence)| occurrence).zip(0..).collect()
}

fn occurrences(instructions: &[u64]) -> Vec<Occurrence> {
    let mut sorted = instructions.to_vec();
    sorted.sort_unstable();
    sorted.chunk_by(u64::eq).flat_map(|copies| copies.iter().copied().zip(0..)).collect()
}

impl<'a> Body<'a> {
    fn new(instructions: &'a [u64], all_ranks: &FxHashMap<Occurrence, u32>) -> Self {
        let mut ranks: Vec<_> = occurrences(instructions).iter().map(|occurrence| all_ranks[occurrence]).collect();
        ranks.sort_unstable();
        let sketch = ranks.iter().fold(0, |sketch, rank| sketch | 1 << (rank % u128::BITS));
        Self { instructions, ranks, sketch }
    }

    /// One more than the most that a like body can lack.
    fn rarest(&self, percent: usize) -> &[u32] {
        let length = self.ranks.len();
        &self.ranks[..length.min(length + 1 - (length * percent).div_ceil(100))]
    }

    /// At least as many as [`Self::shared_in_any_order`].
    fn shared_by_sketch(&self, other: &Self) -> usize {
        self.ranks.len() - (self.sketch & !other.sketch).count_ones() as usize
    }

    /// At least as many as [`Self::shared_in_order`].
    fn shared_in_any_order(&self, other: &Self) -> usize {
        let mut others = other.ranks.iter().peekable();
        let mut shared = 0;
        for rank in &self.ranks {
            while others.next_if(|&other| other < rank).is_some() {}
            shared += usize::from(others.peek() == Some(&rank));
        }
        shared
    }

    fn shared_in_order(&self, other: &Self) -> usize {
        let stretches = capture_diff_slices(Algorithm::Myers, self.instructions, other.instructions);
        stretches.iter().filter(|it| it.tag() == DiffTag::Equal).map(|it| it.old_range().len()).sum()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_finds_what_comparing_all_pairs_finds() {
        let mut dice = fastrand::Rng::with_seed(1);
        let mut body =
            || Vec::from_iter((0..dice.u64(8..12)).map(|at| if dice.u8(..6) == 0 { dice.u64(..14) } else { at }));
        let bodies: Vec<_> = (0..120).map(|_| body()).collect();
        let bodies: Vec<&[u64]> = bodies.iter().map(Vec::as_slice).collect();
        let (old, new) = bodies.split_at(60);
        for percent in [80, 90] {
            let mut index = Lookalikes::among(old, new, percent);
            for (position, body) in old.iter().enumerate() {
                let mut found = Vec::from_iter(index.of(position, usize::MAX).unwrap().iter().map(|it| it.position));
                found.sort_unstable();
                let own = &index.old[position];
                let is_alike = |&other: &usize| {
                    own.shared_in_order(&index.new[other]) * 100 >= body.len().max(new[other].len()) * percent
                };
                assert_eq!(found, Vec::from_iter((0..new.len()).filter(is_alike)));
            }
        }
    }
}
