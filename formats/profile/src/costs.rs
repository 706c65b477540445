//! What running some of a profile's tests would take. Every time and saving that a command quotes is counted here.
//!
//! A test costs its own time. An overhead is paid once if any test that needs it runs.

use std::time::Duration;

use crate::served::Served;
use crate::{OverheadKind, Profile, Test, TestIndex};

pub struct Costs<'p> {
    profile: &'p Profile,
    pub overheads: Vec<Need>,
}

/// An overhead, with the tests that need it.
pub struct Need {
    pub duration_ns: u64,
    /// Ascending.
    pub rows: Vec<TestIndex>,
}

impl<'p> Costs<'p> {
    pub fn of(profile: &'p Profile) -> Self {
        let served = Served::of(profile);
        let mut overheads = Vec::new();
        let mut startup_by_module = vec![0; profile.run.build.modules.len()];
        for overhead in &profile.overheads {
            let own_class = || served.rows_of_class(overhead.module, &overhead.class);
            let mut rows = match &overhead.kind {
                OverheadKind::Fixture { members: classes } | OverheadKind::Context { users: classes } => {
                    let others = classes.iter().flat_map(|class| served.rows_of_class(overhead.module, class));
                    others.chain(own_class()).copied().collect()
                }
                OverheadKind::Initializer(class) => served.rows_using(class),
                OverheadKind::Startup => Vec::new(),
            };
            rows.sort_unstable();
            rows.dedup();
            if !rows.is_empty() {
                overheads.push(Need { duration_ns: overhead.duration_ns, rows });
            } else if let Some(sum) = startup_by_module.get_mut(overhead.module as usize) {
                // Whom it serves is not known, so it is saved only with the module's last test.
                *sum += overhead.duration_ns;
            }
        }
        for (module, duration_ns) in (0..).zip(startup_by_module).filter(|&(_, sum)| sum > 0) {
            let rows = (0..).zip(&profile.tests).filter(|(_, test)| test.module == module).map(|(row, _)| row);
            overheads.push(Need { duration_ns, rows: rows.collect() });
        }
        Self { profile, overheads }
    }

    /// The time of the whole run.
    pub fn total(&self) -> Duration {
        self.spared(|_| true)
    }

    /// What is saved by leaving these tests out: their own time, and the overheads that no other test needs.
    pub fn spared(&self, is_spared: impl Fn(&Test) -> bool) -> Duration {
        let spared: Vec<bool> = self.profile.tests.iter().map(is_spared).collect();
        let tests = self.profile.tests.iter().zip(&spared).filter(|(_, is_spared)| **is_spared);
        let unneeded = self.overheads.iter().filter(|need| need.rows.iter().all(|&row| spared[row as usize]));
        let own_ns: u64 = tests.map(|(test, _)| test.own_ns()).sum();
        Duration::from_nanos(own_ns + unneeded.map(|need| need.duration_ns).sum::<u64>())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Call, Class, Method, Module, Overhead, TestId};

    /// Each test takes 1 ns. `A#uses` runs a method of a class that names `Slow`.
    #[track_caller]
    fn check(class: &str, kind: OverheadKind, spared: &[&str], expected_ns: u64) {
        let mut profile = Profile::default();
        profile.run.build.modules.push(Module::default());
        profile.classes.push(Class { name: "Cart".into(), bytes: b"a/Slow".into(), ..Class::default() });
        profile.methods.push(Method::default());
        for id in ["A#other", "A#uses", "A$In#inner", "B#one"].map(TestId::from) {
            let calls = if id.member() == "uses" { vec![Call::default()] } else { Vec::new() };
            profile.tests.push(Test { class: id.class().into(), id, duration_ns: 1, calls, ..Test::default() });
        }
        profile.overheads.push(Overhead { module: 0, class: class.into(), kind, duration_ns: 100 });
        let costs = Costs::of(&profile);
        assert_eq!(costs.total().as_nanos(), 104);
        assert_eq!(costs.spared(|test| spared.contains(&test.id.member())).as_nanos(), expected_ns.into());
    }

    #[test]
    fn a_fixture_is_saved_with_the_last_test_of_its_class_and_of_those_nested_in_it() {
        check("A", OverheadKind::Fixture { members: vec![] }, &["other", "uses"], 2);
        check("A", OverheadKind::Fixture { members: vec![] }, &["other", "uses", "inner"], 103);
    }

    #[test]
    fn a_context_is_not_saved_while_a_later_class_needs_it() {
        check("B", OverheadKind::Context { users: vec!["A".into(), "B".into()] }, &["one"], 1);
        check("B", OverheadKind::Context { users: vec!["B".into()] }, &["one"], 101);
    }

    #[test]
    fn an_initialiser_is_needed_by_the_tests_whose_code_names_its_class() {
        check("A", OverheadKind::Initializer("a.Slow".into()), &["uses"], 101);
        check("A", OverheadKind::Initializer("a.Slow".into()), &["other", "inner", "one"], 3);
    }

    #[test]
    fn start_up_of_unknown_use_is_never_promised_as_a_saving() {
        check("B", OverheadKind::Startup, &["one", "other", "uses"], 3);
        check("B", OverheadKind::Initializer("a.Unnamed".into()), &["one"], 1);
    }
}
