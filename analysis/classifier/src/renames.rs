//! Pairs the deleted and added tests that are one test, renamed or moved.

use std::hash::Hash;

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// The share of the longer body's instructions that a pair must have in common, in percent.
const SHARED_PERCENT: usize = 80;
/// An instruction that more added tests hold than this finds no candidates: they would only tie.
const MAX_HOLDERS: usize = 200;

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

/// A possible rename, with the share of instructions that its ends have in common.
struct Scored {
    rename: Rename,
    share: f64,
}

/// One to one, and sorted. Equal bodies pair first, and then the most alike.
pub(crate) fn pair(deleted: &[Candidate], added: &[Candidate]) -> Vec<Rename> {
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
    renames.extend(best_first(deleted, added, alike(deleted, added, &without_equal)));
    renames.sort_unstable();
    renames.dedup();
    renames
}

/// The renames that have no rival as good. One may be listed twice.
fn best_first(deleted: &[Candidate], added: &[Candidate], mut scored: Vec<Scored>) -> Vec<Rename> {
    scored.sort_unstable_by(|a, b| b.share.total_cmp(&a.share));
    let (mut taken_from, mut taken_to) = (FxHashSet::default(), FxHashSet::default());
    let mut renames = Vec::new();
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
    renames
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

/// An instruction, with how often its body held it before. That makes a body a set.
type Occurrence = (u64, u32);

/// Every pair that shares enough. Two such bodies must have one of their rarest instructions in common, so only those
/// are looked up.
fn alike(deleted: &[Candidate], added: &[Candidate], group: &Group) -> Vec<Scored> {
    let mut frequency = FxHashMap::<Occurrence, u32>::default();
    let tests = group.from.iter().map(|&from| &deleted[from]).chain(group.to.iter().map(|&to| &added[to]));
    for occurrence in tests.flat_map(occurrences) {
        *frequency.entry(occurrence).or_default() += 1;
    }
    let mut holders = FxHashMap::<Occurrence, Vec<usize>>::default();
    for &to in &group.to {
        for occurrence in rarest(&added[to], &frequency) {
            holders.entry(occurrence).or_default().push(to);
        }
    }
    let mut scored = Vec::new();
    for &from in &group.from {
        let lists = rarest(&deleted[from], &frequency).into_iter().filter_map(|occurrence| holders.get(&occurrence));
        let rivals: FxHashSet<usize> = lists.filter(|list| list.len() <= MAX_HOLDERS).flatten().copied().collect();
        for to in rivals {
            if let Some(share) = share(&deleted[from], &added[to]) {
                scored.push(Scored { rename: Rename { from, to }, share });
            }
        }
    }
    scored
}

fn occurrences(test: &Candidate) -> Vec<Occurrence> {
    let mut seen = FxHashMap::<u64, u32>::default();
    let numbered = |&instruction| (instruction, *seen.entry(instruction).and_modify(|count| *count += 1).or_default());
    test.instructions.iter().map(numbered).collect()
}

/// One more than the most that a like body can lack.
fn rarest(test: &Candidate, frequency: &FxHashMap<Occurrence, u32>) -> Vec<Occurrence> {
    let mut all = occurrences(test);
    all.sort_unstable_by_key(|occurrence| (frequency[occurrence], *occurrence));
    all.truncate(all.len() + 1 - (all.len() * SHARED_PERCENT).div_ceil(100));
    all
}

/// How much of the longer body both hold, in order; `None` if that is too little.
fn share(old: &Candidate, new: &Candidate) -> Option<f64> {
    let (old, new) = (&old.instructions, &new.instructions);
    let longer = old.len().max(new.len());
    let is_enough = |shared: usize| shared * 100 >= longer * SHARED_PERCENT;
    if !is_enough(old.len().min(new.len())) {
        return None;
    }
    let stretches = capture_diff_slices(Algorithm::Myers, old, new);
    let shared = stretches.iter().filter(|it| it.tag() == DiffTag::Equal).map(|it| it.old_range().len()).sum();
    is_enough(shared).then_some(shared as f64 / longer as f64)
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
        assert_eq!(Vec::from_iter(pair(&deleted, &added).iter().map(|it| (it.from, it.to))), expected);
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

    #[test]
    fn many_edited_moves_are_paired_without_comparing_all() {
        let test = |number: u64, last: u64| Candidate {
            instructions: vec![1, 2, 3, number + 10, last],
            name: Name::default(),
        };
        let [deleted, added] = [4, 5].map(|last| (0..20_000).map(|number| test(number, last)).collect::<Vec<_>>());
        assert!(pair(&deleted, &added).into_iter().eq((0..20_000).map(|number| Rename { from: number, to: number })));
    }
}
