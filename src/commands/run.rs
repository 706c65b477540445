//! `run`: records a version's tests, or those that a command starts.

mod answer;

use std::ffi::OsString;
use std::path::{self, Path, PathBuf};
use std::process::ExitCode;

use anyhow::bail;
use suitescope_builds::{Options, Settings, Version};
use suitescope_os::interrupt;
use suitescope_pipeline::record::AgentOptions;
use suitescope_pipeline::run::{self, Finished, Recorded, Tools, Verdict};
use suitescope_pipeline::watch::Watcher;
use suitescope_profile::Profile;

use crate::arguments::{RunOptions, settings_of};
use crate::context::Context;
use crate::error::{self, FINDING, Usage};
use crate::terminal::run_progress::Display;
use crate::terminal::{say, text, warn};
use answer::Answer;

const EXAMPLES: &str = "Examples:
  suitescope run                      the Maven or Gradle project in this folder
  suitescope run --impacted           after an edit: only the tests that it can reach
  suitescope run --impacted --watch   and again after each further edit
  suitescope run -- mvn verify        any command that starts test JVMs
  suitescope run mvn:commons-cli:commons-cli:1.4";

/// Run the tests, and record what each one does
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Run {
    /// A project's folder, a git revision, mvn:GROUP:ARTIFACT:VERSION or a .toml file [default: this folder]
    #[arg(conflicts_with = "command")]
    version: Option<String>,
    /// A command that starts test JVMs, in place of a VERSION; its exit status is passed on
    #[arg(last = true, conflicts_with_all = ["timeout", "forks"])]
    command: Vec<OsString>,
    /// Run only the tests that the changes since the last run can reach, and update the profile
    #[arg(long, conflicts_with = "command")]
    impacted: bool,
    /// With --impacted: run again after each saved edit, until interrupted
    #[arg(long, requires = "impacted")]
    watch: bool,
    /// A folder or jar of the program, for a COMMAND other than Maven or Gradle; repeatable
    #[arg(long, value_name = "PATH")]
    program: Vec<PathBuf>,
    /// A folder or jar of its tests, likewise; repeatable
    #[arg(long, value_name = "PATH")]
    tests: Vec<PathBuf>,
    #[command(flatten)]
    options: RunOptions,
}

impl Run {
    pub fn run(self, context: &Context) -> anyhow::Result<ExitCode> {
        let typed = self.version.as_deref().unwrap_or(".");
        match self.command.split_first() {
            Some(_) if self.options.versions.options(&[typed], &Settings::default())? != Options::default() => {
                bail!(Usage(
                    "the options for building a VERSION do not apply to a COMMAND; put them in the command".into()
                ))
            }
            Some((program, arguments)) => self.run_command(program.as_ref(), arguments, context),
            None if !self.program.is_empty() || !self.tests.is_empty() => {
                bail!(Usage("--program and --tests go with `-- COMMAND`; a VERSION knows its own".into()))
            }
            None if self.watch => self.watch(typed, context),
            None => self.run_version(typed, context),
        }
    }

    fn run_command(&self, program: &Path, arguments: &[OsString], context: &Context) -> anyhow::Result<ExitCode> {
        let settings = settings_of(&["."])?;
        let (options, ignore) = (self.agent_options(&settings)?, self.options.ignored.globs(&settings));
        let (results, agent) = (context.results()?, context.agent()?);
        let builder = run::builder(&results, Options::default())?;
        let tools = Tools { agent: &agent, results: &results, builder: &builder, receivers: options.receivers };
        let Finished { status, profile, audit, outcomes } =
            run::run_command(program, arguments, options, &ignore, context.json, &tools)?;
        let answer = Answer { profile: &profile, saving: None, audit, outcomes };
        if profile.tests.is_empty() {
            profile.run.incomplete.iter().chain(&profile.run.notices).for_each(warn);
            let outcome = "no test was recorded, so the earlier results stay";
            if status == 0 {
                bail!("{outcome}\nhint: {}", why_no_tests(&profile));
            }
            warn(format_args!("the command failed, and {outcome}"));
            context.answer(&answer.json(), |_| Ok(()))?;
            return Ok(status.into());
        }
        // The command may be what makes them, so this cannot be known sooner.
        for missing in self.program.iter().chain(&self.tests).filter(|path| !path.exists()) {
            warn(format_args!("{} does not exist; check --program and --tests", missing.display()));
        }
        answer.give(context)?;
        Ok(status.into())
    }

    /// A run that fails, as one does after half an edit, is reported, and the watch goes on.
    fn watch(&self, typed: &str, context: &Context) -> anyhow::Result<ExitCode> {
        Version::parse(typed)?;
        let Ok(mut folder) = dunce::canonicalize(Path::new(typed)) else {
            bail!(Usage(format!("--watch needs a project's folder or a .toml file, and `{typed}` cannot be edited")));
        };
        if folder.is_file() {
            folder.pop();
        }
        let mut watcher = Watcher::new(&folder, context.results()?.dir());
        interrupt::install();
        loop {
            if let Err(failure) = self.run_version(typed, context) {
                if failure.is::<Usage>() {
                    return Err(failure);
                }
                error::report(&failure);
            }
            let edited = interrupt::check().and_then(|()| {
                say("\nwaiting for an edit; Ctrl-C stops");
                watcher.wait()
            });
            match edited {
                Ok(file) => say(format_args!("{} changed", text(&file.to_string_lossy()))),
                Err(_) => return Ok(interrupt::exit_code().map_or(ExitCode::FAILURE, ExitCode::from)),
            }
        }
    }

    fn run_version(&self, typed: &str, context: &Context) -> anyhow::Result<ExitCode> {
        let prepared = self.options.prepare(typed, context)?;
        interrupt::install();
        let display = Display::new();
        let on_event = |event| display.show(event);
        let (request, tools) = (prepared.request(&on_event), prepared.tools());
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
        let (Recorded { profile, verdict, audit, outcomes }, saving) = match outcome {
            Err(failure) if failure.hides_a_failure() => {
                error::report(&failure.into());
                return Ok(FINDING.into());
            }
            other => other?,
        };
        Answer { profile: &profile, saving, audit, outcomes }.give(context)?;
        exit_code(verdict, &profile)
    }

    fn agent_options(&self, settings: &Settings) -> anyhow::Result<AgentOptions> {
        let absolute = |paths: &[PathBuf]| paths.iter().map(path::absolute).collect::<Result<_, _>>();
        Ok(AgentOptions {
            program: absolute(&self.program)?,
            tests: absolute(&self.tests)?,
            ..self.options.agent_options(settings)
        })
    }
}

fn exit_code(verdict: Verdict, profile: &Profile) -> anyhow::Result<ExitCode> {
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
