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
mod suspects;
mod test_table;
mod time;
mod totals;
mod work;

#[cfg(test)]
mod wire;

use rayon::prelude::*;
use suitescope_classifier::Evolution;
use suitescope_explain::Group;
use suitescope_mutants::Mutation;
use suitescope_order::{Findings, History};
use suitescope_profile::TestIndex;
use suitescope_surgeon::{Advice, Suite};

use self::files::Files;
use self::flaky::Flaky;
use self::html::Part;
pub use self::mutants::scope_notes;
use self::summary::{Highlights, RunSummary, Summary};
pub use self::suspects::SUSPECTS;
use self::time::Time;
use self::work::Work;
use crate::compare::Clones;

/// A run, and all that is known of it. A view whose results are missing names the command that would fill it.
#[derive(Clone, Copy)]
pub struct Run<'a> {
    pub suite: &'a Suite<'a>,
    /// The suite's, strong rows first.
    pub advice: &'a [Advice],
    /// With [`SUSPECTS`] suspects for each group.
    pub failures: &'a [Group<'a>],
    pub mutation: Option<&'a Mutation>,
    pub outcomes: Option<&'a History>,
}

/// The finished page, and what the user should hear about it.
pub struct Report {
    pub html: String,
    /// Why each source file that the report lacks could not be used.
    pub missing_sources: Vec<suitescope_source::Error>,
}

impl Report {
    /// `evolve` and `flaky` record no run, so each of the three can be all that there is.
    pub fn new(run: Option<Run>, evolution: Option<&Evolution>, findings: Option<&Findings>) -> Self {
        let flaky = Flaky::new(run.map(|run| run.suite.profile()), findings, run.and_then(|run| run.outcomes));
        let pairs = evolution.map_or(&[][..], |evolution| &evolution.pairs);
        let mut parts: Vec<_> = pairs.par_iter().enumerate().map(|(index, pair)| history::part(index, pair)).collect();
        parts.push(Part::json("flaky", &flaky));
        let summary = Summary::new(evolution, &flaky);
        match run {
            Some(run) => Self::with_run(run, summary, parts),
            None => Self { html: html::page(&summary.part(), &parts), missing_sources: Vec::new() },
        }
    }

    fn with_run(run: Run, summary: Summary, mut parts: Vec<Part>) -> Self {
        let Run { suite, advice, .. } = run;
        let profile = suite.profile();
        let order = test_table::in_case_order(profile);
        let (files, (table_parts, advice_parts)) = rayon::join(
            || Files::read(profile),
            || rayon::join(|| tables(suite, &order), || advice::parts(suite, advice)),
        );
        let (mutants, mutant_parts) = mutants::pack(profile, run.mutation, &files.rows);
        let failures = suspects::groups(profile, run.failures, &files.rows);
        let time = Time::new(profile, &order);

        parts.extend([table_parts, advice_parts, mutant_parts, files.parts].into_iter().flatten());
        parts.extend([Part::json("suspects", &failures), Part::json("time", &time)]);
        let highlights = Highlights { files: &files.rows, advice, failures: &failures, time: &time, mutants };
        let summary = summary.with_run(RunSummary::new(profile, highlights));
        Self { html: html::page(&summary.part(), &parts), missing_sources: files.problems }
    }
}

/// The parts that say what each test did.
fn tables(suite: &Suite, order: &[TestIndex]) -> Vec<Part> {
    let profile = suite.profile();
    let work = Work::of(profile);
    let (mut parts, of_program) =
        rayon::join(|| test_table::parts(profile, suite, &work, order), || program::parts(profile, &work));
    parts.extend(of_program);
    parts.push(Part::json("clones", &Clones::new(&suite.clones())));
    parts
}
