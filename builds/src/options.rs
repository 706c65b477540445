//! The options that apply wherever a version does.

use std::path::{Path, PathBuf};

use suitescope_profile::Build;

use crate::{Result, Version, filter};

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    pub build_args: Vec<String>,
    pub jvm_args: Vec<String>,
    pub test_include: Vec<String>,
    pub test_exclude: Vec<String>,
    /// Another `mvn` or `gradle`.
    pub build_tool: Option<PathBuf>,
    pub java_homes: Vec<JavaHome>,
}

/// One `--java-home`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct JavaHome {
    /// The version that it is for, as typed or by name; `None` for every version.
    pub version: Option<String>,
    pub folder: PathBuf,
}

impl Options {
    /// A JDK for this very version wins over one for all; of two alike, the later wins.
    pub(crate) fn java_home(&self, version: &Version) -> Option<&Path> {
        let own =
            self.java_homes.iter().rfind(|home| home.version.as_ref().is_some_and(|name| version.is_called(name)));
        let for_all = self.java_homes.iter().rfind(|home| home.version.is_none());
        own.or(for_all).map(|home| home.folder.as_path())
    }

    pub fn filters_tests(&self) -> bool {
        !self.test_include.is_empty() || !self.test_exclude.is_empty()
    }

    /// Adds our JVM arguments to the build's, and narrows its choice of tests.
    pub(crate) fn apply(&self, version: &Version, mut build: Build) -> Result<Build> {
        build.name = version.name().into();
        for module in &mut build.modules {
            module.jvm_args.extend_from_slice(&self.jvm_args);
            if let Some(home) = self.java_home(version) {
                module.java_home = Some(home.into());
            }
            filter::note_left_out(module, &self.test_include, &self.test_exclude)?;
            filter::narrow(module, &self.test_include)?;
            module.test_exclude.extend_from_slice(&self.test_exclude);
        }
        Ok(build)
    }
}
