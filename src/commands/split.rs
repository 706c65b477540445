//! `split`: test classes in parts of about equal time, for CI jobs that run side by side.

use std::io::{self, Write};
use std::num::NonZeroU16;
use std::process::ExitCode;
use std::time::Duration;

use anyhow::bail;
use suitescope_explain::{Part, split};
use suitescope_output::explain as json;
use suitescope_output::export::selection::{gradle_part, surefire_part};
use suitescope_profile::{Profile, SurefireVersion};

use crate::arguments::SelectionFormat;
use crate::context::Context;
use crate::error::Usage;
use crate::terminal::{FAINT, HEADING, count, duration, number, text, warn};

const EXAMPLES: &str = "Examples:
  suitescope split 4
  suitescope split 4 --part 2 --format surefire > part.txt && mvn test -Dsurefire.includesFile=$PWD/part.txt
  suitescope split 4 --part 2 --format gradle > part.gradle && ./gradlew test -I part.gradle";
/// Without `--part`, so many of a part's classes are listed.
const SHOWN: usize = 5;
/// The first that reads an exclusion in an includes file.
const SUREFIRE_WITH_EXCLUSIONS: &str = "2.19";

/// Share the test classes out among N parts of about equal recorded time
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Split {
    /// How many parts
    #[arg(value_name = "N")]
    count: NonZeroU16,
    /// Only this part, counted from 1
    #[arg(long, value_name = "I")]
    part: Option<NonZeroU16>,
    /// Print a file that makes the build run just that part
    #[arg(long, requires = "part", conflicts_with = "json")]
    format: Option<SelectionFormat>,
}

impl Split {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        if let Some(part) = self.part.filter(|&part| part > self.count) {
            bail!(Usage(format!("there is no part {part} of {}; parts count from 1", self.count)));
        }
        let profile = context.profile()?.load()?;
        let parts = split(&profile, self.count.into());
        let chosen = self.part.map(|part| usize::from(part.get()) - 1);
        let listed = chosen.map_or(&parts[..], |index| &parts[index..=index]);
        context.answer(&json::Split::of(listed), |out| match (chosen, self.format) {
            (Some(index), Some(format)) => out.write_all(render(format, &profile, &parts, &parts[index]).as_bytes()),
            (Some(index), None) => print_part(out, index, &parts[index], usize::MAX),
            (None, _) => parts.iter().enumerate().try_for_each(|(index, part)| print_part(out, index, part, SHOWN)),
        })?;
        Ok(ExitCode::SUCCESS)
    }
}

fn render(format: SelectionFormat, profile: &Profile, parts: &[Part], part: &Part) -> String {
    let SelectionFormat::Surefire = format else { return gradle_part(parts, part) };
    let mut versions = profile.run.build.modules.iter().filter_map(|module| module.surefire.as_deref());
    if let Some(old) = versions.find(|version| !SurefireVersion::parse(version).is_at_least(SUREFIRE_WITH_EXCLUSIONS)) {
        warn(format_args!("Surefire {old} will run more than this part; it takes {SUREFIRE_WITH_EXCLUSIONS} or later"));
    }
    surefire_part(profile, parts, part)
}

fn print_part(out: &mut dyn Write, index: usize, part: &Part, most: usize) -> io::Result<()> {
    let (time, classes) = (duration(Duration::from_nanos(part.duration_ns)), count(part.classes.len(), "class"));
    let rest = if part.takes_the_rest { ", and any that the profile does not know" } else { "" };
    writeln!(out, "{HEADING}Part {}{HEADING:#}: {time}, {classes}{rest}", index + 1)?;
    for class in part.classes.iter().take(most) {
        writeln!(out, "  {}", text(class))?;
    }
    if part.classes.len() > most {
        let more = number((part.classes.len() - most) as u64);
        writeln!(out, "  {FAINT}and {more} more, which --part {} lists{FAINT:#}", index + 1)?;
    }
    Ok(())
}
