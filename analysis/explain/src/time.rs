//! Adds a run's time up by test class.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use suitescope_profile::{ModuleIndex, Outcome, Overhead, Profile, Test};

/// Each list has the longest first, and ties by name.
#[derive(Clone, Debug, Default)]
pub struct Times<'p> {
    pub total_ns: u64,
    pub classes: Vec<ClassTime<'p>>,
    pub tests: Vec<&'p Test>,
    /// The start-up that later classes reuse.
    pub shared: Vec<&'p Overhead>,
    /// If not, the profile is older than the timing of fixtures, and has only its tests' durations.
    pub is_whole: bool,
}

/// A nested class has a row of its own, whose time is not in its outer class's.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ClassTime<'p> {
    pub module: ModuleIndex,
    pub class: &'p str,
    /// As `class`, after `MODULE:` where two modules hold it.
    pub name: String,
    pub tests: usize,
    pub tests_ns: u64,
    pub fixtures_ns: u64,
    pub shared_ns: u64,
}

impl ClassTime<'_> {
    pub fn total_ns(&self) -> u64 {
        self.tests_ns + self.fixtures_ns + self.shared_ns
    }
}

impl<'p> Times<'p> {
    /// Needs only the profile's run, tests and overheads.
    pub fn of(profile: &'p Profile) -> Self {
        let mut classes = by_class(profile);
        name_classes(&mut classes, profile);
        classes.sort_by(|a, b| b.total_ns().cmp(&a.total_ns()).then_with(|| a.name.cmp(&b.name)));
        // Both are sorted by name already. Durations are printed in microseconds, so ties are judged in those.
        let mut tests = Vec::from_iter(&profile.tests);
        tests.sort_by_key(|test| Reverse(test.duration_ns / 1000));
        let mut shared: Vec<_> = profile.overheads.iter().filter(|overhead| overhead.kind.is_shared()).collect();
        shared.sort_by_key(|overhead| Reverse(overhead.duration_ns));
        let is_whole = profile.tests.iter().all(|test| test.timing.is_some() || test.outcome != Outcome::Pass);
        Self { total_ns: classes.iter().map(ClassTime::total_ns).sum(), classes, tests, shared, is_whole }
    }
}

fn by_class(profile: &Profile) -> Vec<ClassTime<'_>> {
    let mut times = FxHashMap::<_, ClassTime>::default();
    for test in &profile.tests {
        let time = times.entry((test.module, test.holder())).or_default();
        time.tests += 1;
        time.tests_ns += test.own_ns();
    }
    for overhead in &profile.overheads {
        let time = times.entry((overhead.module, overhead.class.as_str())).or_default();
        *if overhead.kind.is_shared() { &mut time.shared_ns } else { &mut time.fixtures_ns } += overhead.duration_ns;
    }
    times.into_iter().map(|((module, class), time)| ClassTime { module, class, ..time }).collect()
}

fn name_classes(classes: &mut [ClassTime], profile: &Profile) {
    let mut holders = FxHashMap::<&str, u32>::default();
    for time in classes.iter() {
        *holders.entry(time.class).or_default() += 1;
    }
    for time in classes {
        time.name = match profile.run.build.modules.get(time.module as usize) {
            Some(module) if holders[time.class] > 1 => format!("{}:{}", module.name, time.class),
            _ => time.class.into(),
        };
    }
}

#[cfg(test)]
mod tests {
    use suitescope_profile::{Costs, Module, OverheadKind, Timing};

    use super::*;

    #[test]
    fn a_class_has_its_tests_own_time_and_the_overheads_that_it_paid() {
        let mut profile = Profile::default();
        profile.run.build.modules =
            ["app", "core"].map(|name| Module { name: name.into(), ..Module::default() }).into();
        for (module, class, own_ns) in [(0, "A", 1), (0, "A", 2), (0, "B", 9), (1, "B", 9)] {
            let timing = Some(Timing { own_ns, asserts: None });
            profile.tests.push(Test { module, class: class.into(), duration_ns: 99, timing, ..Test::default() });
        }
        for (kind, duration_ns) in [(OverheadKind::Fixture { members: vec![] }, 10), (OverheadKind::Startup, 20)] {
            profile.overheads.push(Overhead { module: 0, class: "A".into(), kind, duration_ns });
        }
        let times = Times::of(&profile);
        let rows: Vec<_> =
            times.classes.iter().map(|it| (&*it.name, it.tests_ns, it.fixtures_ns, it.shared_ns)).collect();
        assert_eq!(rows, [("A", 3, 10, 20), ("app:B", 9, 0, 0), ("core:B", 9, 0, 0)]);
        assert_eq!(Costs::of(&profile).total().as_nanos(), times.total_ns.into(), "savings count the same way");
    }
}
