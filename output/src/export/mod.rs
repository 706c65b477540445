//! Writes a profile in the formats that other tools read.

mod cobertura;
mod jacoco;
mod junit;
mod lcov;
pub mod selection;
mod table;
mod testwise;
mod xml;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::Path;

use suitescope_profile::{Method, Profile, SourceFile};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    JacocoXml,
    Cobertura,
    Lcov,
    Testwise,
    JunitXml,
    Csv,
}

/// Paths of sources under `base` are written relative to it.
pub fn write(format: Format, profile: &Profile, base: &Path, out: &mut dyn Write) -> io::Result<()> {
    match format {
        Format::JacocoXml => jacoco::write(profile, out),
        Format::Cobertura => cobertura::write(profile, out),
        Format::Lcov => lcov::write(profile, base, out),
        Format::Testwise => testwise::write(profile, out),
        Format::JunitXml => junit::write(profile, out),
        Format::Csv => table::write(profile, out),
    }
}

/// A source file that has code to cover.
struct Measured<'p> {
    file: &'p SourceFile,
    /// By class, and then by line.
    methods: Vec<&'p Method>,
}

fn measured(profile: &Profile) -> impl Iterator<Item = Measured<'_>> {
    let files = profile.files.iter().map(|file| {
        let mut methods: Vec<_> = file.methods.iter().map(|&index| profile.method(index)).collect();
        methods.retain(|method| !method.lines.is_empty());
        methods.sort_by_key(|method| (method.class, method.first_line()));
        Measured { file, methods }
    });
    files.filter(|file| !file.methods.is_empty())
}

/// By the folder of the package: `com/acme`.
fn by_package<'p>(files: impl IntoIterator<Item = Measured<'p>>) -> BTreeMap<&'p str, Vec<Measured<'p>>> {
    let mut packages = BTreeMap::<_, Vec<_>>::new();
    for measured in files {
        packages.entry(folder_and_name(measured.file).0).or_default().push(measured);
    }
    packages
}

fn folder_and_name(file: &SourceFile) -> (&str, &str) {
    file.path.rsplit_once('/').unwrap_or(("", &file.path))
}

/// The source folder that held it; `None` for a jar, or where it was not found.
fn source_folder(file: &SourceFile) -> Option<&Path> {
    file.found.as_ref().map(|(root, _)| root.as_path()).filter(|root| !root.is_file())
}

/// `Cart$Line.total` for a method of `com.acme.Cart$Line`.
fn qualified_name(profile: &Profile, method: &Method) -> String {
    let class = &profile.classes[method.class as usize].name;
    format!("{}.{}", class.rsplit('.').next().unwrap_or(class), method.name)
}

/// Each decision in a method: its line, and whether each of its ways was taken.
fn decisions(method: &Method) -> impl Iterator<Item = (u32, Vec<bool>)> {
    let taken = method.covered.as_ref().map_or(&[][..], |trace| &trace.branches);
    let all = method.lines.iter().flat_map(|line| line.decisions.iter().map(|&ways| (line.number, ways)));
    all.scan(0, move |first, (line, ways)| {
        let branches = *first..*first + ways;
        *first += ways;
        Some((line, branches.map(|branch| taken.binary_search(&branch).is_ok()).collect()))
    })
}
