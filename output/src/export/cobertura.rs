//! Cobertura's XML report, by its DTD 04. A source file is one `class`, so that no reader counts a line twice.

use std::collections::BTreeSet;
use std::io::{self, Write};

use suitescope_profile::{Counter, FileCoverage, LineCoverage, Method, Profile, Totals};

use super::measured::{MeasuredFile, by_package, complexity, in_folder, measured_files, qualified_name};
use super::xml::{Attributes, Xml};

pub(super) fn write(profile: &Profile, out: &mut dyn Write) -> io::Result<()> {
    let files = measured_files(profile);
    let folders: BTreeSet<_> = files.iter().filter_map(|file| in_folder(file.source)).map(|place| place.root).collect();
    let Totals { lines, branches, .. } = totals(&files);
    // No DOCTYPE: it would name a web address, which some readers try to fetch.
    let mut xml = Xml::new(out, None)?;
    let attributes: Attributes = &[
        ("line-rate", &rate(lines)),
        ("branch-rate", &rate(branches)),
        ("lines-covered", &lines.covered),
        ("lines-valid", &lines.total),
        ("branches-covered", &branches.covered),
        ("branches-valid", &branches.total),
        ("complexity", &mean_complexity(&methods_of(&files))),
        ("version", &concat!("suitescope ", env!("CARGO_PKG_VERSION"))),
        ("timestamp", &profile.run.started_ms),
    ];
    xml.element("coverage", attributes, |xml| {
        xml.list("sources", folders, |xml, folder| {
            xml.element("source", &[], |xml| xml.text(&folder.to_string_lossy()))
        })?;
        xml.list("packages", by_package(files), |xml, (folder, files)| write_package(xml, profile, folder, &files))
    })?;
    xml.finish()
}

fn write_package(xml: &mut Xml, profile: &Profile, folder: &str, files: &[MeasuredFile]) -> io::Result<()> {
    let Totals { lines, branches, .. } = totals(files);
    let attributes: Attributes = &[
        ("name", &folder.replace('/', ".")),
        ("line-rate", &rate(lines)),
        ("branch-rate", &rate(branches)),
        ("complexity", &mean_complexity(&methods_of(files))),
    ];
    xml.element("package", attributes, |xml| xml.list("classes", files, |xml, file| write_class(xml, profile, file)))
}

fn write_class(xml: &mut Xml, profile: &Profile, file: &MeasuredFile) -> io::Result<()> {
    let path = &file.source.path;
    let name = path.rsplit_once('.').map_or(path.as_str(), |(stem, _)| stem).replace('/', ".");
    let coverage = file.coverage();
    let attributes: Attributes = &[
        ("name", &name),
        ("filename", &in_folder(file.source).map_or(path.as_str(), |place| place.name)),
        ("line-rate", &rate(coverage.totals.lines)),
        ("branch-rate", &rate(coverage.totals.branches)),
        ("complexity", &mean_complexity(&file.methods)),
    ];
    xml.element("class", attributes, |xml| {
        xml.list("methods", &file.methods, |xml, method| write_method(xml, profile, &name, method))?;
        xml.list("lines", coverage.lines, write_line)
    })
}

/// A method of another class than the file's own goes by that class's name too.
fn write_method(xml: &mut Xml, profile: &Profile, class_of_file: &str, method: &Method) -> io::Result<()> {
    let is_of_file = profile.classes[method.class as usize].name == class_of_file;
    let name = if is_of_file { method.name.clone() } else { qualified_name(profile, method) };
    let coverage = FileCoverage::of([method]);
    let attributes: Attributes = &[
        ("name", &name),
        ("signature", &method.descriptor),
        ("line-rate", &rate(coverage.totals.lines)),
        ("branch-rate", &rate(coverage.totals.branches)),
        ("complexity", &mean_complexity(&[method])),
    ];
    xml.element("method", attributes, |xml| xml.list("lines", coverage.lines, write_line))
}

fn write_line(xml: &mut Xml, (number, line): (u32, LineCoverage)) -> io::Result<()> {
    let hits = u8::from(line.instructions.covered > 0);
    let Counter { covered, total } = line.branches;
    if total == 0 {
        return xml.empty("line", &[("number", &number), ("hits", &hits), ("branch", &false)]);
    }
    let conditions = format!("{}% ({covered}/{total})", covered * 100 / total);
    xml.empty("line", &[("number", &number), ("hits", &hits), ("branch", &true), ("condition-coverage", &conditions)])
}

fn totals(files: &[MeasuredFile]) -> Totals {
    let mut totals = Totals::default();
    for file in files {
        totals += file.coverage().totals;
    }
    totals
}

fn methods_of<'p>(files: &[MeasuredFile<'p>]) -> Vec<&'p Method> {
    files.iter().flat_map(|file| &file.methods).copied().collect()
}

fn mean_complexity(methods: &[&Method]) -> String {
    let paths: u64 = methods.iter().map(|method| complexity(method).total).sum();
    format!("{:.2}", paths as f64 / methods.len().max(1) as f64)
}

/// Rounded down, so that 1 means everything. Where there is nothing to cover, nothing was missed.
fn rate(counter: Counter) -> f64 {
    (counter.covered * 10_000).checked_div(counter.total).map_or(1.0, |parts| parts as f64 / 10_000.0)
}
