//! A profile's coverage in the shapes that the coverage formats share: by package, by file and by decision.

use std::collections::BTreeMap;
use std::path::Path;

use suitescope_profile::{Counter, FileCoverage, Method, Profile, SourceFile, SourcePlace};

use crate::text::without_package;

/// A source file that has code to cover.
pub(super) struct MeasuredFile<'p> {
    pub source: &'p SourceFile,
    /// By class, and then by line; never empty.
    pub methods: Vec<&'p Method>,
}

/// A place where a method can go several ways.
pub(super) struct Decision {
    /// 0 for code without a line number.
    pub line: u32,
    /// For each way, whether it was taken.
    pub ways: Vec<bool>,
}

/// In the order of their paths.
pub(super) fn measured_files(profile: &Profile) -> Vec<MeasuredFile<'_>> {
    let mut files = Vec::new();
    for source in &profile.files {
        let mut methods: Vec<_> = source.methods.iter().map(|&index| profile.method(index)).collect();
        methods.retain(|method| !method.lines.is_empty());
        methods.sort_by_key(|method| (method.class, method.first_line()));
        if !methods.is_empty() {
            files.push(MeasuredFile { source, methods });
        }
    }
    files
}

impl MeasuredFile<'_> {
    pub fn coverage(&self) -> FileCoverage {
        FileCoverage::of(self.methods.iter().copied())
    }
}

/// By [`package_folder`].
pub(super) fn by_package(files: Vec<MeasuredFile<'_>>) -> BTreeMap<&str, Vec<MeasuredFile<'_>>> {
    let mut packages = BTreeMap::<_, Vec<_>>::new();
    for file in files {
        packages.entry(package_folder(file.source)).or_default().push(file);
    }
    packages
}

/// `com/acme` for `com/acme/Cart.java`.
pub(super) fn package_folder(file: &SourceFile) -> &str {
    file.path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// `Cart.java` for `com/acme/Cart.java`.
pub(super) fn file_name(file: &SourceFile) -> &str {
    file.path.rsplit_once('/').map_or(&file.path, |(_, name)| name)
}

/// The source folder that held it, with its name there; `None` for a jar, or where it was not found.
pub(super) fn in_folder(file: &SourceFile) -> Option<SourcePlace<'_>> {
    file.place().filter(|place| !place.root.is_file())
}

/// Relative to `base` where the file is under that, and else absolute. A file in no folder goes by its package path.
pub(super) fn path_from(base: &Path, place: Option<SourcePlace>, package_path: &str) -> String {
    let path = place.map_or_else(|| base.join(package_path), |place| place.root.join(place.name));
    path.strip_prefix(base).unwrap_or(&path).to_string_lossy().replace(std::path::MAIN_SEPARATOR, "/")
}

/// `Cart$Line.total` for a method of `com.acme.Cart$Line`.
pub(super) fn qualified_name(profile: &Profile, method: &Method) -> String {
    format!("{}.{}", without_package(&profile.classes[method.class as usize].name), method.name)
}

/// By ascending line.
pub(super) fn decisions(method: &Method) -> Vec<Decision> {
    let taken = method.covered.as_ref().map_or(&[][..], |trace| &trace.branches);
    let mut decisions = Vec::new();
    let mut first_branch = 0;
    for line in &method.lines {
        for &count in &line.decisions {
            let ways = (first_branch..first_branch + count).map(|branch| taken.binary_search(&branch).is_ok());
            decisions.push(Decision { line: line.number, ways: ways.collect() });
            first_branch += count;
        }
    }
    decisions
}

/// Cyclomatic complexity, as JaCoCo counts it: a method has one path, and a decision adds one for each further way.
pub(super) fn complexity(method: &Method) -> Counter {
    let mut paths = Counter::one(method.covered.is_some());
    for Decision { ways, .. } in decisions(method) {
        let taken = ways.iter().filter(|&&is_taken| is_taken).count() as u64;
        paths += Counter { covered: taken.saturating_sub(1), total: (ways.len() as u64).saturating_sub(1) };
    }
    paths
}
