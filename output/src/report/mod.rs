//! The report: one HTML file that holds the page's bundle and everything that was recorded.
//!
//! The data is cut into named parts, which the page unpacks as its views need them. `output/page/src/data/wire.ts`
//! declares their shapes.

mod files;
mod history;
mod html;
mod program;
mod summary;
mod test_table;
mod work;

use rayon::prelude::*;
use suitescope_classifier::Evolution;
use suitescope_profile::Profile;
use suitescope_surgeon::{DEFAULT_THRESHOLD, Suite};

use self::files::Files;
use self::html::Part;
use self::summary::{RunSummary, Summary};
use self::work::Work;
use crate::compare::{AdviceList, Clones};

pub struct Report {
    pub html: String,
    /// Why each source file that the report lacks could not be used.
    pub missing_sources: Vec<suitescope_source::Error>,
}

impl Report {
    pub fn new(profile: Option<&Profile>, evolution: Option<&Evolution>) -> Self {
        let pairs = evolution.map_or(&[][..], |evolution| &evolution.pairs);
        let mut parts: Vec<Part> = pairs.par_iter().enumerate().map(history::part).collect();
        let Some(profile) = profile else {
            let summary = Part::json("summary", &Summary::new(None, evolution));
            return Self { html: html::page(&summary, &parts), missing_sources: Vec::new() };
        };

        let (suite, (work, mut files)) =
            rayon::join(|| Suite::read(profile), || rayon::join(|| Work::of(profile), || Files::read(profile)));
        let ((advice, clones), tables) = rayon::join(
            || (suite.advise(DEFAULT_THRESHOLD), Part::json("clones", &Clones::new(&suite.clones()))),
            || rayon::join(|| test_table::parts(profile, &suite, &work), || program::parts(profile, &work)),
        );
        let advice = AdviceList::new(profile, &advice).advice;
        parts.extend(tables.0.into_iter().chain(tables.1).chain([clones, Part::json("advice", &advice)]));
        parts.append(&mut files.parts);

        let run = RunSummary::new(profile, &files.rows, &advice);
        let summary = Part::json("summary", &Summary::new(Some(run), evolution));
        Self { html: html::page(&summary, &parts), missing_sources: files.problems }
    }
}
