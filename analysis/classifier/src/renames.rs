//! Pairs the deleted and added tests that are one test, renamed or moved.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::lookalikes::{Lookalike, Lookalikes};

/// The share of the longer body's instructions that a pair has in common, in percent, down to the least that it must.
/// The most alike are sought first, which is cheap, and leaves few for the later rounds.
const ROUNDS: [usize; 7] = [99, 97, 95, 92, 89, 85, 80];
/// The [steps](Lookalikes::of) that one round shares out among the deleted tests, and the least that each gets.
const STEPS_PER_ROUND: usize = 1_000_000_000;
const LEAST_STEPS_PER_TEST: usize = 20_000;

/// A test that only one version has.
pub(crate) struct Candidate<'a> {
    pub instructions: Vec<u64>,
    pub name: Name<'a>,
}

/// What a change of package leaves of a test's name.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(crate) struct Name<'a> {
    pub class: &'a str,
    pub method: &'a str,
}

/// A position among the deleted tests, and one among the added.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Rename {
    pub from: usize,
    pub to: usize,
}

/// Positions among the deleted tests, and among the added.
#[derive(Default)]
struct Group {
    from: Vec<usize>,
    to: Vec<usize>,
}

impl Group {
    /// The pair that it is, if it has one test of each kind.
    fn only_pair(&self) -> Option<Rename> {
        let (&[from], &[to]) = (&self.from[..], &self.to[..]) else { return None };
        Some(Rename { from, to })
    }

    fn split_by<'c, 'a, Key: Hash + Eq>(
        &self,
        deleted: &'c [Candidate<'a>],
        added: &'c [Candidate<'a>],
        key: impl Fn(&'c Candidate<'a>) -> Key,
    ) -> Vec<Self> {
        let mut groups = FxHashMap::<Key, Self>::default();
        for &from in &self.from {
            groups.entry(key(&deleted[from])).or_default().from.push(from);
        }
        for &to in &self.to {
            groups.entry(key(&added[to])).or_default().to.push(to);
        }
        groups.into_values().collect()
    }
}

/// What became of the deleted tests.
#[derive(Default)]
pub(crate) struct Pairing {
    /// One to one, and sorted.
    pub renames: Vec<Rename>,
    /// How many are like too many added tests to be compared with each.
    pub uncompared: usize,
}

/// A possible rename, with the share of instructions that its ends have in common.
struct Scored {
    rename: Rename,
    share: f64,
}

/// Equal bodies pair first, and then the most alike.
pub(crate) fn pair(deleted: &[Candidate], added: &[Candidate]) -> Pairing {
    pair_within(deleted, added, (STEPS_PER_ROUND / deleted.len().max(1)).max(LEAST_STEPS_PER_TEST))
}

fn pair_within(deleted: &[Candidate], added: &[Candidate], steps_per_test: usize) -> Pairing {
    let all = Group { from: (0..deleted.len()).collect(), to: (0..added.len()).collect() };
    let (mut renames, mut without_equal) = (Vec::new(), Group::default());
    for equal in all.split_by(deleted, added, |test| &test.instructions) {
        if equal.from.is_empty() || equal.to.is_empty() {
            without_equal.from.extend(equal.from);
            without_equal.to.extend(equal.to);
        } else if let Some(rename) = equal.only_pair() {
            renames.push(rename);
        } else {
            // Among equal bodies, a class that only changed its package is no tie.
            renames.extend(equal.split_by(deleted, added, |test| test.name).iter().filter_map(Group::only_pair));
        }
    }
    let (mut open, mut uncompared) = (without_equal, 0);
    for percent in ROUNDS {
        let (scored, cut_short) = alike(deleted, added, &open, percent, steps_per_test);
        let mut taken = best_first(deleted, added, scored, &mut renames);
        uncompared += cut_short.len();
        taken.from.extend(cut_short);
        open.from.retain(|from| !taken.from.contains(from));
        open.to.retain(|to| !taken.to.contains(to));
    }
    renames.sort_unstable();
    renames.dedup();
    Pairing { renames, uncompared }
}

/// The positions that are an end of a rename or of a tie.
struct Taken {
    from: FxHashSet<usize>,
    to: FxHashSet<usize>,
}

/// Adds the renames that have no rival as good. One may be added twice.
fn best_first(deleted: &[Candidate], added: &[Candidate], mut scored: Vec<Scored>, renames: &mut Vec<Rename>) -> Taken {
    scored.sort_unstable_by(|a, b| b.share.total_cmp(&a.share));
    let (mut taken_from, mut taken_to) = (FxHashSet::default(), FxHashSet::default());
    for level in scored.chunk_by(|a, b| a.share == b.share) {
        let mut open: Vec<_> = level.iter().map(|scored| scored.rename).collect();
        open.retain(|rename| !taken_from.contains(&rename.from) && !taken_to.contains(&rename.to));
        // The ends of a tie are taken too: a worse match is no better a guess.
        taken_from.extend(open.iter().map(|rename| rename.from));
        taken_to.extend(open.iter().map(|rename| rename.to));
        renames.extend(unrivalled(&open));
        open.retain(|rename| deleted[rename.from].name == added[rename.to].name);
        renames.extend(unrivalled(&open));
    }
    Taken { from: taken_from, to: taken_to }
}

/// Those whose ends are in no other.
fn unrivalled(renames: &[Rename]) -> Vec<Rename> {
    let (mut from_uses, mut to_uses) = (FxHashMap::<usize, u32>::default(), FxHashMap::<usize, u32>::default());
    for rename in renames {
        *from_uses.entry(rename.from).or_default() += 1;
        *to_uses.entry(rename.to).or_default() += 1;
    }
    renames.iter().copied().filter(|rename| from_uses[&rename.from] == 1 && to_uses[&rename.to] == 1).collect()
}

/// Every pair of the group that shares this percentage, and the deleted tests whose search ran out of steps.
fn alike(
    deleted: &[Candidate],
    added: &[Candidate],
    group: &Group,
    percent: usize,
    steps: usize,
) -> (Vec<Scored>, Vec<usize>) {
    let (mut scored, mut cut_short) = (Vec::new(), Vec::new());
    let old: Vec<_> = group.from.iter().map(|&from| &deleted[from].instructions[..]).collect();
    let new: Vec<_> = group.to.iter().map(|&to| &added[to].instructions[..]).collect();
    let mut lookalikes = Lookalikes::among(&old, &new, percent);
    for (position, &from) in group.from.iter().enumerate() {
        let score = |it: Lookalike| Scored { rename: Rename { from, to: group.to[it.position] }, share: it.share };
        match lookalikes.of(position, steps) {
            Some(found) => scored.extend(found.into_iter().map(score)),
            None => cut_short.push(from),
        }
    }
    (scored, cut_short)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each test is its class's name, a colon, and one letter for each instruction.
    fn check(deleted: &[&'static str], added: &[&'static str], expected: &[(usize, usize)]) {
        let candidate = |test: &&'static str| {
            let (class, body) = test.split_once(':').unwrap();
            Candidate { instructions: body.bytes().map(u64::from).collect(), name: Name { class, method: "test" } }
        };
        let [deleted, added] = [deleted, added].map(|tests| tests.iter().map(candidate).collect::<Vec<_>>());
        assert_eq!(Vec::from_iter(pair(&deleted, &added).renames.iter().map(|it| (it.from, it.to))), expected);
    }

    #[test]
    fn four_fifths_in_common_is_enough() {
        check(&["A:abcde", "A:klmnopqrs"], &["B:klmnopqxy", "B:abxde"], &[(0, 1)]);
    }

    #[test]
    fn an_equal_body_wins_over_a_like_one() {
        check(&["A:abcde"], &["B:abcdx", "C:abcde"], &[(0, 1)]);
        check(&["A:abcdefghij"], &["B:abcdefghxy", "C:abcdefghix"], &[(0, 1)]);
    }

    #[test]
    fn ties_stay_unpaired() {
        check(&["A:abcde"], &["B:abcde", "C:abcde", "D:abcdx"], &[]);
        check(&["A:abcde"], &["B:abcdx", "C:abcdy"], &[]);
    }

    #[test]
    fn classes_that_changed_package_keep_their_inherited_tests() {
        check(&["A:abcde", "B:abcde"], &["B:abcde", "A:abcde"], &[(0, 1), (1, 0)]);
    }

    /// Tests that differ only in their number's digits, so that no instruction is rare. One literal is `edited`.
    fn like_tests(count: u64, edited: u64) -> Vec<Candidate<'static>> {
        let test = |number: u64| {
            let digits = (0..4).map(|place| 100 * (place + 1) + number / 10_u64.pow(place as u32) % 10);
            Candidate { instructions: (0..15).chain(digits).chain([edited]).collect(), name: Name::default() }
        };
        (0..count).map(test).collect()
    }

    #[test]
    fn thousands_of_like_tests_are_all_paired() {
        let pairing = pair(&like_tests(3_000, 50), &like_tests(3_000, 51));
        assert!(pairing.renames.into_iter().eq((0..3_000).map(|number| Rename { from: number, to: number })));
        assert_eq!(pairing.uncompared, 0);
    }

    #[test]
    fn a_search_that_is_cut_short_is_counted_and_spares_the_others() {
        let unlike = |edited| Candidate { instructions: vec![60, 61, 62, 63, edited], name: Name::default() };
        let [deleted, added] = [50, 51].map(|edited| {
            let rivals = (1_000..1_100).map(|own| Candidate {
                instructions: (0..9).chain([own + 100 * edited]).collect(),
                name: Name::default(),
            });
            Vec::from_iter([unlike(edited)].into_iter().chain(rivals))
        });
        let pairing = pair_within(&deleted, &added, 1_000);
        assert!(pairing.renames == [Rename { from: 0, to: 0 }]);
        assert_eq!(pairing.uncompared, 100);
    }
}
