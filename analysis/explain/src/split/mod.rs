//! Shares test classes out among parts of about equal time.

mod balance;

use std::collections::{BTreeMap, BTreeSet};
use std::num::NonZeroUsize;

use suitescope_profile::class_names::top_level;
use suitescope_profile::{OverheadKind, Profile};

use crate::time::Times;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Part<'p> {
    /// A nested class goes with its outer class, and is not listed. Filters know no module, so namesakes go together.
    pub classes: BTreeSet<&'p str>,
    pub duration_ns: u64,
    /// True of exactly one part: it also runs the tests that no part names.
    pub takes_the_rest: bool,
}

/// The longest part comes first. With fewer classes than parts, the last are empty.
pub fn split(profile: &Profile, count: NonZeroUsize) -> Vec<Part<'_>> {
    let units = units(profile);
    let durations: Vec<u64> = units.iter().map(|unit| unit.duration_ns).collect();
    let mut parts = vec![Part::default(); count.get()];
    for (unit, place) in units.into_iter().zip(balance::places(&durations, count.get())) {
        parts[place].absorb(unit);
    }
    parts.sort_by(|a, b| b.duration_ns.cmp(&a.duration_ns).then_with(|| b.classes.len().cmp(&a.classes.len())));
    if let (false, Some(shortest)) = (parts.iter().any(|part| part.takes_the_rest), parts.last_mut()) {
        shortest.takes_the_rest = true;
    }
    parts
}

impl<'p> Part<'p> {
    fn absorb(&mut self, other: Self) {
        self.classes.extend(other.classes);
        self.duration_ns += other.duration_ns;
        self.takes_the_rest |= other.takes_the_rest;
    }
}

/// What no filter can take apart: a class, or a suite with the classes that it gathers.
fn units(profile: &Profile) -> Vec<Part<'_>> {
    let mut units = Units::default();
    for time in Times::of(profile).classes {
        units.of(time.class).duration_ns += time.total_ns();
    }
    for overhead in &profile.overheads {
        let OverheadKind::Fixture { members } = &overhead.kind else { continue };
        for member in members {
            units.join(&overhead.class, member);
        }
    }
    // No filter can name an engine's tests that have no class, so they are among the rest.
    let classless = profile.tests.iter().filter(|test| test.method.is_none() && test.id.class_segment().is_none());
    let engines: BTreeSet<&str> = classless.map(|test| test.class.as_str()).collect();
    if let Some(first) = engines.first() {
        engines.iter().for_each(|engine| units.join(first, engine));
        units.of(first).takes_the_rest = true;
    }
    units.by_leader.into_values().collect()
}

#[derive(Default)]
struct Units<'p> {
    by_leader: BTreeMap<&'p str, Part<'p>>,
    /// Of the classes that have joined another's unit.
    leaders: BTreeMap<&'p str, &'p str>,
}

impl<'p> Units<'p> {
    fn leader(&self, class: &'p str) -> &'p str {
        self.leaders.get(top_level(class)).copied().unwrap_or(top_level(class))
    }

    fn of(&mut self, class: &'p str) -> &mut Part<'p> {
        let unit = self.by_leader.entry(self.leader(class)).or_default();
        unit.classes.insert(top_level(class));
        unit
    }

    fn join(&mut self, host: &'p str, guest: &'p str) {
        let (host, guest) = (self.leader(host), self.leader(guest));
        if host != guest
            && let Some(unit) = self.by_leader.remove(guest)
        {
            self.leaders.extend(unit.classes.iter().map(|&class| (class, host)));
            self.of(host).absorb(unit);
        }
    }
}

#[cfg(test)]
mod tests {
    use suitescope_profile::{Overhead, Test};

    use super::*;

    /// Each test is `CLASS=TIME`; a class in small letters is an engine. `Suite` gathers `members`. In what is expected,
    /// a `*` marks the part that takes the rest.
    #[track_caller]
    fn check(tests: &str, members: &[&str], count: usize, expected: &str) {
        let mut profile = Profile::default();
        for (class, time) in tests.split(' ').filter_map(|test| test.split_once('=')) {
            let method = class.starts_with(char::is_uppercase).then(|| "runs".into());
            let duration_ns = time.parse().unwrap();
            profile.tests.push(Test { class: class.into(), method, duration_ns, ..Test::default() });
        }
        if !members.is_empty() {
            let kind = OverheadKind::Fixture { members: members.iter().map(|&it| it.into()).collect() };
            profile.overheads.push(Overhead { module: 0, class: "Suite".into(), kind, duration_ns: 1 });
        }
        let shown = |part: &Part| {
            let classes = Vec::from_iter(part.classes.iter().copied()).join("+");
            format!("{classes}={}{}", part.duration_ns, if part.takes_the_rest { "*" } else { "" })
        };
        let parts = split(&profile, NonZeroUsize::new(count).unwrap());
        assert_eq!(parts.iter().map(shown).collect::<Vec<_>>().join(" "), expected);
    }

    #[test]
    fn the_shortest_part_takes_the_rest() {
        check("A=5 B=2 C=2", &[], 2, "A=5 B+C=4*");
        check("A=5", &[], 3, "A=5 =0 =0*");
    }

    #[test]
    fn a_nested_class_goes_with_its_outer_class() {
        check("A=1 A$In=4 B=4", &[], 2, "A=5 B=4*");
    }

    #[test]
    fn a_suite_stays_with_its_members() {
        check("A=4 B=4 C=1", &["A", "B"], 2, "A+B+Suite=9 C=1*");
    }

    #[test]
    fn tests_without_a_class_are_among_the_rest() {
        check("cucumber=9 A=1", &[], 2, "cucumber=9* A=1");
    }
}
