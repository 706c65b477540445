//! Gathers the recordings of one run, apart from the results folder's own until the run has proved worth keeping.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use suitescope_collector::{Known, collect_part};
use suitescope_profile::Profile;
pub use suitescope_recording::{DEFAULT_RECEIVERS, Options as AgentOptions};
use suitescope_recording::{FOLDER, files_in};
use tempfile::TempDir;

use crate::results::{Error, RUN_PREFIX, Results};

/// The argument that has `java` load the agent from this library.
pub(crate) fn jvm_option(agent: &Path, options: &AgentOptions) -> String {
    format!("-agentpath:{}={options}", agent.display())
}

/// A scratch folder for JVMs to record into. Dropping it removes what they wrote.
pub struct Recorder {
    folder: TempDir,
    agent: PathBuf,
    /// The profile that this run is to update; empty if the run stands alone.
    whole: Arc<Profile>,
}

impl Recorder {
    pub fn new(results: &Results, agent: &Path) -> Result<Self, Error> {
        Ok(Self { folder: results.scratch()?, agent: agent.into(), whole: Arc::default() })
    }

    /// For a run that is to become the folder's profile. If suitescope is killed, what it recorded stays readable.
    pub fn for_run(results: &Results, agent: &Path) -> Result<Self, Error> {
        results.check_replaceable()?;
        Ok(Self { folder: results.scratch_named(RUN_PREFIX)?, agent: agent.into(), whole: Arc::default() })
    }

    /// For a run of some of the tests of a profile.
    pub(crate) fn for_part_of(whole: &Arc<Profile>, results: &Results, agent: &Path) -> Result<Self, Error> {
        Ok(Self { whole: Arc::clone(whole), ..Self::new(results, agent)? })
    }

    /// A folder for the run's other passing files.
    pub fn folder(&self) -> &Path {
        self.folder.path()
    }

    /// The recordings so far.
    pub(crate) fn files(&self) -> Result<Vec<PathBuf>, Error> {
        Ok(files_in(&self.folder().join(FOLDER))?)
    }

    /// Where a build tool leaves its notes, and the agent looks for them.
    pub(crate) fn notes(&self) -> PathBuf {
        self.folder().join(suitescope_notes::FOLDER)
    }

    /// One argument for `java`. The options' `dir` is replaced by this recorder's.
    pub fn jvm_option(&self, options: AgentOptions) -> String {
        jvm_option(&self.agent, &AgentOptions { dir: self.folder().into(), ..options })
    }

    /// The profile of all that was recorded so far; it has no tests if none ran.
    pub fn collect(&self, known: Known) -> Result<Profile, Error> {
        Ok(collect_part(&self.files()?, known, &self.whole)?)
    }
}
