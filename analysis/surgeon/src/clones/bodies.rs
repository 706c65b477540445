//! Finds the body that shares most lines with another, without trying all pairs.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

/// Test bodies as sets of numbers. A line that a body repeats has a number for each time.
pub(super) struct Bodies {
    /// By body.
    lines: Vec<Vec<u32>>,
    /// By line, the bodies that hold it; ascending.
    holders: Vec<Vec<usize>>,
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
        let mut numbers = FxHashMap::default();
        let mut bodies = Self { lines: Vec::new(), holders: Vec::new() };
        for (body, text) in texts.iter().enumerate() {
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
        bodies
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
    /// search ends before it reaches those that every test has.
    pub fn partner(&self, body: usize, Scratch(is_own): &mut Scratch) -> Option<Partner> {
        let first_other = (0..self.lines.len()).find(|&other| other != body)?;
        let mut best = Partner::new(first_other, 0);
        let mut rarest_first = self.lines[body].clone();
        rarest_first.sort_by_key(|&line| self.holders[line as usize].len());
        for &line in &rarest_first {
            is_own[line as usize] = true;
        }
        for (passed, &line) in rarest_first.iter().enumerate() {
            for &other in &self.holders[line as usize] {
                let at_best = Partner::new(other, rarest_first.len() - passed);
                if at_best <= best {
                    break;
                }
                if other != body {
                    let shared_lines = self.lines[other].iter().filter(|&&line| is_own[line as usize]).count();
                    best = best.max(Partner::new(other, shared_lines));
                }
            }
        }
        for &line in &rarest_first {
            is_own[line as usize] = false;
        }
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
            let bodies = Bodies::new(&texts);
            let mut scratch = bodies.scratch();
            for (body, text) in texts.iter().enumerate() {
                let others = (0..texts.len()).filter(|&other| other != body);
                let best = others.map(|other| Partner::new(other, shared_lines(text, &texts[other]))).max();
                assert_eq!(bodies.partner(body, &mut scratch), best);
            }
        }
    }
}
