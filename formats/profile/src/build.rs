//! One build of a program and its tests: where its parts are, and how its tests are started.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

/// The engine id that stands for JUnit 3 and 4, whether or not they run through the JUnit Platform.
pub const JUNIT_ENGINE: &str = "junit-vintage";
/// Likewise for TestNG.
pub const TESTNG_ENGINE: &str = "testng";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    /// What the user calls this version.
    pub name: String,
    pub modules: Vec<Module>,
}

/// A set of tests that share a class path. All paths are absolute; each is a folder or a jar.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Module {
    /// The name of the module's folder, which tells twin test ids apart. No two modules of a build share one.
    pub name: String,
    /// Where its tests run.
    pub workdir: PathBuf,
    /// Its own measured classes and their resources.
    pub program: Vec<PathBuf>,
    /// Its own test classes and their resources. A module that others use only in test scope has all its classes here.
    pub tests: Vec<PathBuf>,
    /// What the program needs, in order, other modules' output included.
    pub libraries: Vec<PathBuf>,
    /// What only the tests need, such as their framework.
    pub test_libraries: Vec<PathBuf>,
    pub program_sources: Vec<PathBuf>,
    pub test_sources: Vec<PathBuf>,
    /// The sources' declared encoding; UTF-8 when none is declared.
    pub encoding: Option<String>,
    pub java_home: Option<PathBuf>,
    /// JVM options, system properties included.
    pub jvm_args: Vec<String>,
    /// Globs on class names. An empty list includes every class.
    pub test_include: Vec<String>,
    pub test_exclude: Vec<String>,
    /// Globs on `class.method`, for builds that pick single methods.
    pub method_include: Vec<String>,
    pub method_exclude: Vec<String>,
    /// Tags, categories or groups.
    pub tag_include: Vec<String>,
    pub tag_exclude: Vec<String>,
    /// Ids of the JUnit Platform's engines, where `junit-vintage` stands for JUnit 3 and 4, and `testng` for TestNG.
    /// An empty list includes every engine.
    pub engine_include: Vec<String>,
    pub engine_exclude: Vec<String>,
    /// TestNG's suite files, which pick its tests and give them their parameters.
    pub suite_files: Vec<PathBuf>,
    /// Whether the build gives each test class a JVM of its own.
    pub forks_per_class: bool,
    /// Globs on the classes that the build or the user leaves out on purpose. A suite may still gather them.
    pub left_out: Vec<String>,
    /// The build's settings that our own runner does not follow, in words.
    pub unfollowed: Vec<String>,
    /// Variables that the build sets for the tests.
    pub environment: Vec<(String, String)>,
    /// The version of Surefire that runs its tests, if Maven does.
    pub surefire: Option<String>,
}

impl Module {
    /// Tests, program, libraries, test libraries.
    pub fn class_path(&self) -> Vec<PathBuf> {
        [&self.tests[..], &self.program, &self.libraries, &self.test_libraries].concat()
    }
}

impl Build {
    /// The deepest folder that holds every module.
    pub fn root(&self) -> PathBuf {
        let Some(first) = self.modules.first() else { return PathBuf::new() };
        let holds_all = |folder: &&Path| self.modules.iter().all(|module| module.workdir.starts_with(folder));
        first.workdir.ancestors().find(holds_all).unwrap_or(Path::new("")).into()
    }

    /// Where modules share a name, names them by their paths below the root, as in `a/core` and `b/core`.
    pub fn name_modules_apart(&mut self) {
        let root = self.root();
        let names: Vec<String> = self.modules.iter().map(|module| module.name.clone()).collect();
        for module in &mut self.modules {
            let is_shared = names.iter().filter(|name| **name == module.name).count() > 1;
            if is_shared
                && let Ok(path) = module.workdir.strip_prefix(&root)
                && !path.as_os_str().is_empty()
            {
                module.name = path.display().to_string();
            }
        }
    }
}

/// A short fingerprint of a file's bytes.
pub fn content_hash(bytes: &[u8]) -> [u8; 16] {
    let mut short = [0; 16];
    blake3::Hasher::new().update(bytes).finalize_xof().fill(&mut short);
    short
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(folders: &[&str], expected: &[&str]) {
        let module = |folder: &&str| Module {
            name: folder.rsplit('/').next().unwrap().into(),
            workdir: folder.into(),
            ..Module::default()
        };
        let mut build = Build { modules: folders.iter().map(module).collect(), ..Build::default() };
        build.name_modules_apart();
        assert_eq!(build.modules.iter().map(|module| &module.name).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn modules_of_one_name_are_named_by_their_paths() {
        check(&["/p/a/core", "/p/b/core", "/p/b/app"], &["a/core", "b/core", "app"]);
    }

    #[test]
    fn the_root_keeps_its_name() {
        check(&["/core", "/core/old/core"], &["core", "old/core"]);
    }
}
