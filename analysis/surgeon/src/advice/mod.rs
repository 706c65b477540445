//! Advice on restructuring a suite. What tests ran finds the advice. Their source decides which is strong, and so does
//! the edit: it must be one that can be written, and that buys something.
//!
//! Each kind has a file with a `find` function.

mod duplicate;
mod edits;
mod embedding;
mod fixture;
mod kills;
mod misplaced;
mod model;
mod parameters;
mod set_up;
mod subjects;
mod subsumed;
mod text;
mod worth;

pub use model::{Advice, Cover, Evidence, Kind, Move, Objection, Saving, SharedSetUp, Site, Statement};
use rayon::prelude::*;
use suitescope_mutants::Mutation;
use suitescope_patch::{Edit, Obstacle};

use crate::footprints::Footprints;
use crate::suite::Suite;

impl Suite<'_> {
    /// Strong advice first, then the most useful first. Two tests are close from `threshold` up.
    pub fn advise(&self, threshold: f64) -> Vec<Advice> {
        let (mut all, fixtures) = rayon::join(|| self.advise_by_footprint(threshold), || fixture::find(self));
        all.extend(fixtures);
        all.par_iter_mut().filter(|advice| advice.is_strong()).for_each(|advice| worth::weigh(self, advice));
        ranked(all)
    }

    /// As [`Self::advise`], with what a whole matrix of this profile's mutants adds.
    pub fn advise_with_kills(&self, threshold: f64, matrix: &Mutation) -> Vec<Advice> {
        let mut all = self.advise(threshold);
        kills::count_lost(&mut all, matrix);
        all.extend(kills::find(self, matrix));
        ranked(all)
    }

    /// What it takes to follow a piece of this suite's advice, strong or weak.
    pub fn edit_for(&self, advice: &Advice) -> Result<Edit, Obstacle> {
        edits::of(self, advice)
    }

    fn advise_by_footprint(&self, threshold: f64) -> Vec<Advice> {
        let footprints = Footprints::of(self.profile, threshold);
        let mut all = duplicate::find(self, &footprints);
        all.extend(subsumed::find(self, &footprints));
        all.extend(misplaced::find(self, &footprints));
        all
    }
}

fn ranked(mut all: Vec<Advice>) -> Vec<Advice> {
    all.sort_by(|one, other| one.rank().cmp(&other.rank()).then_with(|| one.tests.cmp(&other.tests)));
    all
}
