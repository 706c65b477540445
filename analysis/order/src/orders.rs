//! Orders of the whole suite. They find random tests, and what shares state that we cannot see.

use fastrand::Rng;

use crate::suite::{At, Suite};

/// The recorded order backwards, and then one seeded order for each round.
///
/// Every second of those is the one before it backwards, which is likelier to differ in outcome than a new one.
pub(crate) fn whole(suite: &Suite, rounds: usize, random: &mut Rng) -> Vec<Vec<At>> {
    let backwards = |order: &[At]| suite.order_like(&Vec::from_iter(order.iter().rev().copied()));
    let mut orders = vec![backwards(&suite.all())];
    for round in 0..rounds {
        let next = if round % 2 == 0 { shuffled(suite, &suite.all(), random) } else { backwards(&orders[round]) };
        orders.push(next);
    }
    orders
}

/// Classes are shuffled as such, or a large one would nearly always come first.
pub(crate) fn shuffled(suite: &Suite, tests: &[At], random: &mut Rng) -> Vec<At> {
    suite.order_like(&classes_shuffled(suite, tests, random).concat())
}

/// The tests by class, with both the classes and the tests of each in a random order.
pub(crate) fn classes_shuffled(suite: &Suite, tests: &[At], random: &mut Rng) -> Vec<Vec<At>> {
    let mut tests = tests.to_vec();
    tests.sort_by_key(|&at| (suite.class_of(at), &suite.tests[at].id));
    let mut classes: Vec<Vec<At>> =
        tests.chunk_by(|&a, &b| suite.class_of(a) == suite.class_of(b)).map(<[At]>::to_vec).collect();
    random.shuffle(&mut classes);
    classes.iter_mut().for_each(|class| random.shuffle(class));
    classes
}
