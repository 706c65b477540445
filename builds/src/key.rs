//! A fingerprint of what a build's tests run on, wherever its files lie.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use blake3::{Hash, Hasher};
use rayon::prelude::*;
use suitescope_classfile::Root;
use suitescope_profile::{Build, Module};

use crate::error::At;
use crate::{Result, class_path};

/// Covers the bytes of classes, resources and libraries, and every setting of the tests. It leaves out the JDK, the
/// sources, and other files in the working folder.
pub fn content_key(build: &Build) -> Result<String> {
    let mut roots: Vec<PathBuf> = build.modules.iter().flat_map(class_path).collect();
    roots.extend(build.modules.iter().flat_map(|module| module.suite_files.clone()));
    roots.sort_unstable();
    roots.dedup();
    let hashes: HashMap<_, _> = roots.par_iter().map(|root| Ok((root, hash(root)?))).collect::<Result<_>>()?;
    let mut key = Hasher::new();
    for module in &build.modules {
        let hashed = |paths: &[PathBuf]| paths.iter().map(|path| hashes[path].to_hex().as_str().into()).collect();
        let workdir = module.workdir.to_string_lossy();
        let portable = Module {
            name: if build.modules.len() > 1 { module.name.clone() } else { String::new() },
            workdir: PathBuf::new(),
            program: hashed(&module.program),
            tests: hashed(&module.tests),
            libraries: hashed(&module.libraries),
            test_libraries: hashed(&module.test_libraries),
            suite_files: hashed(&module.suite_files),
            program_sources: Vec::new(),
            test_sources: Vec::new(),
            java_home: None,
            jvm_args: module.jvm_args.iter().map(|argument| argument.replace(&*workdir, ".")).collect(),
            ..module.clone()
        };
        key.update(format!("{portable:?}").as_bytes());
    }
    Ok(key.finalize().to_hex()[..32].into())
}

fn hash(root: &Path) -> Result<Hash> {
    if root.is_file() {
        return Ok(blake3::hash(&fs::read(root).at(root)?));
    }
    let folder = Root::open(root)?;
    let mut all = Hasher::new();
    for name in folder.names()? {
        all.update(blake3::hash(name.as_bytes()).as_bytes());
        all.update(blake3::hash(&folder.read(&name)?.unwrap_or_default()).as_bytes());
    }
    Ok(all.finalize())
}

/// A short name for anything that prints.
pub(crate) fn short(value: &impl std::fmt::Debug) -> String {
    blake3::hash(format!("{value:?}").as_bytes()).to_hex()[..16].into()
}
