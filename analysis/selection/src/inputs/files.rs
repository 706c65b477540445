//! Reads the files in a build's own roots.

use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;
use suitescope_classfile::{Root, RootError, class_in, variant};
use suitescope_profile::{Build, Class, ModuleIndex, Role};

pub(super) struct OwnRoot<'a> {
    pub module: ModuleIndex,
    pub role: Role,
    pub path: &'a Path,
}

/// Each module's in the order of its class path.
pub(super) fn own_roots(build: &Build) -> Vec<OwnRoot<'_>> {
    let mut roots = Vec::new();
    for (module, own) in (0..).zip(&build.modules) {
        roots.extend(own.tests.iter().map(|path| OwnRoot { module, role: Role::Test, path }));
        roots.extend(own.program.iter().map(|path| OwnRoot { module, role: Role::Program, path }));
    }
    roots
}

/// Each of a root's files that `is_wanted` picks, as `take` makes it from its name and bytes.
pub(super) fn read_files<T: Send>(
    root: &Path,
    is_wanted: impl Fn(&str) -> bool,
    take: impl Fn(&str, Vec<u8>) -> T + Sync,
) -> Result<Vec<T>, RootError> {
    let root = Root::open(root)?;
    let names: Vec<_> = root.names()?.into_iter().filter(|name| is_wanted(name)).collect();
    names.par_iter().map(|name| Ok(take(name, root.read(name)?.unwrap_or_default()))).collect()
}

/// The build's classes in the files that `is_measured` picks.
pub(crate) fn read_classes(build: &Build, is_measured: impl Fn(&str) -> bool) -> Result<Vec<Class>, RootError> {
    let (mut classes, mut seen) = (Vec::new(), HashSet::new());
    for OwnRoot { module, role, path } in own_roots(build) {
        let class =
            |file: &str, bytes| Class { name: class_in(file).unwrap_or_default(), role, module, file: 0, bytes };
        let found = read_files(path, &is_measured, class)?;
        classes.extend(found.into_iter().filter(|class| seen.insert((module, class.name.clone()))));
    }
    Ok(classes)
}

/// The build's variants for a release of Java that a run loaded just as they are now. `recorded` is sorted by name.
pub(crate) fn loaded_variants(build: &Build, recorded: &[Class]) -> Result<Vec<Class>, RootError> {
    let name_of = |file: &str| class_in(variant::base_of(file)?);
    let mut variants = Vec::new();
    for OwnRoot { module, role, path } in own_roots(build) {
        let class = |file: &str, bytes| Class { name: name_of(file).unwrap_or_default(), role, module, file: 0, bytes };
        variants.extend(read_files(path, |file| name_of(file).is_some(), class)?);
    }
    variants.retain(|variant| variant.is_among(recorded));
    Ok(variants)
}
