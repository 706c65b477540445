//! One folder or jar of the project, asked about every class that loads.

use std::fs;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use dashmap::DashMap;
use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use suitescope_classfile::{Root, RootError, variant};

use super::paths::split;

pub struct ProjectRoot {
    root: Root,
    pub is_tests: bool,
    /// Its number in the recording. It has none until this JVM shows that it uses it.
    pub number: OnceLock<u32>,
    /// A folder's names by subfolder, listed on first use: most classes are libraries', and must cost no system call.
    listings: DashMap<String, Arc<FxHashSet<String>>, FxBuildHasher>,
    /// The releases of Java for which it has variants, newest first.
    releases: OnceLock<Vec<u32>>,
    /// Its class files by their names without folders. Only a relocated class needs them.
    by_file_name: OnceLock<FxHashMap<String, Vec<String>>>,
}

impl ProjectRoot {
    pub fn open(path: &Path, is_tests: bool) -> Result<Self, RootError> {
        Ok(Self {
            root: Root::open(path)?,
            is_tests,
            number: OnceLock::new(),
            listings: DashMap::default(),
            releases: OnceLock::new(),
            by_file_name: OnceLock::new(),
        })
    }

    pub fn path(&self) -> &Path {
        self.root.path()
    }

    /// False only if it has no class in this package.
    pub fn may_have_package(&self, package: &str) -> bool {
        self.root.is_jar() || self.has_variants() || self.has_package(package)
    }

    /// Whether it is a folder that has this package, outside its variants.
    pub fn has_package(&self, package: &str) -> bool {
        !self.root.is_jar() && (package.is_empty() || self.has_file(package))
    }

    /// The files that this class may have been loaded from: its variants, newest first, and then its own.
    pub fn entries_of(&self, name: &str) -> Vec<String> {
        let file = format!("{name}.class");
        let mut entries: Vec<_> = self.releases().iter().map(|&release| variant::path(release, &file)).collect();
        entries.push(file);
        entries.retain(|entry| self.has_file(entry));
        entries
    }

    /// The files of the classes that have this simple name, in any package.
    pub fn entries_named(&self, simple_name: &str) -> &[String] {
        let by_file_name = self.by_file_name.get_or_init(|| {
            let mut by_file_name = FxHashMap::<String, Vec<String>>::default();
            for entry in self.root.class_files().unwrap_or_default() {
                by_file_name.entry(split(&entry).1.into()).or_default().push(entry);
            }
            by_file_name
        });
        by_file_name.get(&format!("{simple_name}.class")).map_or(&[], Vec::as_slice)
    }

    /// Whether it has classes for later releases of Java, under `META-INF/versions`.
    pub fn has_variants(&self) -> bool {
        !self.releases().is_empty()
    }

    pub fn length_of(&self, entry: &str) -> Option<u64> {
        self.root.length_of(entry)
    }

    pub fn read(&self, entry: &str) -> Option<Vec<u8>> {
        self.root.read(entry).ok().flatten()
    }

    fn releases(&self) -> &[u32] {
        self.releases.get_or_init(|| {
            let mut releases: Vec<u32> = if self.root.is_jar() {
                self.root.names().unwrap_or_default().iter().filter_map(|file| variant::release_of(file)).collect()
            } else {
                self.listing(variant::FOLDER).iter().filter_map(|folder| folder.parse().ok()).collect()
            };
            releases.sort_unstable_by(|a, b| b.cmp(a));
            releases.dedup();
            releases
        })
    }

    fn has_file(&self, entry: &str) -> bool {
        if self.root.is_jar() {
            return self.length_of(entry).is_some();
        }
        let (folder, name) = split(entry);
        self.listing(folder).contains(name)
    }

    fn listing(&self, folder: &str) -> Arc<FxHashSet<String>> {
        if let Some(known) = self.listings.get(folder) {
            return known.clone();
        }
        if !folder.is_empty() && !self.has_file(folder) {
            return Arc::default();
        }
        let files = fs::read_dir(self.path().join(folder)).into_iter().flatten().flatten();
        let names = files.filter_map(|file| file.file_name().into_string().ok()).collect();
        self.listings.entry(folder.to_owned()).or_insert(Arc::new(names)).clone()
    }
}
