//! Reads the directory of a profile of format 1, whose fields are stored by position. Its tables are as they are today.

use std::path::PathBuf;

use serde::Deserialize;

use super::directory::Directory;
use super::table::{Extent, unseal};
use crate::{Build, Input, InputKind, Module, Run};

/// In the order of their extents.
const TABLES: [&str; 10] =
    ["classes", "files", "methods", "helpers", "traces", "tests", "shared", "callers", "test_names", "method_names"];

#[derive(Deserialize)]
struct StoredDirectory {
    build_name: String,
    modules: Vec<StoredModule>,
    started_ms: u64,
    receiver_cap: u32,
    not_run: Vec<String>,
    incomplete: Vec<String>,
    notices: Vec<String>,
    recordings: Vec<(String, u64)>,
    inputs: Vec<StoredInput>,
    tests_with_calls: u32,
    extents: [Extent; TABLES.len()],
}

#[derive(Deserialize)]
struct StoredModule {
    name: String,
    workdir: PathBuf,
    program: Vec<PathBuf>,
    tests: Vec<PathBuf>,
    libraries: Vec<PathBuf>,
    test_libraries: Vec<PathBuf>,
    program_sources: Vec<PathBuf>,
    test_sources: Vec<PathBuf>,
    encoding: Option<String>,
    java_home: Option<PathBuf>,
    jvm_args: Vec<String>,
    test_include: Vec<String>,
    test_exclude: Vec<String>,
    method_include: Vec<String>,
    method_exclude: Vec<String>,
    tag_include: Vec<String>,
    tag_exclude: Vec<String>,
    environment: Vec<(String, String)>,
    surefire: Option<String>,
}

pub(super) fn unseal_directory(sealed: &[u8]) -> Option<Directory> {
    let stored: StoredDirectory = unseal(sealed)?;
    let mut build = Build { name: stored.build_name, modules: stored.modules.into_iter().map(Module::from).collect() };
    // Its ids have these names for prefixes already.
    build.name_modules_apart();
    let run = Run {
        build,
        started_ms: stored.started_ms,
        receiver_cap: stored.receiver_cap,
        not_run: stored.not_run,
        incomplete: stored.incomplete,
        notices: stored.notices,
        recordings: stored.recordings,
        inputs: stored.inputs.into_iter().map(Input::from).collect(),
        ..Run::default()
    };
    let tables = TABLES.map(String::from).into_iter().zip(stored.extents).collect();
    Some(Directory { run, tests_with_calls: stored.tests_with_calls, tables })
}

/// Its kind is in its name.
#[derive(Deserialize)]
struct StoredInput {
    module: u32,
    name: String,
    hash: [u8; 16],
}

impl From<StoredInput> for Input {
    fn from(StoredInput { module, name, hash }: StoredInput) -> Self {
        let (kind, name) = match (name.strip_prefix("the resource "), name.strip_prefix("the library ")) {
            (Some(file), _) => (InputKind::of_file_in_root(file), file),
            (_, Some(file)) => (InputKind::Library, file),
            _ => (InputKind::JvmSettings, ""),
        };
        Self { module, kind, name: name.into(), hash }
    }
}

impl From<StoredModule> for Module {
    fn from(stored: StoredModule) -> Self {
        Self {
            name: stored.name,
            workdir: stored.workdir,
            program: stored.program,
            tests: stored.tests,
            libraries: stored.libraries,
            test_libraries: stored.test_libraries,
            program_sources: stored.program_sources,
            test_sources: stored.test_sources,
            encoding: stored.encoding,
            java_home: stored.java_home,
            jvm_args: stored.jvm_args,
            test_include: stored.test_include,
            test_exclude: stored.test_exclude,
            method_include: stored.method_include,
            method_exclude: stored.method_exclude,
            tag_include: stored.tag_include,
            tag_exclude: stored.tag_exclude,
            environment: stored.environment,
            surefire: stored.surefire,
            ..Self::default()
        }
    }
}
