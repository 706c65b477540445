//! Makes one profile of several: of the parts of a run that was split, or of a run and a later partial one.

mod absorb;
mod catalogue;

use std::collections::{HashMap, HashSet};

use absorb::Absorber;
use suitescope_profile::{HelperIndex, MethodIndex, ModuleIndex, Profile, SharedKind, SharedWork, Test};

/// The numbers are positions among the profiles.
#[derive(Debug, PartialEq, Eq)]
pub enum Conflict {
    /// Two hold different bytes for one class.
    Class { name: String, first: usize, second: usize },
    /// This one counted receivers up to another cap than the first.
    ReceiverCap(usize),
}

/// What the indexes of one profile are in another. What has no counterpart is left out.
#[derive(Clone, Debug, Default)]
pub struct Mapping {
    pub modules: Vec<Option<ModuleIndex>>,
    /// Counterparts have the same code, and the same lines but for their numbers.
    pub methods: Vec<Option<MethodIndex>>,
    pub helpers: Vec<Option<HelperIndex>>,
}

/// Joins runs of one build. A test that several hold keeps its worst outcome, all its coverage, and each method's
/// counts from the first run that entered it.
pub fn merge(parts: &[Profile]) -> Result<Profile, Conflict> {
    if let Some(other) = parts.iter().position(|part| part.run.receiver_cap != parts[0].run.receiver_cap) {
        return Err(Conflict::ReceiverCap(other));
    }
    let (whole, mappings) = catalogue::unite(parts)?;
    let mut absorber = Absorber::new(whole);
    for (part, mapping) in parts.iter().zip(&mappings) {
        absorber.absorb(part, mapping, |_| true, |_| true);
        absorber.absorb_coverage(part, mapping);
    }
    Ok(absorber.finish())
}

/// Adds to `fresh`, a partial run of a new build, the tests of `old` that `keep` picks and `fresh` did not run.
pub fn update(old: &Profile, fresh: Profile, mapping: &Mapping, keep: impl Fn(&Test) -> bool) -> Profile {
    let module_of = |module: ModuleIndex| mapping.modules.get(module as usize).copied().flatten();
    let key = |profile: &Profile, test: &Test| profile.unprefixed(test.module, test.method_id()).to_owned();
    let ran: HashSet<_> = fresh.tests.iter().map(|test| (Some(test.module), key(&fresh, test))).collect();
    let keep = |test: &Test| keep(test) && !ran.contains(&(module_of(test.module), key(old, test)));

    // Work that no test owns stays for as long as a test that it may have served does.
    let (mut modules, mut is_served) = (HashSet::new(), HashMap::<&str, bool>::new());
    for test in &old.tests {
        let is_kept = keep(test);
        modules.extend(is_kept.then_some(test.module));
        for class in test.class.match_indices('$').map(|(end, _)| &test.class[..end]).chain([test.class.as_str()]) {
            *is_served.entry(class).or_default() |= is_kept;
        }
    }
    let keep_work = |work: &SharedWork| {
        modules.contains(&work.module)
            && !matches!(&work.kind, SharedKind::Fixture(class) if is_served.get(class.as_str()) == Some(&false))
    };
    let mut absorber = Absorber::new(fresh);
    absorber.absorb(old, mapping, keep, keep_work);
    absorber.finish()
}
