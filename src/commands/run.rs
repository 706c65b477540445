//! `run`: records a version's tests, or those that a command starts.

mod answer;

use std::ffi::OsString;
use std::io::{ErrorKind, Write};
use std::num::{NonZeroU64, NonZeroUsize};
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::bail;
use suitescope_builds::{Options, Version};
use suitescope_os::interrupt;
use suitescope_pipeline::record::{AgentOptions, DEFAULT_RECEIVERS};
use suitescope_pipeline::run::{self, Finished, Recorded, Request, Saving, Tools, Verdict};
use suitescope_profile::Profile;

use crate::arguments::VersionArgs;
use crate::context::Context;
use crate::error::{self, FINDING, Usage};
use crate::terminal::run_progress::Display;
use crate::terminal::summary;
use crate::terminal::{count, number, warn};
use answer::Answer;

const EXAMPLES: &str = "Examples:
  suitescope run                    the Maven or Gradle project in this folder
  suitescope run --impacted         after an edit: only the tests that it can reach
  suitescope run -- mvn verify      any command that starts test JVMs
  suitescope run mvn:commons-cli:commons-cli:1.4";

/// Run the tests, and record what each one does
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// A project's folder, a git revision, mvn:GROUP:ARTIFACT:VERSION or a .toml file [default: this folder]
    #[arg(conflicts_with = "command")]
    version: Option<String>,
    /// A command that starts test JVMs, in place of a VERSION; its exit status is passed on
    #[arg(last = true)]
    command: Vec<OsString>,
    /// Run only the tests that the changes since the last run can reach, and update the profile
    #[arg(long, conflicts_with = "command")]
    impacted: bool,
    /// A folder or jar of the program, for a COMMAND other than Maven or Gradle; repeatable
    #[arg(long, value_name = "PATH")]
    program: Vec<PathBuf>,
    /// A folder or jar of its tests, likewise; repeatable
    #[arg(long, value_name = "PATH")]
    tests: Vec<PathBuf>,
    /// Measure only the program classes that match, such as 'com.acme.*'; repeatable
    #[arg(long, value_name = "GLOB", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    include: Vec<String>,
    /// Do not measure the program classes that match; repeatable
    #[arg(long, value_name = "GLOB", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    exclude: Vec<String>,
    /// The most distinct receivers to count per method and test; 0 turns them off
    #[arg(long, value_name = "N", default_value_t = DEFAULT_RECEIVERS)]
    receivers: u32,
    /// For a .toml or mvn: version: stop a test or fixture that takes longer
    #[arg(long, value_name = "SECONDS", conflicts_with = "command")]
    timeout: Option<NonZeroU64>,
    /// For a .toml or mvn: version: the most JVMs at once [default: 1]
    #[arg(long, value_name = "N", conflicts_with = "command")]
    forks: Option<NonZeroUsize>,
    #[command(flatten)]
    versions: VersionArgs,
}

impl Run {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let typed = self.version.as_deref().unwrap_or(".");
        let options = self.versions.options(&[typed])?;
        match self.command.split_first() {
            Some(_) if options != Options::default() => {
                bail!(Usage(
                    "the options for building a VERSION do not apply to a COMMAND; put them in the command".into()
                ))
            }
            Some((program, arguments)) => self.run_command(program.as_ref(), arguments, context),
            None if !self.program.is_empty() || !self.tests.is_empty() => {
                bail!(Usage("--program and --tests go with `-- COMMAND`; a VERSION knows its own".into()))
            }
            None => self.run_version(&Version::parse(typed)?, options, context),
        }
    }

    fn run_command(&self, program: &Path, arguments: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
        let (results, agent) = (context.results()?, context.agent()?);
        let builder = run::builder(&results, Options::default())?;
        let tools = Tools { agent: &agent, results: &results, builder: &builder, receivers: self.receivers };
        let Finished { status, profile } =
            run::run_command(program, arguments, self.agent_options()?, context.json, &tools)?;
        if profile.tests.is_empty() {
            profile.run.incomplete.iter().chain(&profile.run.notices).for_each(warn);
            let outcome = "no test was recorded, so the earlier results stay";
            if status == 0 {
                bail!("{outcome}\nhint: {}", why_no_tests(&profile));
            }
            warn(format_args!("the command failed, and {outcome}"));
            context.answer(&Answer::new(&profile, None), |_| Ok(()))?;
        } else {
            self.conclude(&profile, None, context)?;
        }
        Ok(status.into())
    }

    fn run_version(&self, version: &Version, options: Options, context: &Context) -> anyhow::Result<ExitCode> {
        let (results, agent) = (context.results()?, context.agent()?);
        let builder = run::builder(&results, options)?;
        let tools = Tools { agent: &agent, results: &results, builder: &builder, receivers: self.receivers };
        interrupt::install();
        let display = Display::new();
        let request = Request {
            version,
            options: self.agent_options()?,
            timeout: self.timeout.map(|seconds| Duration::from_secs(seconds.get())),
            forks: self.forks.map_or(1, NonZeroUsize::get),
            on_event: &|event| display.show(event),
        };
        let outcome = if self.impacted {
            run::run_impacted(&request, &tools)
        } else {
            run::run_version(&request, &tools).map(|recorded| (recorded, None))
        };
        drop(display);
        if let (Err(_), Some(code)) = (&outcome, interrupt::exit_code()) {
            warn("interrupted; the earlier results stay");
            return Ok(code.into());
        }
        let (Recorded { profile, verdict }, saving) = match outcome {
            Err(failure) if failure.hides_a_failure() => {
                error::report(&failure.into());
                return Ok(FINDING.into());
            }
            other => other?,
        };
        self.conclude(&profile, saving, context)?;
        match verdict {
            Verdict::Passed => Ok(ExitCode::SUCCESS),
            Verdict::Unknown => bail!("the run is incomplete, so tests may have failed unseen; the warnings say why"),
            Verdict::Failed => {
                if !profile.tests.iter().any(|test| test.outcome.is_failure()) {
                    warn("the build reports a failure that is not among the recorded tests; the warnings name it");
                }
                Ok(FINDING.into())
            }
        }
    }

    fn agent_options(&self) -> anyhow::Result<AgentOptions> {
        let absolute = |paths: &[PathBuf]| paths.iter().map(path::absolute).collect::<Result<_, _>>();
        Ok(AgentOptions {
            program: absolute(&self.program)?,
            tests: absolute(&self.tests)?,
            include: self.include.clone(),
            exclude: self.exclude.clone(),
            receivers: self.receivers,
            ..AgentOptions::default()
        })
    }

    fn conclude(&self, profile: &Profile, saving: Option<Saving>, context: &Context) -> anyhow::Result<()> {
        // The command may be what makes them, so this cannot be known sooner.
        for missing in self.program.iter().chain(&self.tests).filter(|path| !path.exists()) {
            warn(format_args!("{} does not exist; check --program and --tests", missing.display()));
        }
        summary::warn_of_gaps(&profile.run);
        let text = |out: &mut dyn Write| {
            if let Some(Saving { ran, spared, spared_time }) = saving {
                let (ran, spared, seconds) = (count(ran, "test"), number(spared as u64), spared_time.as_secs_f64());
                writeln!(out, "Ran {ran} and spared {spared}, which took {seconds:.1} s. With their earlier results:")?;
            }
            summary::write(out, profile, &context.dir)
        };
        match context.answer(&Answer::new(profile, saving), text) {
            // The status must tell of the tests, whether or not anybody reads the summary.
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            other => Ok(other?),
        }
    }
}

fn why_no_tests(profile: &Profile) -> &'static str {
    if profile.run.recordings.is_empty() {
        "check that the command runs JUnit or TestNG tests, that it does not skip them or take them from a cache, and that \
         it passes JAVA_TOOL_OPTIONS on to their JVMs"
    } else if !profile.run.incomplete.is_empty() {
        "the warnings above say what kept the tests from being recorded"
    } else {
        "a JVM started, but ran no JUnit or TestNG test; check that the command does not skip them or filter them all out"
    }
}
