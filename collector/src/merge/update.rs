//! Completes a partial run with what an earlier run knows of the other tests.

use std::collections::{HashMap, HashSet};

use suitescope_profile::class_names::enclosing;
use suitescope_profile::{ModuleIndex, Profile, SharedKind, SharedWork, Test, TestRef};

use super::absorb::{Absorber, Part, jvm_count};
use super::mapping::Mapping;

/// Adds to `fresh`, a partial run of a new build, the tests of `old` that `keep` picks and `fresh` did not run.
pub fn update(old: &Profile, mut fresh: Profile, mapping: &Mapping, keep: impl Fn(&Test) -> bool) -> Profile {
    let ran: HashSet<_> = fresh.tests.iter().map(|test| (Some(test.module), whole_test(&fresh, test))).collect();
    let has_run_again = |test: &Test| ran.contains(&(mapping.module(test.module), whole_test(old, test)));
    let tests: Vec<_> = old.tests.iter().filter(|test| keep(test) && !has_run_again(test)).collect();
    let shared = still_serving(old, &tests);

    fresh.run.has_reads = old.run.has_reads && (fresh.run.has_reads || fresh.tests.is_empty());
    let old_jvms = jvm_count(tests.iter().copied());
    for turn in fresh.tests.iter_mut().filter_map(|test| test.turn.as_mut()) {
        turn.jvm += old_jvms;
    }
    let mut absorber = Absorber::new(fresh);
    absorber.absorb(&Part { profile: old, mapping, tests, shared, first_jvm: 0 });
    absorber.finish()
}

/// A test that ran again replaces all its cases, as it may now have fewer.
fn whole_test<'t>(profile: &Profile, test: &'t Test) -> &'t TestRef {
    profile.unprefixed(test.module, test.method_id())
}

/// Work that no test owns stays for as long as a test that it may have served does.
fn still_serving<'p>(old: &'p Profile, kept: &[&'p Test]) -> Vec<&'p SharedWork> {
    let modules: HashSet<ModuleIndex> = kept.iter().map(|test| test.module).collect();
    let mut has_kept_test = HashMap::new();
    has_kept_test.extend(old.tests.iter().flat_map(|test| enclosing(&test.class)).map(|class| (class, false)));
    has_kept_test.extend(kept.iter().flat_map(|test| enclosing(&test.class)).map(|class| (class, true)));
    let is_needed = |work: &&SharedWork| match &work.kind {
        // A class without rows, such as a suite, may have served any test.
        SharedKind::Fixture(class) | SharedKind::Context(class) => has_kept_test.get(class.as_str()) != Some(&false),
        SharedKind::Initializer(_) | SharedKind::Startup | SharedKind::Unowned => true,
    };
    old.shared.iter().filter(|work| modules.contains(&work.module)).filter(is_needed).collect()
}
