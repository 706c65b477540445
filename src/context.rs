//! What every command needs: the results folder, the agent, and a way to answer.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use serde::Serialize;
use suitescope_pipeline::results::{Error, Results};
use suitescope_profile::spellings::class_ending;
use suitescope_profile::{Found, ProfileFile, TestIndex};

use crate::error::Usage;
use crate::terminal::warn;

const AGENT: &[u8] = include_bytes!(env!("SUITESCOPE_AGENT"));
/// More candidates than this are only counted.
const MAX_CANDIDATES: usize = 50;

pub struct Context {
    pub dir: PathBuf,
    pub json: bool,
}

impl Context {
    pub fn new(dir: PathBuf, json: bool) -> Self {
        Self { dir, json }
    }

    /// The results folder, locked for as long as the answer lives.
    pub fn results(&self) -> anyhow::Result<Results> {
        Ok(Results::open(&self.dir, || self.say_waiting())?)
    }

    /// The profile, collected first if need be. Warns if it is not a whole run's.
    pub fn profile(&self) -> anyhow::Result<ProfileFile> {
        if let Some(killed) = Results::killed_run_in(&self.dir) {
            warn(format_args!(
                "a run was killed before it saved; to read what it finished, add --dir {}",
                killed.display()
            ));
        }
        let profile = Results::profile_in(&self.dir, || self.say_waiting())?;
        crate::terminal::summary::warn_of_gaps(&profile.run);
        Ok(profile)
    }

    /// As [`Self::profile`], where a folder without one is no error.
    pub fn profile_if_any(&self) -> anyhow::Result<Option<ProfileFile>> {
        match self.profile() {
            Err(error) if matches!(error.downcast_ref(), Some(Error::NoProfile(_))) => Ok(None),
            other => other.map(Some),
        }
    }

    /// The path of the agent's library.
    pub fn agent(&self) -> anyhow::Result<PathBuf> {
        Ok(suitescope_pipeline::agent::unpack(AGENT)?)
    }

    /// The id that the user means, with its row or the rows of its cases.
    pub fn find_test(&self, profile: &ProfileFile, typed: &str) -> anyhow::Result<(String, Vec<TestIndex>)> {
        Ok(only(profile.find_test(typed)?, "test", typed, "`suitescope tests` lists them")?)
    }

    /// As [`Self::find_test`], where a name that no test has may be that of a class, for all its tests.
    pub fn find_test_or_class(&self, profile: &ProfileFile, typed: &str) -> anyhow::Result<(String, Vec<TestIndex>)> {
        let mut found = profile.find_test(typed)?;
        if found.as_ref().is_err_and(Vec::is_empty) {
            found = profile.find_test_class(&class_ending(typed))?;
        }
        Ok(only(found, "test or test class", typed, "`suitescope tests` lists them")?)
    }

    pub fn say_waiting(&self) {
        warn(format_args!("waiting for another suitescope command to finish with {}", self.dir.display()));
    }

    /// Prints `value` under `--json`, and otherwise what `text` writes.
    pub fn answer(
        &self,
        value: &impl Serialize,
        text: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.json {
            let mut out = BufWriter::new(io::stdout().lock());
            serde_json::to_writer(&mut out, value)?;
            writeln!(out)?;
            out.flush()
        } else {
            let mut out = BufWriter::new(anstream::stdout().lock());
            text(&mut out)?;
            out.flush()
        }
    }
}

/// The one thing that an ending names; else wrong usage, with the candidates or with `hint`.
pub fn only<T>(found: Found<T>, kind: &str, typed: &str, hint: &str) -> Result<(String, Vec<T>), Usage> {
    found.map_err(|candidates| {
        let more = candidates.len().saturating_sub(MAX_CANDIDATES);
        let more = if more > 0 { format!("\n  and {more} more") } else { String::new() };
        Usage(match candidates[..candidates.len().min(MAX_CANDIDATES)].join("\n  ") {
            list if list.is_empty() => format!("no {kind} is named `{typed}`; {hint}"),
            list => format!("`{typed}` could be any of these; type more of the one that you mean:\n  {list}{more}"),
        })
    })
}
