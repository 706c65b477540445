//! Makes one profile of several: of the parts of a run that was split, or of a run and a later partial one.

mod absorb;
mod catalogue;
mod mapping;
mod overheads;
mod reads;
mod traces;
mod update;

use absorb::{Absorber, Part};
pub use catalogue::Conflict;
pub use mapping::Mapping;
use suitescope_profile::Profile;
pub use update::update;

/// Joins runs of one build. A test that several hold keeps its worst outcome, all its coverage and reads, its first
/// turn, and each method's counts from the first run that entered it.
pub fn merge(parts: &[Profile]) -> Result<Profile, Conflict> {
    let (whole, mappings) = catalogue::unite(parts)?;
    let mut absorber = Absorber::new(whole);
    for ((profile, mapping), first_jvm) in parts.iter().zip(&mappings).zip(first_jvms(parts)) {
        let (tests, shared) = (profile.tests.iter().collect(), profile.shared.iter().collect());
        absorber.absorb(&Part { profile, mapping, tests, shared, first_jvm });
        absorber.absorb_coverage(profile, mapping);
    }
    Ok(absorber.finish())
}

/// The number that each part's first JVM has in the whole. A profile knows only when its first JVM started, so the
/// JVMs of one part stay together.
fn first_jvms(parts: &[Profile]) -> Vec<u32> {
    let mut by_start: Vec<_> = parts.iter().enumerate().collect();
    by_start.sort_by_key(|(_, part)| part.run.started_ms);
    let mut first = vec![0; parts.len()];
    let mut next = 0;
    for (index, part) in by_start {
        first[index] = next;
        next += absorb::jvm_count(&part.tests);
    }
    first
}
