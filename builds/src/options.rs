//! The options that apply wherever a version does.

use std::path::{Path, PathBuf};

use suitescope_profile::Build;

use crate::{Result, Version, filter};

/// What the user adds to every build of one command.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// For Maven, Gradle or a manifest's `build`.
    pub build_args: Vec<String>,
    /// For the test JVMs, after the build's own.
    pub jvm_args: Vec<String>,
    /// Globs on test classes. They narrow the build's own choice, and never widen it.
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

    /// Whether some of the tests that the build would run may be left out.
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

#[cfg(test)]
mod tests {
    use suitescope_bytecode::discover::test_filter;
    use suitescope_profile::Module;
    use suitescope_specimens::java;

    use super::*;

    fn release() -> Version {
        Version::parse("mvn:com.acme:shop:1.4").unwrap()
    }

    fn texts(words: &str) -> Vec<String> {
        words.split_whitespace().map(String::from).collect()
    }

    /// `homes` are as on the command line: `[VERSION=]DIR`.
    #[track_caller]
    fn check_home(homes: &str, expected: Option<&str>) {
        let parse = |home: &str| match home.split_once('=') {
            Some((version, folder)) => JavaHome { version: Some(version.into()), folder: folder.into() },
            None => JavaHome { version: None, folder: home.into() },
        };
        let options = Options { java_homes: homes.split(' ').map(parse).collect(), ..Options::default() };
        assert_eq!(options.java_home(&release()), expected.map(Path::new));
    }

    #[track_caller]
    fn check_classes(builds_own: &str, include: &str, exclude: &str, expected: &str) {
        let classes = java(r#"class CartTest {} class CartIT {} class TaxTest {}"#);
        let module = Module { tests: vec![classes.folder], test_include: texts(builds_own), ..Module::default() };
        let options = Options { test_include: texts(include), test_exclude: texts(exclude), ..Options::default() };
        let build = options.apply(&release(), Build { modules: vec![module], ..Build::default() }).unwrap();
        let mut admitted = texts("CartIT CartTest TaxTest");
        admitted.retain(|class| test_filter(&build.modules[0]).admits(class));
        assert_eq!(admitted, texts(expected));
    }

    #[test]
    fn a_versions_own_jdk_wins_over_one_for_all() {
        check_home("1.4=/own /all", Some("/own"));
        check_home("1.5=/other /first /later", Some("/later"));
        check_home("1.5=/other", None);
    }

    #[test]
    fn the_users_globs_never_widen_the_builds_choice() {
        check_classes("*Test", "Cart*", "", "CartTest");
        check_classes("", "Cart*", "*IT", "CartTest");
    }

    #[test]
    fn globs_with_nothing_in_common_admit_no_class() {
        check_classes("*Test", "*IT", "", "");
    }

    #[test]
    fn the_users_jvm_arguments_come_last_and_so_win() {
        let module = Module { jvm_args: texts("-Xmx1g"), ..Module::default() };
        let options = Options { jvm_args: texts("-Xmx2g"), ..Options::default() };
        let build = options.apply(&release(), Build { modules: vec![module], ..Build::default() }).unwrap();
        assert_eq!(build.modules[0].jvm_args, ["-Xmx1g", "-Xmx2g"]);
    }
}
