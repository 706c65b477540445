//! The report: one HTML file that holds the page's bundle and everything that was recorded.
//!
//! The data is cut into named parts, which the page unpacks as its views need them. The page's types for them are
//! generated from the types here; see `wire.rs`.

mod advice;
mod files;
mod flaky;
mod history;
mod html;
mod mutants;
mod packing;
mod program;
mod summary;
mod test_table;
mod totals;
mod work;

#[cfg(test)]
mod wire;

use rayon::prelude::*;
use suitescope_classifier::Evolution;
use suitescope_mutants::Mutation;
use suitescope_order::{Findings, History};
use suitescope_profile::Profile;
use suitescope_surgeon::{Advice, DEFAULT_THRESHOLD, Suite};

use self::files::Files;
use self::flaky::Flaky;
use self::html::Part;
pub use self::mutants::scope_notes;
use self::summary::{RunSummary, Summary};
use self::work::Work;
use crate::compare::Clones;

/// What the results folder holds. A view whose results are missing names the command that would fill it.
#[derive(Clone, Copy)]
pub struct Material<'a> {
    pub profile: Option<&'a Profile>,
    pub evolution: Option<&'a Evolution>,
    pub mutation: Option<&'a Mutation>,
    pub flaky: Option<&'a Findings>,
    pub outcomes: Option<&'a History>,
}

/// The finished page, and what the user should hear about it.
pub struct Report {
    pub html: String,
    /// Why each source file that the report lacks could not be used.
    pub missing_sources: Vec<suitescope_source::Error>,
}

impl Report {
    pub fn new(material: Material) -> Self {
        let Material { profile, evolution, .. } = material;
        let pairs = evolution.map_or(&[][..], |evolution| &evolution.pairs);
        let mut parts: Vec<Part> =
            pairs.par_iter().enumerate().map(|(index, pair)| history::part(index, pair)).collect();
        let Some(profile) = profile else {
            return Self {
                html: html::page(&Summary::new(None, evolution).part(), &parts),
                missing_sources: Vec::new(),
            };
        };

        let (suite, (work, files)) =
            rayon::join(|| Suite::read(profile), || rayon::join(|| Work::of(profile), || Files::read(profile)));
        let ((advice, advice_parts), table_parts) = rayon::join(|| advise(&suite), || tables(profile, &suite, &work));
        parts.extend(table_parts);
        parts.extend(advice_parts);
        parts.extend(files.parts);
        let (mutants, mutant_parts) = mutants::pack(profile, material.mutation, &files.rows);
        parts.extend(mutant_parts);
        let flaky = Flaky::new(profile, material.flaky, material.outcomes);
        parts.push(Part::json("flaky", &flaky));

        let run = RunSummary::new(profile, &files.rows, &advice, mutants, &flaky);
        let summary = Summary::new(Some(run), evolution);
        Self { html: html::page(&summary.part(), &parts), missing_sources: files.problems }
    }
}

/// The advice, which the summary needs too, and the parts `clones` and `advice`.
fn advise(suite: &Suite) -> (Vec<Advice>, Vec<Part>) {
    let advice = suite.advise(DEFAULT_THRESHOLD);
    let parts = vec![Part::json("clones", &Clones::new(&suite.clones())), advice::part(&advice)];
    (advice, parts)
}

fn tables(profile: &Profile, suite: &Suite, work: &Work) -> Vec<Part> {
    let (mut parts, of_program) =
        rayon::join(|| test_table::parts(profile, suite, work), || program::parts(profile, work));
    parts.extend(of_program);
    parts
}
