//! JaCoCo's XML report, by its DTD 1.1.

use std::collections::BTreeMap;
use std::io::{self, Write};

use suitescope_profile::{Counter, FileCoverage, Method, Profile};

use super::xml::{Attributes, Xml};
use super::{Measured, by_package, decisions, folder_and_name, measured};

const DOCTYPE: &str = r#"report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd""#;
const COUNTERS: [&str; 6] = ["INSTRUCTION", "BRANCH", "LINE", "COMPLEXITY", "METHOD", "CLASS"];

/// In the order of [`COUNTERS`].
type Counters = [Counter; 6];

pub(super) fn write(profile: &Profile, out: &mut dyn Write) -> io::Result<()> {
    let mut modules = BTreeMap::<_, Vec<_>>::new();
    measured(profile).for_each(|file| modules.entry(file.file.module).or_default().push(file));
    let build = &profile.run.build;
    let mut xml = Xml::new(out, Some(DOCTYPE))?;
    xml.element("report", &[("name", &build.name)], |xml| {
        if modules.len() < 2 {
            return packages(xml, profile, modules.into_values().flatten());
        }
        summed(xml, modules, |xml, (module, files)| {
            let name = build.modules.get(module as usize).map_or("", |module| &module.name);
            xml.element("group", &[("name", &name)], |xml| packages(xml, profile, files))
        })
    })?;
    xml.finish()
}

fn packages<'p>(
    xml: &mut Xml,
    profile: &Profile,
    files: impl IntoIterator<Item = Measured<'p>>,
) -> io::Result<Counters> {
    summed(xml, by_package(files), |xml, (name, files)| {
        xml.element("package", &[("name", &name)], |xml| {
            for file in &files {
                classes(file).try_for_each(|methods| class(xml, profile, file, methods))?;
            }
            summed(xml, &files, source_file)
        })
    })
}

fn class(xml: &mut Xml, profile: &Profile, file: &Measured, methods: &[&Method]) -> io::Result<()> {
    let name = profile.classes[methods[0].class as usize].name.replace('.', "/");
    xml.element("class", &[("name", &name), ("sourcefilename", &folder_and_name(file.file).1)], |xml| {
        for &method in methods {
            let line = method.first_line().unwrap_or_default();
            let attributes: Attributes = &[("name", &method.name), ("desc", &method.descriptor), ("line", &line)];
            let known = if line > 0 { attributes } else { &attributes[..2] };
            xml.element("method", known, |xml| write_counters(xml, &count(&[method])[..5]))?;
        }
        write_counters(xml, &count(methods))
    })
}

fn source_file(xml: &mut Xml, file: &Measured) -> io::Result<Counters> {
    xml.element("sourcefile", &[("name", &folder_and_name(file.file).1)], |xml| {
        for (number, line) in FileCoverage::of(file.methods.iter().copied()).lines {
            let (code, branches) = (line.instructions, line.branches);
            let (mi, mb) = (code.missed(), branches.missed());
            xml.empty(
                "line",
                &[("nr", &number), ("mi", &mi), ("ci", &code.covered), ("mb", &mb), ("cb", &branches.covered)],
            )?;
        }
        let counters = count(&file.methods);
        write_counters(xml, &counters).map(|()| counters)
    })
}

fn classes<'a, 'p>(file: &'a Measured<'p>) -> impl Iterator<Item = &'a [&'p Method]> {
    file.methods.chunk_by(|one, other| one.class == other.class)
}

/// Writes each part, and then the sum of their counters.
fn summed<T>(
    xml: &mut Xml,
    parts: impl IntoIterator<Item = T>,
    write_part: impl Fn(&mut Xml, T) -> io::Result<Counters>,
) -> io::Result<Counters> {
    let mut sums = Counters::default();
    for part in parts {
        sums.iter_mut().zip(write_part(xml, part)?).for_each(|(sum, counter)| *sum += counter);
    }
    write_counters(xml, &sums).map(|()| sums)
}

/// `methods` are from one file, by class.
fn count(methods: &[&Method]) -> Counters {
    let coverage = FileCoverage::of(methods.iter().copied());
    // A method has one path, and a decision adds one for each way beyond its first.
    let mut complexity = coverage.totals.methods;
    for (_, ways) in methods.iter().flat_map(|method| decisions(method)) {
        let taken = ways.iter().filter(|&&taken| taken).count() as u64;
        complexity += Counter { covered: taken.saturating_sub(1), total: (ways.len() as u64).saturating_sub(1) };
    }
    let mut classes = Counter::default();
    for class in methods.chunk_by(|one, other| one.class == other.class) {
        classes += Counter::one(class.iter().any(|method| method.covered.is_some()));
    }
    let totals = coverage.totals;
    [coverage.instructions, totals.branches, totals.lines, complexity, totals.methods, classes]
}

fn write_counters(xml: &mut Xml, counters: &[Counter]) -> io::Result<()> {
    let mut present = COUNTERS.iter().zip(counters).filter(|(_, counter)| counter.total > 0);
    present.try_for_each(|(kind, counter)| {
        xml.empty("counter", &[("type", kind), ("missed", &counter.missed()), ("covered", &counter.covered)])
    })
}
