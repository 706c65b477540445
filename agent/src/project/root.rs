//! One folder or jar of the project, asked about every class that loads.

use std::fs;
use std::path::Path;

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashSet};
use suitescope_classfile::{Root, RootError};

pub struct ProjectRoot {
    root: Root,
    pub is_tests: bool,
    /// A folder's class names by package, listed on first use: most classes are libraries', and must cost no system call.
    packages: DashMap<String, FxHashSet<String>, FxBuildHasher>,
}

impl ProjectRoot {
    pub fn open(path: &Path, is_tests: bool) -> Result<Self, RootError> {
        Ok(Self { root: Root::open(path)?, is_tests, packages: DashMap::default() })
    }

    pub fn path(&self) -> &Path {
        self.root.path()
    }

    pub fn has_class(&self, name: &str) -> bool {
        if self.root.is_jar() {
            return self.root.length_of(&format!("{name}.class")).is_some();
        }
        let (package, simple) = name.rsplit_once('/').unwrap_or(("", name));
        if let Some(classes) = self.packages.get(package) {
            return classes.contains(simple);
        }
        let files = fs::read_dir(self.path().join(package)).into_iter().flatten().flatten();
        let classes = files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".class")?.to_owned()));
        self.packages.entry(package.to_owned()).or_insert(classes.collect()).contains(simple)
    }

    /// The name of the class's file, and whether it has this length. In a multi-release jar, the variant that has.
    pub fn entry_of(&self, name: &str, length: usize) -> Option<(String, bool)> {
        let fits = |entry: &String| self.root.length_of(entry).map(|found| found == length as u64);
        let base = format!("{name}.class");
        let base_fits = fits(&base);
        if base_fits != Some(true) && self.root.is_jar() {
            let mut variants = (9..64).map(|release| format!("META-INF/versions/{release}/{base}"));
            if let Some(variant) = variants.find(|variant| fits(variant) == Some(true)) {
                return Some((variant, true));
            }
        }
        Some((base, base_fits?))
    }

    pub fn read(&self, entry: &str) -> Option<Vec<u8>> {
        self.root.read(entry).ok().flatten()
    }
}
