//! Pairs the deleted and added tests that are one test, renamed or moved.

use rustc_hash::{FxHashMap, FxHashSet};
use similar::{Algorithm, DiffTag, capture_diff_slices};

/// The share of the longer body's instructions that a pair must have in common, in percent.
const SHARED_PERCENT: usize = 80;
/// An instruction that more added tests hold than this finds no candidates: they would only tie.
const MAX_HOLDERS: usize = 200;

pub(crate) struct Candidate<'a> {
    pub instructions: Vec<u64>,
    /// The simple name of its class, and the name of its method.
    pub name: (&'a str, &'a str),
}

/// Positions in `deleted` and `added`, one to one.
pub(crate) fn pair(deleted: &[Candidate], added: &[Candidate]) -> Vec<(usize, usize)> {
    let mut equal = FxHashMap::<&[u64], [Vec<usize>; 2]>::default();
    for (side, candidates) in [deleted, added].into_iter().enumerate() {
        for (position, candidate) in candidates.iter().enumerate() {
            equal.entry(&candidate.instructions).or_default()[side].push(position);
        }
    }
    let (mut pairs, mut left) = (Vec::new(), [Vec::new(), Vec::new()]);
    for [from, to] in equal.into_values() {
        match (&from[..], &to[..]) {
            (&[from], &[to]) => pairs.push((from, to)),
            ([], _) | (_, []) => [from, to].into_iter().zip(&mut left).for_each(|(rest, left)| left.extend(rest)),
            _ => pairs.extend(namesakes(deleted, added, &from, &to)),
        }
    }
    let mut scored = alike(deleted, added, &left);
    scored.sort_unstable_by(|a, b| b.0.total_cmp(&a.0));
    let mut taken = [FxHashSet::default(), FxHashSet::default()];
    for level in scored.chunk_by(|a, b| a.0 == b.0) {
        let open: Vec<_> =
            level.iter().filter(|(_, from, to)| !taken[0].contains(from) && !taken[1].contains(to)).collect();
        let namesakes: Vec<_> =
            open.iter().copied().filter(|(_, from, to)| deleted[*from].name == added[*to].name).collect();
        let mut found: FxHashSet<_> = unrivalled(&open).chain(unrivalled(&namesakes)).collect();
        pairs.extend(found.drain());
        for &&(_, from, to) in &open {
            taken[0].insert(from);
            taken[1].insert(to);
        }
    }
    pairs.sort_unstable();
    pairs
}

/// The matches whose ends are in no other match.
fn unrivalled(matches: &[&(f64, usize, usize)]) -> impl Iterator<Item = (usize, usize)> {
    let mut uses = FxHashMap::<(bool, usize), usize>::default();
    for end in matches.iter().flat_map(|&&(_, from, to)| [(false, from), (true, to)]) {
        *uses.entry(end).or_default() += 1;
    }
    let ends = matches.iter().map(|&&(_, from, to)| (from, to));
    ends.filter(move |&(from, to)| uses[&(false, from)] == 1 && uses[&(true, to)] == 1)
}

/// Among equal bodies, a class that only changed its package is no tie.
fn namesakes(deleted: &[Candidate], added: &[Candidate], from: &[usize], to: &[usize]) -> Vec<(usize, usize)> {
    let mut named = FxHashMap::<(&str, &str), [Vec<usize>; 2]>::default();
    from.iter().for_each(|&position| named.entry(deleted[position].name).or_default()[0].push(position));
    to.iter().for_each(|&position| named.entry(added[position].name).or_default()[1].push(position));
    named.values().filter(|[from, to]| from.len() == 1 && to.len() == 1).map(|[from, to]| (from[0], to[0])).collect()
}

/// Every pair that shares enough, with its share. Two such bodies must have one of their rarest instructions in
/// common, so only those are looked up.
fn alike(deleted: &[Candidate], added: &[Candidate], [from, to]: &[Vec<usize>; 2]) -> Vec<(f64, usize, usize)> {
    let numbered = |candidate: &Candidate| {
        let mut seen = FxHashMap::<u64, u32>::default();
        let number = |&instruction| (instruction, *seen.entry(instruction).and_modify(|n| *n += 1).or_default());
        candidate.instructions.iter().map(number).collect::<Vec<_>>()
    };
    let mut frequency = FxHashMap::<(u64, u32), u32>::default();
    for candidate in from.iter().map(|&i| &deleted[i]).chain(to.iter().map(|&j| &added[j])) {
        numbered(candidate).into_iter().for_each(|instruction| *frequency.entry(instruction).or_default() += 1);
    }
    let rarest = |candidate: &Candidate| {
        let mut all = numbered(candidate);
        all.sort_unstable_by_key(|instruction| (frequency[instruction], *instruction));
        all.truncate(all.len() + 1 - (all.len() * SHARED_PERCENT).div_ceil(100));
        all
    };
    let mut holders = FxHashMap::<(u64, u32), Vec<usize>>::default();
    for &j in to {
        rarest(&added[j]).into_iter().for_each(|instruction| holders.entry(instruction).or_default().push(j));
    }
    let mut scored = Vec::new();
    for &i in from {
        let lists = rarest(&deleted[i]).into_iter().filter_map(|instruction| holders.get(&instruction));
        let candidates: FxHashSet<usize> = lists.filter(|list| list.len() <= MAX_HOLDERS).flatten().copied().collect();
        scored.extend(candidates.into_iter().filter_map(|j| Some((share(&deleted[i], &added[j])?, i, j))));
    }
    scored
}

fn share(old: &Candidate, new: &Candidate) -> Option<f64> {
    let (old, new) = (&old.instructions, &new.instructions);
    let longer = old.len().max(new.len());
    let is_enough = |shared: usize| shared * 100 >= longer * SHARED_PERCENT;
    is_enough(old.len().min(new.len())).then_some(())?;
    let runs = capture_diff_slices(Algorithm::Myers, old, new);
    let shared = runs.iter().filter(|run| run.tag() == DiffTag::Equal).map(|run| run.old_range().len()).sum();
    is_enough(shared).then_some(shared as f64 / longer as f64)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Each test is its class's name, a colon, and one letter for each instruction.
    fn check(deleted: &[&'static str], added: &[&'static str], expected: &[(usize, usize)]) {
        let candidate = |test: &&'static str| {
            let (class, body) = test.split_once(':').unwrap();
            Candidate { instructions: body.bytes().map(u64::from).collect(), name: (class, "test") }
        };
        let [deleted, added] = [deleted, added].map(|tests| tests.iter().map(candidate).collect::<Vec<_>>());
        assert_eq!(pair(&deleted, &added), expected);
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
        let test =
            |number: u64, last: u64| Candidate { instructions: vec![1, 2, 3, number + 10, last], name: ("", "") };
        let [deleted, added] = [4, 5].map(|last| (0..20_000).map(|number| test(number, last)).collect::<Vec<_>>());
        assert!(pair(&deleted, &added).into_iter().eq((0..20_000).map(|number| (number, number))));
    }
}
