//! The part `time`: the figures of `time`, in microseconds.

use rustc_hash::FxHashMap;
use serde::Serialize;
use suitescope_explain::{self as explain, Times};
use suitescope_profile::{Overhead, OverheadKind, Profile, TestIndex};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Time<'a> {
    pub micros: u64,
    /// If not, the profile is older than the timing of fixtures.
    is_whole: bool,
    /// Longest first, as is the next.
    classes: Vec<ClassTime>,
    shared: Vec<StartUp<'a>>,
    /// By row of the part `tests`, its position in `classes`.
    class_of_test: Vec<usize>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ClassTime {
    name: String,
    rows: usize,
    micros: u64,
    tests: u64,
    fixtures: u64,
    shared: u64,
}

/// Start-up that later classes reuse.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct StartUp<'a> {
    what: String,
    /// The test class that was running, and is charged for it.
    class: &'a str,
    micros: u64,
}

impl<'a> Time<'a> {
    /// `order` has the profile's tests as the part `tests` does.
    pub fn new(profile: &'a Profile, order: &[TestIndex]) -> Self {
        let times = Times::of(profile);
        let positions: FxHashMap<_, _> =
            times.classes.iter().enumerate().map(|(position, time)| ((time.module, time.class), position)).collect();
        let tests = order.iter().map(|&index| profile.test(index));
        Self {
            micros: micros(times.total_ns),
            is_whole: times.is_whole,
            class_of_test: tests.map(|test| positions[&(test.module, test.holder())]).collect(),
            classes: times.classes.iter().map(ClassTime::new).collect(),
            shared: times.shared.iter().copied().map(StartUp::new).collect(),
        }
    }
}

impl ClassTime {
    fn new(time: &explain::ClassTime) -> Self {
        Self {
            name: time.name.clone(),
            rows: time.tests,
            micros: micros(time.total_ns()),
            tests: micros(time.tests_ns),
            fixtures: micros(time.fixtures_ns),
            shared: micros(time.shared_ns),
        }
    }
}

impl<'a> StartUp<'a> {
    fn new(overhead: &'a Overhead) -> Self {
        let what = match &overhead.kind {
            OverheadKind::Context { users } => {
                format!("A Spring context for {}", crate::text::count(users.len(), "class"))
            }
            OverheadKind::Initializer(class) => format!("The static initialiser of {class}"),
            OverheadKind::Startup | OverheadKind::Fixture { .. } => "Other start-up".into(),
        };
        Self { what, class: &overhead.class, micros: micros(overhead.duration_ns) }
    }
}

pub(super) fn micros(nanoseconds: u64) -> u64 {
    nanoseconds / 1000
}
