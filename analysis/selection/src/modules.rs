//! Relates the modules of a recorded build to those of a new one, which may lie at another path.

use std::path::PathBuf;

use suitescope_profile::{Build, ModuleIndex};

#[derive(Clone)]
pub(crate) struct Namesakes(Vec<Option<ModuleIndex>>);

impl Namesakes {
    /// A lone module needs no name. Neither does the root, which is named after the folder of its checkout.
    pub fn of(old: &Build, new: &Build) -> Self {
        let is_lone = old.modules.len() == 1 && new.modules.len() == 1;
        let by_name = |name: &str| new.modules.iter().position(|module| is_lone || module.name == name);
        let mut found: Vec<_> = old.modules.iter().map(|module| by_name(&module.name)).collect();
        let root_of = |build: &Build| build.modules.iter().position(|module| module.workdir == build.root());
        if let (Some(old_root), Some(new_root)) = (root_of(old), root_of(new))
            && found[old_root].is_none()
            && !found.contains(&Some(new_root))
        {
            found[old_root] = Some(new_root);
        }
        Self(found.into_iter().map(|position| Some(position? as ModuleIndex)).collect())
    }

    /// The new build's module for a recorded one.
    pub fn get(&self, old: ModuleIndex) -> Option<ModuleIndex> {
        *self.0.get(old as usize)?
    }

    pub fn to_vec(&self) -> Vec<Option<ModuleIndex>> {
        self.0.clone()
    }

    /// Where the recorded build's root is now. The new build's own would lie deeper if it lacks some modules.
    pub fn root(&self, old: &Build, new: &Build) -> PathBuf {
        let old_root = old.root();
        let seen_from = |(module, namesake): (&suitescope_profile::Module, &Option<ModuleIndex>)| {
            let depth = module.workdir.strip_prefix(&old_root).ok()?.components().count();
            Some(new.modules[(*namesake)? as usize].workdir.ancestors().nth(depth)?.to_owned())
        };
        old.modules.iter().zip(&self.0).find_map(seen_from).unwrap_or_else(|| new.root())
    }
}

/// Whether the tests of `user` have classes of `used` on their class path.
pub(crate) fn depends_on(build: &Build, user: ModuleIndex, used: ModuleIndex) -> bool {
    let (needs, offers) = (&build.modules[user as usize], &build.modules[used as usize]);
    let mut libraries = needs.libraries.iter().chain(&needs.test_libraries);
    user == used || libraries.any(|entry| offers.program.contains(entry) || offers.tests.contains(entry))
}

#[cfg(test)]
mod tests {
    use suitescope_profile::Module;

    use super::*;

    fn build(folders: &str) -> Build {
        let name = |folder: &str| folder.rsplit('/').next().unwrap().into();
        let module = |folder| Module { name: name(folder), workdir: PathBuf::from(folder), ..Module::default() };
        Build { modules: folders.split(' ').map(module).collect(), ..Build::default() }
    }

    #[track_caller]
    fn check(old: &str, new: &str, namesakes: &[Option<u32>], root: &str) {
        let (old, new) = (build(old), build(new));
        let found = Namesakes::of(&old, &new);
        assert_eq!((&found.0[..], found.root(&old, &new)), (namesakes, root.into()));
    }

    #[test]
    fn a_checkout_may_have_another_name() {
        check("/ci/main", "/home/pr", &[Some(0)], "/home/pr");
        check("/ci/main /ci/main/core", "/home/pr /home/pr/core", &[Some(0), Some(1)], "/home/pr");
    }

    #[test]
    fn a_build_that_is_half_compiled_has_the_same_root() {
        check("/a/app /a/core", "/b/core", &[None, Some(0)], "/b");
    }
}
