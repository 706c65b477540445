//! Sets each test beside the one whose source is closest, and asks whether they also run alike.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use suitescope_profile::{MethodIndex, TestIndex};

use crate::Suite;

#[derive(Clone, Debug, PartialEq)]
pub struct Clones<'p> {
    /// One for each test method with source, by id.
    pub pairs: Vec<ClonePair<'p>>,
    /// Pearson's, between the two shares.
    pub correlation: Option<f64>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ClonePair<'p> {
    /// A test method, and its partner.
    pub tests: [&'p str; 2],
    /// The first row of each.
    pub rows: [TestIndex; 2],
    /// Shared body lines, over those of the longer body.
    pub source_share: f64,
    /// Shared methods, over those that either ran.
    pub execution_share: f64,
}

impl<'p> Suite<'p> {
    /// A test's partner is another method as written, never itself as another class inherits it.
    pub fn clones(&self) -> Clones<'p> {
        let mut cases: BTreeMap<&'p str, Vec<TestIndex>> = BTreeMap::new();
        for (row, test) in (0..).zip(&self.profile.tests).filter(|&(row, _)| self.source(row).is_some()) {
            cases.entry(test.method_id().as_str()).or_default().push(row);
        }
        let written: Vec<_> = self.declarations.iter().filter(|one| self.source(one.rows[0]).is_some()).collect();
        let lines = written.par_iter().filter_map(|one| Some(self.source(one.rows[0])?.body_lines())).collect();
        let bodies = Bodies::new(lines);
        let partners: Vec<_> = (0..written.len())
            .into_par_iter()
            .map_init(|| bodies.scratch(), |own, body| bodies.partner(body, own))
            .collect();

        let methods_of = |rows: &Vec<TestIndex>| {
            let calls = rows.iter().flat_map(|&row| &self.profile.test(row).calls);
            let mut methods: Vec<MethodIndex> = calls.map(|call| call.method).collect();
            methods.sort_unstable();
            methods.dedup();
            methods
        };
        let methods: FxHashMap<_, _> = cases.par_iter().map(|(&id, rows)| (id, methods_of(rows))).collect();
        let in_class: FxHashMap<_, _> =
            cases.values().map(|rows| ((self.declared_as(rows[0]), self.home(rows[0])), rows[0])).collect();
        let pair = |(&id, rows): (&&'p str, &Vec<TestIndex>)| {
            let row = rows[0];
            let body = written.binary_search_by_key(&self.declaration(row).rows[0], |one| one.rows[0]).ok()?;
            let (partner, shared) = partners[body]?;
            let first = written[partner].rows[0];
            let other = in_class.get(&(self.declared_as(first), self.home(row))).copied().unwrap_or(first);
            let other_id = self.profile.test(other).method_id().as_str();
            let both = overlap(&methods[id], &methods[other_id]);
            Some(ClonePair {
                tests: [id, other_id],
                rows: [row, other],
                source_share: share(shared, bodies.lines[body].len().max(bodies.lines[partner].len())),
                execution_share: share(both, methods[id].len() + methods[other_id].len() - both),
            })
        };
        let pairs: Vec<_> = cases.par_iter().filter_map(pair).collect();
        Clones { correlation: correlation(&pairs), pairs }
    }
}

/// Test bodies as sets of numbers. A line that a body repeats has a number for each time.
struct Bodies {
    lines: Vec<Vec<u32>>,
    /// By line, ascending.
    holders: Vec<Vec<usize>>,
}

impl Bodies {
    fn new(texts: Vec<Vec<String>>) -> Self {
        let mut numbers = FxHashMap::default();
        let mut bodies = Self { lines: Vec::new(), holders: Vec::new() };
        for (body, text) in texts.iter().enumerate() {
            let mut repeats: FxHashMap<&str, u32> = FxHashMap::default();
            let mut lines = Vec::new();
            for line in text {
                let repeat = *repeats.entry(line).and_modify(|count| *count += 1).or_default();
                let number = *numbers.entry((line, repeat)).or_insert_with(|| {
                    bodies.holders.push(Vec::new());
                    bodies.holders.len() - 1
                });
                bodies.holders[number].push(body);
                lines.push(number as u32);
            }
            bodies.lines.push(lines);
        }
        bodies
    }

    /// A flag for each line, all unset between searches.
    fn scratch(&self) -> Vec<bool> {
        vec![false; self.holders.len()]
    }

    /// The first body that shares most lines with this one, and how many.
    ///
    /// Lines are taken rarest first. A body first met at some line shares at most the lines from there on, so the
    /// search ends before it reaches those that every test has.
    fn partner(&self, body: usize, own: &mut [bool]) -> Option<(usize, usize)> {
        let first_other = (0..self.lines.len()).find(|&other| other != body)?;
        let mut best = (0, Reverse(first_other));
        let mut rarest = self.lines[body].clone();
        rarest.sort_by_key(|&line| self.holders[line as usize].len());
        rarest.iter().for_each(|&line| own[line as usize] = true);
        for (taken, &line) in rarest.iter().enumerate() {
            for &other in &self.holders[line as usize] {
                if (rarest.len() - taken, Reverse(other)) <= best {
                    break;
                }
                if other != body {
                    let shared = self.lines[other].iter().filter(|&&line| own[line as usize]).count();
                    best = best.max((shared, Reverse(other)));
                }
            }
        }
        rarest.iter().for_each(|&line| own[line as usize] = false);
        Some((best.1.0, best.0))
    }
}

/// Both are sorted.
fn overlap(one: &[u32], other: &[u32]) -> usize {
    one.iter().filter(|item| other.binary_search(item).is_ok()).count()
}

fn share(part: usize, whole: usize) -> f64 {
    part as f64 / whole.max(1) as f64
}

fn correlation(pairs: &[ClonePair]) -> Option<f64> {
    let deviations = |share: fn(&ClonePair) -> f64| {
        let mean = pairs.iter().map(share).sum::<f64>() / pairs.len() as f64;
        let varies = pairs.iter().any(|pair| share(pair) != share(&pairs[0]));
        varies.then(|| pairs.iter().map(|pair| share(pair) - mean).collect::<Vec<_>>())
    };
    let (source, execution) = (deviations(|pair| pair.source_share)?, deviations(|pair| pair.execution_share)?);
    let dot = |one: &[f64], other: &[f64]| one.iter().zip(other).map(|(x, y)| x * y).sum::<f64>();
    Some((dot(&source, &execution) / (dot(&source, &source) * dot(&execution, &execution)).sqrt()).clamp(-1.0, 1.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_finds_the_partner_that_all_pairs_find() {
        let mut random = fastrand::Rng::with_seed(5);
        for _ in 0..200 {
            let mut body = |_| (0..random.usize(0..7)).map(|_| random.u8(0..9).to_string()).collect::<Vec<_>>();
            let texts: Vec<_> = (0..12).map(&mut body).collect();
            let shared = |one: &[String], other: &[String]| {
                let mut left = other.to_vec();
                one.iter().filter_map(|line| Some(left.remove(left.iter().position(|held| held == line)?))).count()
            };
            let bodies = Bodies::new(texts.clone());
            let mut own = bodies.scratch();
            for (body, text) in texts.iter().enumerate() {
                let others = (0..texts.len()).filter(|&other| other != body).map(|i| (i, shared(text, &texts[i])));
                assert_eq!(
                    bodies.partner(body, &mut own),
                    others.min_by_key(|&(other, lines)| (Reverse(lines), other))
                );
            }
        }
    }
}
