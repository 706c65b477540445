//! The sources of all modules of a build. What cannot be read is unknown, and the classifier does without it.

use std::path::PathBuf;

use suitescope_profile::{Build, Module, ModuleIndex};
use suitescope_source::{JavaFile, Sources};

pub(super) struct BuildSources {
    by_module: Vec<Option<Sources>>,
}

impl BuildSources {
    /// `roots` picks those of the program, or those of the tests.
    pub fn open(build: &Build, roots: fn(&Module) -> &[PathBuf]) -> Self {
        let open = |module| Sources::open(roots(module), module.encoding.as_deref()).ok();
        Self { by_module: build.modules.iter().map(open).collect() }
    }

    pub fn java(&self, module: ModuleIndex, path: &str) -> Option<JavaFile> {
        self.own_first(module).find_map(|sources| sources.java(path).ok())
    }

    pub fn text(&self, module: ModuleIndex, path: &str) -> Option<String> {
        self.own_first(module).find_map(|sources| sources.text(path).ok())
    }

    fn own_first(&self, module: ModuleIndex) -> impl Iterator<Item = &Sources> {
        self.by_module.get(module as usize).into_iter().chain(&self.by_module).flatten()
    }
}
