//! The keys under which finished work is kept.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use blake3::{Hash, Hasher};
use rayon::prelude::*;
use serde::Serialize;
use suitescope_classfile::Root;
use suitescope_profile::{Build, Module};

use crate::Result;
use crate::error::At;

/// A fingerprint of what a build's tests run on, wherever its files lie.
///
/// It covers the bytes of classes, resources and libraries, and every setting of the tests. It leaves out the JDK, the
/// sources, and other files in the working folder.
pub fn of_content(build: &Build) -> Result<String> {
    let mut roots: Vec<PathBuf> = build.modules.iter().flat_map(Module::class_path).collect();
    roots.extend(build.modules.iter().flat_map(|module| module.suite_files.clone()));
    roots.sort_unstable();
    roots.dedup();
    let hashes: HashMap<_, _> = roots.par_iter().map(|root| Ok((root, hash(root)?))).collect::<Result<_>>()?;
    let mut key = Hasher::new();
    for module in &build.modules {
        let mut portable = without_paths(module, &hashes);
        // A lone module is named after its folder, which differs from copy to copy.
        if build.modules.len() == 1 {
            portable.name.clear();
        }
        key.update(of(&portable).as_bytes());
    }
    Ok(key.finalize().to_hex()[..32].into())
}

/// The module with each root's hash in place of its path.
fn without_paths(module: &Module, hashes: &HashMap<&PathBuf, Hash>) -> Module {
    let hashed = |paths: &[PathBuf]| paths.iter().map(|path| hashes[path].to_hex().as_str().into()).collect();
    let workdir = module.workdir.to_string_lossy();
    Module {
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
    }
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

/// 32 hex digits for a value, made from its JSON. Give paths as text, since JSON has no form for some.
pub fn of(value: &impl Serialize) -> String {
    let json = serde_json::to_vec(value).expect("keys are plain data");
    blake3::hash(&json).to_hex()[..32].into()
}

/// Half of [`of`], for a folder's name.
pub(crate) fn short(value: &impl Serialize) -> String {
    of(value)[..16].into()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key_of(file: &str, contents: &str, jvm_arg: &str) -> String {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join(file), contents).unwrap();
        let module = Module {
            workdir: folder.path().into(),
            program: vec![folder.path().into()],
            jvm_args: vec![jvm_arg.replace("HERE", folder.path().to_str().unwrap())],
            ..Module::default()
        };
        of_content(&Build { modules: vec![module], ..Build::default() }).unwrap()
    }

    #[test]
    fn a_build_has_the_same_key_at_any_path() {
        assert_eq!(key_of("a", "1", "-Dbase=HERE"), key_of("a", "1", "-Dbase=HERE"));
    }

    #[test]
    fn names_bytes_and_settings_each_change_the_key() {
        for other in [key_of("b", "1", "-ea"), key_of("a", "2", "-ea"), key_of("a", "1", "-da")] {
            assert_ne!(key_of("a", "1", "-ea"), other);
        }
    }

    #[test]
    fn a_folders_name_is_the_hash_of_its_json() {
        assert_eq!(short(&"/a/b"), blake3::hash(br#""/a/b""#).to_hex()[..16]);
    }
}
