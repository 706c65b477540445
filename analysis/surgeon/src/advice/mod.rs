//! Advice on restructuring a suite. What tests ran finds the advice, and their source decides which is strong.
//!
//! Each kind has a file with a `find` function.

mod duplicate;
mod embedding;
mod fixture;
mod misplaced;
mod model;
mod set_up;
mod subjects;
mod subsumed;
mod text;

pub use model::{Advice, Cover, Evidence, Kind, Move, SharedSetUp, Site, Statement};

use crate::footprints::Footprints;
use crate::suite::Suite;

impl Suite<'_> {
    /// Strong advice first, then the most useful first. Two tests are close from `threshold` up.
    pub fn advise(&self, threshold: f64) -> Vec<Advice> {
        let (mut all, fixtures) = rayon::join(|| self.advise_by_footprint(threshold), || fixture::find(self));
        all.extend(fixtures);
        all.sort_by(|one, other| one.rank().cmp(&other.rank()).then_with(|| one.tests.cmp(&other.tests)));
        all
    }

    fn advise_by_footprint(&self, threshold: f64) -> Vec<Advice> {
        let footprints = Footprints::of(self.profile, threshold);
        let mut all = duplicate::find(self, &footprints);
        all.extend(subsumed::find(self, &footprints));
        all.extend(misplaced::find(self, &footprints));
        all
    }
}
