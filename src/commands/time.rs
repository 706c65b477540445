//! `time`: where a run's time went, by class and by test.

use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use suitescope_explain::Times;
use suitescope_output::explain as json;
use suitescope_profile::{Counter, Outcome, OverheadKind, Profile, Test};

use crate::context::Context;
use crate::terminal::{FAINT, HEADING, NOTABLE, count, duration, number, percent, text, warn};

const ROWS_ON_A_TERMINAL: usize = 10;
/// Start-up is listed only if it took at least this part of the whole.
const NOTABLE_SHARED: u64 = 100;

/// Show where the time goes: tests, class fixtures and shared start-up, longest first
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  suitescope time\n  suitescope time --json | jq '.tests[] | select(.asserts == false)'"
)]
pub struct Time {
    /// The most classes and the most tests to list [default: 10, and all with --json]
    #[arg(long, value_name = "N")]
    limit: Option<usize>,
}

impl Time {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let stored = context.profile()?;
        let (tests, overheads) = (stored.timed_tests()?, stored.overheads.all()?);
        let profile = Profile { run: stored.run, tests, overheads, ..Profile::default() };
        let times = Times::of(&profile);
        if !times.is_whole {
            warn("some tests were recorded before fixtures and start-up were timed; `suitescope run` adds those");
        }
        let limit = self.limit.unwrap_or(if context.json { usize::MAX } else { ROWS_ON_A_TERMINAL });
        context.answer(&json::Time::of(&times, limit), |out| {
            Table { profile: &profile, times: &times, limit }.print(out)
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

struct Table<'t> {
    profile: &'t Profile,
    times: &'t Times<'t>,
    limit: usize,
}

impl Table<'_> {
    fn print(&self, out: &mut dyn Write) -> io::Result<()> {
        let classes = &self.times.classes;
        writeln!(
            out,
            "{HEADING}{} in {}{HEADING:#}: {} in tests, {} in class fixtures, {} in shared start-up",
            time(self.times.total_ns),
            count(self.profile.tests.len(), "test"),
            time(classes.iter().map(|class| class.tests_ns).sum()),
            time(classes.iter().map(|class| class.fixtures_ns).sum()),
            time(classes.iter().map(|class| class.shared_ns).sum()),
        )?;
        self.print_classes(out)?;
        self.print_shared(out)?;
        self.print_tests(out)
    }

    fn print_classes(&self, out: &mut dyn Write) -> io::Result<()> {
        let head = format!("{:>11} {:>6} {:>11} {:>11} {:>11}  class", "total", "", "tests", "fixtures", "shared");
        writeln!(out, "\n{FAINT}{head}{FAINT:#}")?;
        for class in self.times.classes.iter().take(self.limit) {
            let [tests, fixtures, shared] = [class.tests_ns, class.fixtures_ns, class.shared_ns].map(time);
            let total = self.with_share(class.total_ns());
            writeln!(out, "{total} {tests:>11} {fixtures:>11} {shared:>11}  {}", text(&class.name))?;
        }
        self.print_rest(out, self.times.classes.len())
    }

    fn print_shared(&self, out: &mut dyn Write) -> io::Result<()> {
        let notable = self.times.shared.iter().filter(|it| it.duration_ns >= self.times.total_ns / NOTABLE_SHARED);
        for (position, overhead) in notable.take(self.limit).enumerate() {
            if position == 0 {
                writeln!(out, "\n{FAINT}{:>11} {:>6}  shared start-up{FAINT:#}", "time", "")?;
            }
            let what = match &overhead.kind {
                OverheadKind::Context { users } => format!("a Spring context for {}", count(users.len(), "class")),
                OverheadKind::Initializer(class) => format!("the static initialiser of {class}"),
                _ => "other start-up".into(),
            };
            writeln!(out, "{}  {}, in {}", self.with_share(overhead.duration_ns), text(&what), text(&overhead.class))?;
        }
        Ok(())
    }

    fn print_tests(&self, out: &mut dyn Write) -> io::Result<()> {
        writeln!(out, "\n{FAINT}{:>11} {:>6}  test{FAINT:#}", "time", "")?;
        for test in self.times.tests.iter().take(self.limit) {
            write!(out, "{}  {}", self.with_share(test.duration_ns), text(&test.id))?;
            if test.own_ns() < test.duration_ns / 2 {
                write!(out, "  {FAINT}{} of it is its own{FAINT:#}", time(test.own_ns()))?;
            }
            if asserts_nothing(test) {
                write!(out, "  {NOTABLE}asserts nothing{NOTABLE:#}")?;
            }
            writeln!(out)?;
        }
        self.print_rest(out, self.times.tests.len())?;

        let idle: Vec<_> = self.times.tests.iter().filter(|test| asserts_nothing(test)).collect();
        if !idle.is_empty() {
            let (tests, took) = (count(idle.len(), "passing test"), time(idle.iter().map(|it| it.own_ns()).sum()));
            writeln!(out, "\n{tests} ran no assertion and expected no exception, in {took}.")?;
        }
        Ok(())
    }

    fn print_rest(&self, out: &mut dyn Write, rows: usize) -> io::Result<()> {
        match rows.saturating_sub(self.limit) {
            0 => Ok(()),
            more => writeln!(out, "{:20}{FAINT}and {} more; --limit lists more{FAINT:#}", "", number(more as u64)),
        }
    }

    fn with_share(&self, nanoseconds: u64) -> String {
        let share = Counter { covered: nanoseconds.min(self.times.total_ns), total: self.times.total_ns };
        format!("{:>11} {:>6}", time(nanoseconds), percent(share))
    }
}

/// A test that failed or was skipped may not have come to its assertions.
fn asserts_nothing(test: &Test) -> bool {
    test.outcome == Outcome::Pass && test.timing.is_some_and(|timing| timing.asserts == Some(false))
}

fn time(nanoseconds: u64) -> String {
    if nanoseconds == 0 { "0 ms".into() } else { duration(Duration::from_nanos(nanoseconds)) }
}
