//! The build tools: where each is found, and how it is started and stopped.

use std::collections::BTreeSet;
use std::env;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Mutex;

use serde::Deserialize;

use crate::support::Done;

/// Builds this short are faster without the optimising compiler.
const QUICK_START: &str = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC";

/// Each Gradle that has been used, and so has a daemon.
static USED_GRADLES: Mutex<BTreeSet<PathBuf>> = Mutex::new(BTreeSet::new());

#[derive(Clone, Copy, Deserialize)]
pub enum Tool {
    #[serde(rename = "maven")]
    Maven,
    #[serde(rename = "maven-3.9")]
    Maven39,
    #[serde(rename = "gradle-8")]
    Gradle8,
    #[serde(rename = "gradle-9")]
    Gradle9,
}

impl Tool {
    /// The tool's program, or else what it takes to have it.
    pub fn find(self) -> Result<PathBuf, String> {
        match self {
            Self::Maven => on_path("mvn"),
            Self::Maven39 => in_home("MAVEN39_HOME", "mvn"),
            Self::Gradle8 => in_home("GRADLE8_HOME", "gradle"),
            Self::Gradle9 => on_path("gradle"),
        }
    }

    /// Whether suitescope finds it without `--build-tool`.
    pub fn is_on_path(self) -> bool {
        matches!(self, Self::Maven | Self::Gradle9)
    }

    /// The options with which a build goes on past failing tests.
    pub fn keep_going(self) -> &'static [&'static str] {
        match self {
            Self::Maven | Self::Maven39 => &["--batch-mode", "-Dmaven.test.failure.ignore=true"],
            Self::Gradle8 | Self::Gradle9 => &["--continue"],
        }
    }

    /// Sets the environment of a command that starts the tool's program, itself or through suitescope.
    pub fn prepare(self, program: &Path, command: &mut Command) {
        match self {
            Self::Maven | Self::Maven39 => {
                command.env("MAVEN_OPTS", QUICK_START);
            }
            Self::Gradle8 | Self::Gradle9 => {
                USED_GRADLES.lock().unwrap().insert(program.into());
                prepare_gradle(command);
            }
        }
    }
}

pub fn stop_daemons() {
    for gradle in USED_GRADLES.lock().unwrap().iter() {
        Done::of(prepare_gradle(Command::new(gradle).arg("--stop")));
    }
}

/// The matrix has a Gradle home of its own, so that stopping its daemons stops nobody else's. The idle time-out ends
/// those that an interrupted run leaves.
fn prepare_gradle(command: &mut Command) -> &mut Command {
    let daemon = format!("-Dorg.gradle.daemon.idletimeout=120000 '-Dorg.gradle.jvmargs={QUICK_START}'");
    command
        .env("GRADLE_USER_HOME", Path::new(env!("CARGO_TARGET_TMPDIR")).join("matrix-gradle"))
        .env("GRADLE_OPTS", format!("{QUICK_START} {daemon}"))
}

fn on_path(name: &str) -> Result<PathBuf, String> {
    env::split_paths(&env::var_os("PATH").unwrap_or_default())
        .map(|folder| folder.join(name))
        .find(|file| file.is_file())
        .ok_or_else(|| format!("{name} on the PATH"))
}

fn in_home(variable: &str, name: &str) -> Result<PathBuf, String> {
    env::var_os(variable)
        .map(|home| Path::new(&home).join("bin").join(name))
        .filter(|file| file.is_file())
        .ok_or_else(|| format!("{variable}, a folder with bin/{name}"))
}
