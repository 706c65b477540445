//! Orders a mutant's tests so that its first killer comes early and cheaply.

use std::collections::HashMap;
use std::time::Duration;

use suitescope_mutants::{Mutant, TestNumber};
use suitescope_runner::trials::Call;

use super::ledger::{Baseline, Isolation};

/// A test that is quicker than this was mostly loading classes, so its steps tell more than its time.
const SLOW: Duration = Duration::from_millis(300);

/// Knows which tests killed the other mutants of one method.
#[derive(Default)]
pub(super) struct Order {
    kills: HashMap<TestNumber, u64>,
}

impl Order {
    pub fn note_kill(&mut self, test: TestNumber) {
        *self.kills.entry(test).or_default() += 1;
    }

    /// The cost of trying the test over its chance of killing; the lowest goes first.
    pub fn rank(&self, mutant: &Mutant, test: TestNumber, call: &Call, baseline: &Baseline) -> u64 {
        let class = mutant.class().rsplit('.').next().and_then(|name| name.split('$').next()).unwrap_or_default();
        let is_named_after_class = call.class.contains(class);
        // Without its first letter, which `testAdds` and `adds` spell differently.
        let is_named_after_method = call.method.contains(mutant.method_name().get(1..).unwrap_or_default());
        let kills = self.kills.get(&test).copied().unwrap_or_default();
        cost(baseline) / (1 + 3 * u64::from(is_named_after_class) + 3 * u64::from(is_named_after_method) + 20 * kills)
    }
}

/// Roughly, in nanoseconds.
fn cost(baseline: &Baseline) -> u64 {
    let start = match baseline.isolation {
        Isolation::Restored => 300_000,
        Isolation::Loader => 30_000_000,
        Isolation::Jvm | Isolation::InPlace => 500_000_000,
    };
    start + if baseline.time > SLOW { baseline.time.as_nanos() as u64 } else { baseline.steps * 20 }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Tests are `class#method` and their steps. The first has killed a neighbour.
    #[track_caller]
    fn check(tests: &[(&str, u64)], expected: &[usize]) {
        let (mut order, mutant) = (Order::default(), Mutant { method: "a.Cart#add()".into(), ..Mutant::default() });
        order.note_kill(0);
        let rank = |&position: &usize| {
            let (class, method) = tests[position].0.split_once('#').unwrap();
            let call = Call { class: class.into(), method: method.into(), ..Call::default() };
            order.rank(&mutant, position as u32, &call, &Baseline { steps: tests[position].1, ..Baseline::default() })
        };
        let mut positions: Vec<_> = (0..tests.len()).collect();
        positions.sort_by_key(rank);
        assert_eq!(positions, expected);
    }

    #[test]
    fn a_neighbours_killer_comes_first_and_then_the_namesakes() {
        check(&[("A#x", 900), ("A#y", 5), ("CartTest#y", 900), ("CartTest#testAdd", 900)], &[0, 3, 2, 1]);
    }

    #[test]
    fn a_slow_killer_waits_for_the_quick_tests() {
        check(&[("A#x", 900_000_000), ("A#y", 5)], &[1, 0]);
    }
}
