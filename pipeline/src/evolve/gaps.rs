//! Says what a pair's runs lack, which is where an offence against a rule could hide.

use suitescope_classifier::Pair;
use suitescope_profile::Profile;

/// Each array has the old version first.
pub(super) struct Runs<'a> {
    pub names: [&'a str; 2],
    pub own: [&'a Profile; 2],
    /// Each version's tests on the other's program.
    pub crossed: [&'a Profile; 2],
    /// The new version's failures, each alone.
    pub reruns: &'a Profile,
}

/// Puts the runs' gaps first in the pair's `incomplete`, and among its notices.
pub(super) fn note(pair: &mut Pair, runs: &Runs) {
    let mut gaps = Vec::new();
    for side in [0, 1] {
        let (name, other) = (runs.names[side], runs.names[1 - side]);
        gaps.extend(gaps_of(runs.own[side], name));
        if runs.own[side].tests.is_empty() {
            gaps.push(format!("{name} has no tests"));
        }
        gaps.extend(gaps_of(runs.crossed[side], &format!("the tests of {name} on {other}")));
    }
    gaps.extend(gaps_of(runs.reruns, &format!("the failures of {} alone", runs.names[1])));
    pair.notices.splice(0..0, gaps.iter().cloned());

    let not_crossed = pair.tests.iter().filter(|row| row.lacks_deciding_run());
    gaps.extend(not_crossed.map(|row| format!("{} did not run on the other version's program", row.id)));
    pair.incomplete.splice(0..0, gaps);
}

fn gaps_of(profile: &Profile, run: &str) -> Vec<String> {
    profile.run.incomplete.iter().map(|gap| format!("{run}: {gap}")).collect()
}

#[cfg(test)]
mod tests {
    use suitescope_profile::Test;

    use super::*;

    /// `position` is that of the spoiled run: two own, two cross, and the reruns.
    #[track_caller]
    fn check(position: usize, spoil: fn(&mut Profile), expected: &[&str]) {
        let mut all = vec![Profile { tests: vec![Test::default()], ..Profile::default() }; 5];
        spoil(&mut all[position]);
        let runs = Runs { names: ["v1", "v2"], own: [&all[0], &all[1]], crossed: [&all[2], &all[3]], reruns: &all[4] };
        let mut pair = Pair::default();
        note(&mut pair, &runs);
        assert_eq!(pair.incomplete, expected);
        assert_eq!(pair.notices, expected);
    }

    #[test]
    fn a_gap_in_any_run_is_the_pairs() {
        let cut = |profile: &mut Profile| profile.run.incomplete.push("cut".into());
        check(0, cut, &["v1: cut"]);
        check(3, cut, &["the tests of v2 on v1: cut"]);
        check(4, cut, &["the failures of v2 alone: cut"]);
    }

    #[test]
    fn only_a_versions_own_run_must_have_tests() {
        check(1, |profile| profile.tests.clear(), &["v2 has no tests"]);
        check(2, |profile| profile.tests.clear(), &[]);
    }
}
