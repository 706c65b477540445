//! How `run` ends: the summary, what selection saved, and what it would have missed.

use std::io::{self, ErrorKind, Write};

use serde::Serialize;
use suitescope_output::read::Summary;
use suitescope_pipeline::run::{ReasonCount, Saving};
use suitescope_pipeline::select::Audit;
use suitescope_profile::{Profile, TestId};

use crate::context::Context;
use crate::terminal::{FAINT, count, number, summary, text, warn};

/// The terminal shows this many reasons, and this many missed tests.
const SHOWN: usize = 5;

pub struct Answer<'p> {
    pub profile: &'p Profile,
    pub saving: Option<Saving>,
    pub audit: Option<Audit>,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    summary: Summary<'a>,
    impacted: Option<ImpactedJson>,
    selection_missed: Option<&'a [TestId]>,
}

#[derive(Serialize)]
struct ImpactedJson {
    ran: usize,
    spared: usize,
    spared_ms: f64,
    reasons: Vec<ReasonJson>,
}

#[derive(Serialize)]
struct ReasonJson {
    reason: String,
    tests: usize,
}

impl Answer<'_> {
    pub fn json(&self) -> impl Serialize {
        let reason = |it: &ReasonCount| ReasonJson { reason: it.reason.to_string(), tests: it.tests };
        let impacted = self.saving.as_ref().map(|saving| ImpactedJson {
            ran: saving.ran,
            spared: saving.spared,
            spared_ms: saving.spared_time.as_secs_f64() * 1e3,
            reasons: saving.reasons.iter().map(reason).collect(),
        });
        let selection_missed = self.audit.as_ref().map(|audit| &audit.missed[..]);
        Json { summary: Summary::of(self.profile), impacted, selection_missed }
    }

    pub fn give(&self, context: &Context) -> io::Result<()> {
        summary::warn_of_gaps(&self.profile.run);
        if let Some(audit) = &self.audit {
            warn_of_missed(audit);
        }
        let write = |out: &mut dyn Write| {
            self.write_selection(out)?;
            summary::write(out, self.profile, &context.dir)
        };
        match context.answer(&self.json(), write) {
            // The status must tell of the tests, whether or not anybody reads the summary.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            other => other,
        }
    }

    fn write_selection(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(audit) = self.audit.as_ref().filter(|audit| audit.newly_failing > 0 && audit.missed.is_empty()) {
            writeln!(out, "`run --impacted` would have caught the {} too.", count(audit.newly_failing, "new failure"))?;
        }
        let Some(saving) = &self.saving else { return Ok(()) };
        let (ran, spared) = (count(saving.ran, "test"), number(saving.spared as u64));
        writeln!(out, "Ran {ran} and spared {spared}, which took {:.1} s.", saving.spared_time.as_secs_f64())?;
        for ReasonCount { reason, tests } in saving.reasons.iter().take(SHOWN) {
            writeln!(out, "{:>7}  because {}", number(*tests as u64), text(&reason.to_string()))?;
            // How to run fewer is only worth saying where one reason brings most of the suite.
            if let Some(remedy) = reason.remedy().filter(|_| *tests > saving.spared) {
                writeln!(out, "{:9}{FAINT}hint: {}{FAINT:#}", "", text(&remedy))?;
            }
        }
        if saving.reasons.len() > SHOWN {
            let more = count(saving.reasons.len() - SHOWN, "more reason");
            writeln!(out, "{:9}{FAINT}and {more}, which --json lists{FAINT:#}", "")?;
        }
        write!(out, "\nWith the earlier results of the spared tests:")
    }
}

fn warn_of_missed(audit: &Audit) {
    if audit.missed.is_empty() {
        return;
    }
    let names: Vec<&str> = audit.missed.iter().take(SHOWN).map(|id| id.as_str()).collect();
    warn(format_args!(
        "`run --impacted` would have missed {} of {}: {}\nhint: such a test may be flaky, or depend on something that \
         selection cannot see, such as a database or the clock",
        number(audit.missed.len() as u64),
        count(audit.newly_failing, "new failure"),
        names.join(", ")
    ));
}
