//! One build of a program and its tests: where its parts are, and how its tests are started.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Build {
    /// What the user calls this version.
    pub name: String,
    pub modules: Vec<Module>,
}

/// A set of tests that share a class path. All paths are absolute; each is a folder or a jar.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Module {
    /// The name of the module's folder, which tells twin test ids apart.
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
    /// Variables that the build sets for the tests.
    pub environment: Vec<(String, String)>,
    /// The version of Surefire that runs its tests, if Maven does.
    pub surefire: Option<String>,
}

/// A short fingerprint of a file's bytes.
pub fn content_hash(bytes: &[u8]) -> [u8; 16] {
    let mut short = [0; 16];
    blake3::Hasher::new().update(bytes).finalize_xof().fill(&mut short);
    short
}
