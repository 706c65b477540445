//! Finds the body that shares most lines with another, without trying all pairs.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

/// A line with more holders than this is crowded: they are too many to try one by one.
const FEW_HOLDERS: usize = 32;
/// The index of pairs has at most so many entries.
const MOST_PAIRS: usize = 20_000_000;

/// Test bodies as sets of numbers. A line that a body repeats has a number for each time.
pub(super) struct Bodies {
    /// By body; rarest first, in an order that all bodies share.
    lines: Vec<Vec<u32>>,
    /// By line, the bodies that hold it; ascending.
    holders: Vec<Vec<u32>>,
    /// A line with more holders than this is crowded.
    few_holders: usize,
    /// By two crowded lines in their order, the bodies that hold both; ascending.
    holders_of_pairs: FxHashMap<(u32, u32), Vec<u32>>,
}

/// Another body. Of two, the greater is the better partner: it shares more, or as much and comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Partner {
    pub shared_lines: usize,
    body: Reverse<usize>,
}

impl Partner {
    fn new(body: usize, shared_lines: usize) -> Self {
        Self { shared_lines, body: Reverse(body) }
    }

    pub fn body(self) -> usize {
        self.body.0
    }
}

/// A flag for each line, all unset between searches. A thread keeps one, as it is as long as the whole suite.
pub(super) struct Scratch(Vec<bool>);

impl Bodies {
    pub fn new(texts: &[Vec<String>]) -> Self {
        Self::indexed(texts, FEW_HOLDERS)
    }

    fn indexed(texts: &[Vec<String>], few_holders: usize) -> Self {
        let mut numbers = FxHashMap::default();
        let mut bodies =
            Self { lines: Vec::new(), holders: Vec::new(), few_holders, holders_of_pairs: FxHashMap::default() };
        for (body, text) in (0..).zip(texts) {
            let mut times_seen: FxHashMap<&str, u32> = FxHashMap::default();
            let mut lines = Vec::new();
            for line in text {
                let times = times_seen.entry(line).or_default();
                *times += 1;
                let number = *numbers.entry((line, *times)).or_insert(bodies.holders.len());
                if number == bodies.holders.len() {
                    bodies.holders.push(Vec::new());
                }
                bodies.holders[number].push(body);
                lines.push(number as u32);
            }
            bodies.lines.push(lines);
        }
        for lines in &mut bodies.lines {
            lines.sort_by_key(|&line| (bodies.holders[line as usize].len(), line));
        }
        bodies.index_pairs();
        bodies
    }

    fn index_pairs(&mut self) {
        let all = 0..self.lines.len();
        while all.clone().map(|body| self.crowded_lines(body).len().pow(2) / 2).sum::<usize>() > MOST_PAIRS {
            self.few_holders *= 2;
        }
        let mut holders_of_pairs = FxHashMap::<_, Vec<u32>>::default();
        for body in all {
            let crowded = self.crowded_lines(body);
            for (position, &first) in crowded.iter().enumerate() {
                for &second in &crowded[position + 1..] {
                    holders_of_pairs.entry((first, second)).or_default().push(body as u32);
                }
            }
        }
        self.holders_of_pairs = holders_of_pairs;
    }

    /// They are its last.
    fn crowded_lines(&self, body: usize) -> &[u32] {
        let lines = &self.lines[body];
        &lines[lines.partition_point(|&line| self.holders[line as usize].len() <= self.few_holders)..]
    }

    pub fn length_of(&self, body: usize) -> usize {
        self.lines[body].len()
    }

    pub fn scratch(&self) -> Scratch {
        Scratch(vec![false; self.holders.len()])
    }

    /// The first body that shares most lines with this one; `None` if there is no other.
    ///
    /// Lines are taken rarest first. A body first met at some line shares at most the lines from there on, so the
    /// search ends before it reaches those that every test has. A crowded line's holders are met by the second line that
    /// they share, which passes over the many that share no other.
    pub fn partner(&self, body: usize, Scratch(is_own): &mut Scratch) -> Option<Partner> {
        let first_other = (0..self.lines.len()).find(|&other| other != body)?;
        let mut best = Partner::new(first_other, 0);
        let own = &self.lines[body];
        own.iter().for_each(|&line| is_own[line as usize] = true);
        let mut try_each = |others: &[u32], most_lines: usize| {
            for other in others.iter().map(|&other| other as usize).filter(|&other| other != body) {
                if Partner::new(other, most_lines) <= best {
                    break;
                }
                let shared_lines = self.lines[other].iter().filter(|&&line| is_own[line as usize]).count();
                best = best.max(Partner::new(other, shared_lines));
            }
        };
        for (passed, &line) in own.iter().enumerate() {
            let holders = &self.holders[line as usize];
            if holders.len() <= self.few_holders {
                try_each(holders, own.len() - passed);
                continue;
            }
            try_each(holders, 1);
            for (position, &second) in own.iter().enumerate().skip(passed + 1) {
                try_each(&self.holders_of_pairs[&(line, second)], 1 + own.len() - position);
            }
        }
        own.iter().for_each(|&line| is_own[line as usize] = false);
        Some(best)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shared_lines(one: &[String], other: &[String]) -> usize {
        let mut left = other.to_vec();
        one.iter().filter_map(|line| Some(left.remove(left.iter().position(|held| held == line)?))).count()
    }

    #[test]
    fn the_index_finds_the_partner_that_all_pairs_find() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let texts: Vec<Vec<String>> =
                (0..12).map(|_| (0..random.usize(0..7)).map(|_| random.u8(0..9).to_string()).collect()).collect();
            let bodies = Bodies::indexed(&texts, random.usize(1..8));
            let mut scratch = bodies.scratch();
            for (body, text) in texts.iter().enumerate() {
                let others = (0..texts.len()).filter(|&other| other != body);
                let best = others.map(|other| Partner::new(other, shared_lines(text, &texts[other]))).max();
                assert_eq!(bodies.partner(body, &mut scratch), best);
            }
        }
    }
}
