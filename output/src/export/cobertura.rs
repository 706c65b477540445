//! Cobertura's XML report, by its DTD 04. A source file is one `class`, so that no reader counts a line twice.

use std::collections::BTreeSet;
use std::io::{self, Write};

use suitescope_profile::{Counter, FileCoverage, Method, Profile, Totals};

use super::xml::{Attributes, Xml};
use super::{Measured, by_package, decisions, measured, qualified_name, source_folder};

pub(super) fn write(profile: &Profile, out: &mut dyn Write) -> io::Result<()> {
    let all: Vec<_> = measured(profile).collect();
    let folders: BTreeSet<_> = all.iter().filter_map(|file| source_folder(file.file)).collect();
    let Totals { lines, branches, .. } = totals(&all);
    // No DOCTYPE: it would name a web address, which some readers try to fetch.
    let mut xml = Xml::new(out, None)?;
    let attributes: Attributes = &[
        ("line-rate", &rate(lines)),
        ("branch-rate", &rate(branches)),
        ("lines-covered", &lines.covered),
        ("lines-valid", &lines.total),
        ("branches-covered", &branches.covered),
        ("branches-valid", &branches.total),
        ("complexity", &complexity(all.iter().flat_map(|file| &file.methods))),
        ("version", &concat!("suitescope ", env!("CARGO_PKG_VERSION"))),
        ("timestamp", &profile.run.started_ms),
    ];
    xml.element("coverage", attributes, |xml| {
        xml.element("sources", &[], |xml| {
            folders.iter().try_for_each(|folder| xml.element("source", &[], |xml| xml.text(&folder.to_string_lossy())))
        })?;
        xml.element("packages", &[], |xml| {
            by_package(all).iter().try_for_each(|(folder, files)| package(xml, profile, folder, files))
        })
    })?;
    xml.finish()
}

fn package(xml: &mut Xml, profile: &Profile, folder: &str, files: &[Measured]) -> io::Result<()> {
    let Totals { lines, branches, .. } = totals(files);
    let attributes: Attributes = &[
        ("name", &folder.replace('/', ".")),
        ("line-rate", &rate(lines)),
        ("branch-rate", &rate(branches)),
        ("complexity", &complexity(files.iter().flat_map(|file| &file.methods))),
    ];
    xml.element("package", attributes, |xml| {
        xml.element("classes", &[], |xml| files.iter().try_for_each(|file| class(xml, profile, file)))
    })
}

fn class(xml: &mut Xml, profile: &Profile, file: &Measured) -> io::Result<()> {
    let (path, coverage) = (&file.file.path, FileCoverage::of(file.methods.iter().copied()));
    let name = path.rsplit_once('.').map_or(path.as_str(), |(stem, _)| stem).replace('/', ".");
    let attributes: Attributes = &[
        ("name", &name),
        ("filename", path),
        ("line-rate", &rate(coverage.totals.lines)),
        ("branch-rate", &rate(coverage.totals.branches)),
        ("complexity", &complexity(&file.methods)),
    ];
    xml.element("class", attributes, |xml| {
        xml.element("methods", &[], |xml| {
            file.methods.iter().try_for_each(|&method| {
                let is_nested = profile.classes[method.class as usize].name != name;
                let own = FileCoverage::of([method]);
                let attributes: Attributes = &[
                    ("name", &if is_nested { qualified_name(profile, method) } else { method.name.clone() }),
                    ("signature", &method.descriptor),
                    ("line-rate", &rate(own.totals.lines)),
                    ("branch-rate", &rate(own.totals.branches)),
                    ("complexity", &complexity([&method])),
                ];
                xml.element("method", attributes, |xml| lines(xml, &own))
            })
        })?;
        lines(xml, &coverage)
    })
}

fn lines(xml: &mut Xml, coverage: &FileCoverage) -> io::Result<()> {
    xml.element("lines", &[], |xml| {
        coverage.lines.iter().try_for_each(|(number, line)| {
            let (hits, Counter { covered, total }) = (u8::from(line.instructions.covered > 0), line.branches);
            let Some(percent) = (covered * 100).checked_div(total) else {
                return xml.empty("line", &[("number", number), ("hits", &hits), ("branch", &false)]);
            };
            let conditions = format!("{percent}% ({covered}/{total})");
            xml.empty(
                "line",
                &[("number", number), ("hits", &hits), ("branch", &true), ("condition-coverage", &conditions)],
            )
        })
    })
}

fn totals(files: &[Measured]) -> Totals {
    let mut totals = Totals::default();
    files.iter().for_each(|file| totals += FileCoverage::of(file.methods.iter().copied()).totals);
    totals
}

/// The methods' mean cyclomatic complexity.
fn complexity<'a>(methods: impl IntoIterator<Item = &'a &'a Method>) -> String {
    let paths = |method| 1 + decisions(method).map(|(_, ways)| ways.len().saturating_sub(1)).sum::<usize>();
    let each: Vec<_> = methods.into_iter().copied().map(paths).collect();
    format!("{:.2}", each.iter().sum::<usize>() as f64 / each.len().max(1) as f64)
}

/// Rounded down, so that 1 means everything.
fn rate(counter: Counter) -> f64 {
    (counter.covered * 10_000).checked_div(counter.total).map_or(1.0, |parts| parts as f64 / 10_000.0)
}
