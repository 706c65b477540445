//! The options that apply wherever a VERSION does.

use std::path::{self, Path, PathBuf};

use suitescope_builds::{Error, JavaHome, Options, Settings, Version};

use crate::error::Usage;

#[derive(clap::Args)]
#[command(next_help_heading = "Building and testing a VERSION")]
pub struct VersionArgs {
    /// One more argument for Maven, Gradle or a .toml file's `build`; repeatable
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    build_arg: Vec<String>,
    /// One more argument for the test JVMs; repeatable
    #[arg(long, value_name = "ARG", allow_hyphen_values = true)]
    jvm_arg: Vec<String>,
    /// Run only the test classes that match, such as 'com.acme.*'; repeatable
    #[arg(long, value_name = "GLOB")]
    test_include: Vec<String>,
    /// Leave out the test classes that match; repeatable
    #[arg(long, value_name = "GLOB")]
    test_exclude: Vec<String>,
    /// Another mvn or gradle than the project's wrapper or the one on PATH
    #[arg(long, value_name = "PROGRAM")]
    build_tool: Option<PathBuf>,
    /// The JDK for one version, or for all; repeatable
    #[arg(long, value_name = "[VERSION=]DIR")]
    java_home: Vec<String>,
}

impl VersionArgs {
    /// `typed` are the command's versions, which `--java-home` may name. Flags come after the settings' lists.
    pub fn options(&self, typed: &[impl AsRef<str>], settings: &Settings) -> anyhow::Result<Options> {
        // Builds start in other folders, so only a bare name can stay as it is.
        let placed =
            |tool: &PathBuf| if tool.components().count() > 1 { path::absolute(tool) } else { Ok(tool.clone()) };
        Ok(Options {
            build_args: [&settings.build_args[..], &self.build_arg].concat(),
            jvm_args: [&settings.jvm_args[..], &self.jvm_arg].concat(),
            test_include: [&settings.test_include[..], &self.test_include].concat(),
            test_exclude: [&settings.test_exclude[..], &self.test_exclude].concat(),
            build_tool: self.build_tool.as_ref().map(placed).transpose()?,
            java_homes: self.java_home.iter().map(|value| java_home(value, typed)).collect::<Result<_, _>>()?,
        })
    }
}

/// The settings file of the newest version that is a folder, or for revisions that of the folder that we are in.
pub fn settings_of(typed: &[impl AsRef<str>]) -> anyhow::Result<Settings> {
    let typed = || typed.iter().rev().map(AsRef::as_ref);
    let is_revision = |version: &str| !version.starts_with("mvn:") && !Path::new(version).exists();
    match typed().map(Path::new).find(|path| path.is_dir()) {
        Some(folder) => Ok(Settings::in_folder(folder)?),
        None if typed().any(is_revision) => Ok(Settings::in_folder(Path::new("."))?),
        None => Ok(Settings::default()),
    }
}

fn java_home(value: &str, typed: &[impl AsRef<str>]) -> anyhow::Result<JavaHome> {
    let (version, home) = match value.split_once('=').filter(|_| !Path::new(value).is_dir()) {
        Some((version, home)) => (Some(version), home),
        None => (None, value),
    };
    if let Some(name) = version {
        let is_called =
            |typed: &str| typed == name || Version::parse(typed).is_ok_and(|version| version.is_called(name));
        if !typed.iter().any(|typed| is_called(typed.as_ref())) {
            return Err(Usage(format!("--java-home names `{name}`, which is not a version of this command")).into());
        }
    }
    let home = path::absolute(home)?;
    if !suitescope_os::java::program_in(&home).is_file() {
        return Err(Error::NoJdk { home }.into());
    }
    Ok(JavaHome { version: version.map(String::from), folder: home })
}
