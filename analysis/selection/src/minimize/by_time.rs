//! Covers points in little time, where a fixture or a start-up is paid once for all the tests that need it.
//!
//! Taking the test that adds most for its price is blind to that: it shuns a class whose slow fixture its many quick
//! tests would repay. So the cover is made again with each of the largest overheads taken as paid, and as dear.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use suitescope_profile::{Costs, Profile};

use super::cover::{Candidate, without_redundant};

/// How many overheads are tried both ways. Each try costs a cover.
const TRIED_OVERHEADS: usize = 12;
/// Some minutes, which any other way to cover a point is taken to beat.
const DEAR_NS: u64 = 1 << 40;

/// Positions among `judged`, sorted. They never take longer than `fewest`.
pub(super) fn quickest(
    profile: &Profile,
    judged: &[Candidate],
    unjudged: &[Candidate],
    points: usize,
    fewest: Vec<usize>,
) -> Vec<usize> {
    let market = Market::of(profile, judged, unjudged, points);
    let mut prices = market.prices.clone();
    let tries = [fewest, market.cover(&prices), market.cover(&vec![0; prices.len()])];
    let mut best = tries.into_iter().min_by_key(|tests| market.time_of(tests)).unwrap_or_default();

    let mut largest: Vec<usize> = (0..prices.len()).filter(|&overhead| prices[overhead] > 0).collect();
    largest.sort_by_key(|&overhead| Reverse(prices[overhead]));
    for overhead in largest.into_iter().take(TRIED_OVERHEADS) {
        let is_paid = best.iter().any(|&test| market.needs[test].contains(&overhead));
        let before = std::mem::replace(&mut prices[overhead], if is_paid { DEAR_NS } else { 0 });
        let other = market.cover(&prices);
        if market.time_of(&other) < market.time_of(&best) {
            best = other;
        } else {
            prices[overhead] = before;
        }
    }
    best
}

/// What each candidate costs.
struct Market<'c> {
    tests: &'c [Candidate<'c>],
    points: usize,
    /// By test.
    own_ns: Vec<u64>,
    needs: Vec<Vec<usize>>,
    /// By overhead, less those that are paid whatever is picked.
    prices: Vec<u64>,
    users: Vec<Vec<usize>>,
    /// The tests that alone cover some point.
    essential: Vec<usize>,
}

impl<'c> Market<'c> {
    fn of(profile: &Profile, tests: &'c [Candidate<'c>], unjudged: &[Candidate], points: usize) -> Self {
        let mut holders = vec![0u32; points];
        let mut test_of_row = vec![None; profile.tests.len()];
        for (position, test) in tests.iter().enumerate() {
            test.covers.iter().for_each(|&point| holders[point as usize] += 1);
            test.rows.iter().for_each(|&row| test_of_row[row as usize] = Some(position));
        }
        let is_essential = |test: &Candidate| test.covers.iter().any(|&point| holders[point as usize] == 1);
        let mut is_kept_anyway = vec![false; profile.tests.len()];
        for &row in unjudged.iter().chain(tests.iter().filter(|test| is_essential(test))).flat_map(|test| &test.rows) {
            is_kept_anyway[row as usize] = true;
        }

        let (mut needs, mut prices, mut users) = (vec![Vec::new(); tests.len()], Vec::new(), Vec::new());
        for overhead in Costs::of(profile).overheads {
            if overhead.rows.iter().any(|&row| is_kept_anyway[row as usize]) {
                continue;
            }
            let mut own_users: Vec<usize> = overhead.rows.iter().filter_map(|&row| test_of_row[row as usize]).collect();
            own_users.sort_unstable();
            own_users.dedup();
            own_users.iter().for_each(|&user| needs[user].push(prices.len()));
            prices.push(overhead.duration_ns);
            users.push(own_users);
        }
        let own_ns = tests.iter().map(|test| test.rows.iter().map(|&row| profile.test(row).own_ns()).sum()).collect();
        let essential = (0..tests.len()).filter(|&position| is_essential(&tests[position])).collect();
        Self { tests, points, own_ns, needs, prices, users, essential }
    }

    fn time_of(&self, tests: &[usize]) -> u64 {
        let mut unpaid = self.prices.clone();
        let overheads = tests.iter().flat_map(|&test| &self.needs[test]).map(|&it| std::mem::take(&mut unpaid[it]));
        overheads.sum::<u64>() + tests.iter().map(|&test| self.own_ns[test]).sum::<u64>()
    }

    /// Takes the test that is cheapest for each point that it adds, at these prices of the overheads.
    fn cover(&self, prices: &[u64]) -> Vec<usize> {
        let mut basket = Basket { market: self, unpaid: prices.into(), is_covered: vec![false; self.points] };
        let mut picked = self.essential.clone();
        for &test in &picked {
            basket.add(test);
        }
        let mut queue: BinaryHeap<_> = (0..self.tests.len()).filter_map(|test| basket.offer(test)).collect();
        while let Some(offer @ Reverse((_, test))) = queue.pop() {
            match basket.offer(test) {
                Some(current) if current < offer => queue.push(current),
                Some(_) => {
                    picked.push(test);
                    // An offer only gets worse, and so can wait in the queue, unless an overhead is paid for it.
                    let cheaper = basket.add(test).into_iter().flat_map(|overhead| &self.users[overhead]);
                    queue.extend(cheaper.filter_map(|&user| basket.offer(user)));
                }
                None => {}
            }
        }
        picked
            .sort_by_cached_key(|&test| self.own_ns[test] + self.needs[test].iter().map(|&it| prices[it]).sum::<u64>());
        without_redundant(self.tests, picked, self.points)
    }
}

/// The tests that are picked so far.
struct Basket<'b> {
    market: &'b Market<'b>,
    unpaid: Vec<u64>,
    is_covered: Vec<bool>,
}

impl Basket<'_> {
    /// The test's price for each point that it adds, in a form whose greatest is the best; `None` if it adds none.
    fn offer(&self, test: usize) -> Option<Reverse<(u64, usize)>> {
        let Market { tests, own_ns, needs, .. } = self.market;
        let gain = tests[test].covers.iter().filter(|&&point| !self.is_covered[point as usize]).count() as u64;
        let price_ns = own_ns[test] + needs[test].iter().map(|&overhead| self.unpaid[overhead]).sum::<u64>();
        // In picoseconds, so that division keeps quick tests apart.
        Some(Reverse((price_ns.saturating_add(1).saturating_mul(1000).checked_div(gain)?, test)))
    }

    /// Gives the overheads that it is the first to pay.
    fn add(&mut self, test: usize) -> Vec<usize> {
        for &point in &self.market.tests[test].covers {
            self.is_covered[point as usize] = true;
        }
        self.market.needs[test].iter().copied().filter(|&it| std::mem::take(&mut self.unpaid[it]) > 0).collect()
    }
}
