//! How `run` ends: the summary, what selection saved, and what it would have missed.

use std::io::{self, ErrorKind, Write};

use serde::Serialize;
use suitescope_output::read::Summary;
use suitescope_pipeline::run::{Outcomes, ReasonCount, Saving, Unsteady};
use suitescope_pipeline::select::Audit;
use suitescope_profile::{Profile, TestId};

use crate::context::Context;
use crate::terminal::{FAINT, NOTABLE, count, duration, number, quoted, summary, text, warn};

/// The terminal shows this many reasons, and this many missed or flaky tests.
const SHOWN: usize = 5;

pub struct Answer<'p> {
    pub profile: &'p Profile,
    pub saving: Option<Saving>,
    pub audit: Option<Audit>,
    pub outcomes: Outcomes,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(flatten)]
    summary: Summary<'a>,
    impacted: Option<ImpactedJson>,
    selection_missed: Option<&'a [TestId]>,
    flaky: Vec<&'a TestId>,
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
        let flaky = self.outcomes.unsteady.iter().map(|test| &test.id).collect();
        Json { summary: Summary::of(self.profile), impacted, selection_missed, flaky }
    }

    pub fn give(&self, context: &Context) -> io::Result<()> {
        summary::warn_of_gaps(&self.profile.run);
        if let Some(audit) = &self.audit {
            warn_of_missed(audit);
        }
        if let Some(trouble) = &self.outcomes.trouble {
            warn(format_args!("this run is missing from the history of outcomes: {trouble}"));
        }
        let write = |out: &mut dyn Write| {
            self.write_selection(out)?;
            summary::write_results(out, self.profile, &context.dir)?;
            self.write_unsteady(out)?;
            summary::write_next_steps(out, self.profile, &context.dir)
        };
        match context.answer(&self.json(), write) {
            // The status must tell of the tests, whether or not anybody reads the summary.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            other => other,
        }
    }

    fn write_unsteady(&self, out: &mut dyn Write) -> io::Result<()> {
        let unsteady = &self.outcomes.unsteady;
        let Some(first) = unsteady.first() else { return Ok(()) };
        writeln!(
            out,
            "{NOTABLE}Flaky{NOTABLE:#}: {} both passed and failed on this same code",
            count(unsteady.len(), "test")
        )?;
        for Unsteady { id, passes, failures } in unsteady.iter().take(SHOWN) {
            writeln!(
                out,
                "  {}  {FAINT}{}, {}{FAINT:#}",
                text(id),
                count(*passes, "pass"),
                count(*failures, "failure")
            )?;
        }
        if unsteady.len() > SHOWN {
            writeln!(out, "  and {} more, which --json lists", number((unsteady.len() - SHOWN) as u64))?;
        }
        writeln!(
            out,
            "  {FAINT}hint: `suitescope flaky --test {}` looks for the cause{FAINT:#}",
            text(&quoted(&first.id))
        )
    }

    fn write_selection(&self, out: &mut dyn Write) -> io::Result<()> {
        if let Some(audit) = self.audit.as_ref().filter(|audit| audit.newly_failing > 0 && audit.missed.is_empty()) {
            writeln!(out, "`run --impacted` would have caught the {} too.", count(audit.newly_failing, "new failure"))?;
        }
        let Some(saving) = &self.saving else { return Ok(()) };
        let (ran, spared) = (count(saving.ran, "test"), number(saving.spared as u64));
        writeln!(out, "Ran {ran} and spared {spared}, which took {}.", duration(saving.spared_time))?;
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
