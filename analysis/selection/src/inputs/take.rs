//! Takes the fingerprints of a build's inputs. None of them depends on where the project lies.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use rayon::prelude::*;
use suitescope_classfile::{RootError, class_in};
use suitescope_profile::{Access, Build, Input, InputKind, Module, Profile, Read, Target, content_hash};

use super::files::{loaded_variants, own_roots, read_files};
use super::stamps::{is_stamp_option, without_stamps};

/// Finds the JDK that runs a module's tests.
pub type JdkHome<'a> = &'a (dyn Fn(&Module) -> Option<PathBuf> + Sync);

/// The hash of a project file that is not there.
pub(super) const ABSENT: [u8; 16] = [0; 16];
/// Equal to no hash that a file can have.
const UNKNOWN: [u8; 16] = [1; 16];

/// Notes in the profile what its tests depended on beyond its classes. If that cannot be read, every test is selected.
///
/// A project file that was written after the command `began` may not be what the tests read, and counts as changed.
pub fn stamp(profile: &mut Profile, began: SystemTime, jdk_home: JdkHome) {
    let Ok(variants) = loaded_variants(&profile.run.build, &profile.classes) else { return profile.run.inputs.clear() };
    let mut measured: HashSet<_> = profile.classes.iter().map(|class| class.name.as_str()).collect();
    // The profile holds such a variant in place of its base.
    for variant in &variants {
        measured.remove(variant.name.as_str());
    }
    let is_measured = |file: &str| class_in(file).is_some_and(|name| measured.contains(name.as_str()));
    let Ok(mut inputs) = of_build(&profile.run.build, is_measured, jdk_home) else { return profile.run.inputs.clear() };
    let root = profile.run.build.root();
    for mut input in of_project_files(&profile.reads, &root) {
        let written = fs::metadata(root.join(&input.name)).and_then(|file| file.modified());
        if input.kind == InputKind::File(Access::Opened) && written.is_ok_and(|written| written > began) {
            input.hash = UNKNOWN;
        }
        inputs.push(input);
    }
    profile.run.inputs = inputs;
}

/// All inputs but the project files.
pub(crate) fn of_build(
    build: &Build,
    is_measured: impl Fn(&str) -> bool,
    jdk_home: JdkHome,
) -> Result<Vec<Input>, RootError> {
    let mut inputs = resources(build, is_measured)?;
    inputs.extend(libraries(build)?);
    for (module, own) in (0..).zip(&build.modules) {
        let input = |kind, name: &str, text: &str| Input {
            module,
            kind,
            name: name.into(),
            hash: content_hash(text.as_bytes()),
        };
        let jdk = jdk_home(own).and_then(|home| jdk_version(&home)).unwrap_or_default();
        inputs.extend([
            input(InputKind::JvmSettings, "", &jvm_settings(own)),
            input(InputKind::ClassPath, "", &class_path_order(build, own)),
            input(InputKind::Filters, "", &filters(own)),
            input(InputKind::Jdk, &jdk, &jdk),
        ]);
    }
    Ok(inputs)
}

/// One for each read of a file outside the roots: just what that kind of access could have seen.
pub(crate) fn of_project_files(reads: &[Read], root: &Path) -> Vec<Input> {
    let input = |read: &Read| {
        let Target::File(name) = &read.target else { return None };
        let path = root.join(name);
        let hash = match read.access {
            _ if !path.exists() => ABSENT,
            Access::Listed if path.is_dir() => content_hash(listing(&path).as_bytes()),
            Access::Opened | Access::Outlined if path.is_file() => {
                fs::read(&path).map_or(UNKNOWN, |bytes| content_hash(&without_stamps(name, &bytes)))
            }
            _ => content_hash(&[path.is_dir().into()]),
        };
        Some(Input { module: 0, kind: InputKind::File(read.access), name: name.clone(), hash })
    };
    reads.par_iter().filter_map(input).collect()
}

fn listing(folder: &Path) -> String {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.map(|entry| entry.file_name().to_string_lossy().into_owned()).collect();
    names.sort_unstable();
    names.join("/")
}

fn resources(build: &Build, is_measured: impl Fn(&str) -> bool) -> Result<Vec<Input>, RootError> {
    let mut inputs = Vec::new();
    for root in own_roots(build) {
        let resource = |file: &str, bytes: Vec<u8>| Input {
            module: root.module,
            kind: InputKind::of_file_in_root(file),
            name: file.into(),
            hash: content_hash(&[file.as_bytes(), &[0], &without_stamps(file, &bytes)].concat()),
        };
        inputs.extend(read_files(root.path, |file| !is_measured(file), resource)?);
    }
    Ok(inputs)
}

fn libraries(build: &Build) -> Result<Vec<Input>, RootError> {
    let own: HashSet<&Path> = own_roots(build).iter().map(|root| root.path).collect();
    let mut used = Vec::new();
    for (index, module) in (0..).zip(&build.modules) {
        let entries = module.libraries.iter().chain(&module.test_libraries).map(PathBuf::as_path);
        used.extend(entries.filter(|entry| !own.contains(entry)).map(|entry| (index, entry)));
    }
    let distinct: HashSet<&Path> = used.iter().map(|&(_, entry)| entry).collect();
    let hashes: HashMap<_, _> =
        distinct.into_par_iter().map(|entry| Ok((entry, hash_library(entry)?))).collect::<Result<_, RootError>>()?;
    let input =
        |(module, entry)| Input { module, kind: InputKind::Library, name: file_name(entry), hash: hashes[entry] };
    Ok(used.into_iter().map(input).collect())
}

fn hash_library(entry: &Path) -> Result<[u8; 16], RootError> {
    if entry.is_file() {
        let bytes = fs::read(entry).map_err(|source| RootError { path: entry.into(), source })?;
        return Ok(content_hash(&bytes));
    }
    let hash =
        |name: &str, bytes: Vec<u8>| [content_hash(name.as_bytes()), content_hash(&without_stamps(name, &bytes))];
    Ok(content_hash(read_files(entry, |_| true, hash)?.as_flattened().as_flattened()))
}

/// Spelled as profiles of format 1 had it, so that those still select.
fn jvm_settings(module: &Module) -> String {
    // Agents come and go with the way in which the tests are started.
    let is_agent = |option: &&String| option.starts_with("-javaagent:") || option.starts_with("-agent");
    let workdir = module.workdir.to_string_lossy();
    let quoted = |text: &String| serde_json::Value::from(text.replace(&*workdir, ".")).to_string();
    let options: Vec<_> =
        module.jvm_args.iter().filter(|option| !is_agent(option) && !is_stamp_option(option)).map(quoted).collect();
    let variable = |(name, value): &(String, String)| format!("({}, {})", quoted(name), quoted(value));
    let variables: Vec<_> = module.environment.iter().map(variable).collect();
    format!("[{}][{}]", options.join(", "), variables.join(", "))
}

/// Another module's root goes by that module's name, but for the top module's, which is named after its checkout.
fn class_path_order(build: &Build, module: &Module) -> String {
    let name = |entry: &PathBuf| {
        let owner = build.modules.iter().find(|other| other.program.contains(entry) || other.tests.contains(entry));
        let owner = owner.filter(|owner| !module.workdir.starts_with(&owner.workdir)).map_or("", |owner| &owner.name);
        format!("{owner}/{}\n", file_name(entry))
    };
    module.libraries.iter().chain(&module.test_libraries).map(name).collect()
}

fn filters(module: &Module) -> String {
    let suites: Vec<_> =
        module.suite_files.iter().map(|file| content_hash(&fs::read(file).unwrap_or_default())).collect();
    let lists = [&module.tag_include, &module.tag_exclude, &module.engine_include, &module.engine_exclude];
    serde_json::json!([lists, suites, module.forks_per_class]).to_string()
}

/// JDK 8 gives its JRE as its home, one folder down.
fn jdk_version(home: &Path) -> Option<String> {
    let release = home.ancestors().take(2).find_map(|folder| fs::read_to_string(folder.join("release")).ok())?;
    release.lines().find_map(|line| Some(line.strip_prefix("JAVA_VERSION=")?.trim_matches('"').into()))
}

fn file_name(path: &Path) -> String {
    path.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
