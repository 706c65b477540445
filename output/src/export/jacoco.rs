//! JaCoCo's XML report, by its DTD 1.1.
//!
//! An element ends in its counters, which sum those of its parts. So each function hands its counters back.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::ops::AddAssign;

use suitescope_profile::{Counter, FileCoverage, Method, ModuleIndex, Profile};

use super::measured::{MeasuredFile, by_package, complexity, file_name, measured_files};
use super::xml::{Attributes, Xml};

const DOCTYPE: &str = r#"report PUBLIC "-//JACOCO//DTD Report 1.1//EN" "report.dtd""#;

#[derive(Clone, Copy, Default)]
struct Counters {
    instructions: Counter,
    branches: Counter,
    lines: Counter,
    complexity: Counter,
    methods: Counter,
    classes: Counter,
}

pub(super) fn write(profile: &Profile, out: &mut dyn Write) -> io::Result<()> {
    let mut xml = Xml::new(out, Some(DOCTYPE))?;
    xml.element("report", &[("name", &profile.run.build.name)], |xml| write_modules(xml, profile))?;
    xml.finish()
}

/// A single module gets no `group`.
fn write_modules(xml: &mut Xml, profile: &Profile) -> io::Result<Counters> {
    let mut modules = BTreeMap::<ModuleIndex, Vec<MeasuredFile>>::new();
    for file in measured_files(profile) {
        modules.entry(file.source.module).or_default().push(file);
    }
    if modules.len() < 2 {
        return write_packages(xml, profile, modules.into_values().flatten().collect());
    }
    let mut sum = Counters::default();
    for (module, files) in modules {
        let name = profile.run.build.modules.get(module as usize).map_or("", |module| &module.name);
        sum += xml.element("group", &[("name", &name)], |xml| write_packages(xml, profile, files))?;
    }
    sum.write(xml)
}

fn write_packages(xml: &mut Xml, profile: &Profile, files: Vec<MeasuredFile>) -> io::Result<Counters> {
    let mut sum = Counters::default();
    for (name, files) in by_package(files) {
        sum += xml.element("package", &[("name", &name)], |xml| write_package(xml, profile, &files))?;
    }
    sum.write(xml)
}

/// It sums its files and not its classes, as two classes can share a line.
fn write_package(xml: &mut Xml, profile: &Profile, files: &[MeasuredFile]) -> io::Result<Counters> {
    for file in files {
        for methods in by_class(&file.methods) {
            write_class(xml, profile, file, methods)?;
        }
    }
    let mut sum = Counters::default();
    for file in files {
        sum += write_source_file(xml, file)?;
    }
    sum.write(xml)
}

fn write_class(xml: &mut Xml, profile: &Profile, file: &MeasuredFile, methods: &[&Method]) -> io::Result<Counters> {
    let name = profile.classes[methods[0].class as usize].name.replace('.', "/");
    xml.element("class", &[("name", &name), ("sourcefilename", &file_name(file.source))], |xml| {
        for method in methods {
            write_method(xml, method)?;
        }
        Counters::of(methods).write(xml)
    })
}

fn write_method(xml: &mut Xml, method: &Method) -> io::Result<Counters> {
    let first_line = method.first_line();
    let attributes: Attributes = match &first_line {
        Some(line) => &[("name", &method.name), ("desc", &method.descriptor), ("line", line)],
        None => &[("name", &method.name), ("desc", &method.descriptor)],
    };
    xml.element("method", attributes, |xml| {
        Counters { classes: Counter::default(), ..Counters::of(&[method]) }.write(xml)
    })
}

fn write_source_file(xml: &mut Xml, file: &MeasuredFile) -> io::Result<Counters> {
    xml.element("sourcefile", &[("name", &file_name(file.source))], |xml| {
        for (number, line) in file.coverage().lines {
            let attributes: Attributes = &[
                ("nr", &number),
                ("mi", &line.instructions.missed()),
                ("ci", &line.instructions.covered),
                ("mb", &line.branches.missed()),
                ("cb", &line.branches.covered),
            ];
            xml.empty("line", attributes)?;
        }
        Counters::of(&file.methods).write(xml)
    })
}

fn by_class<'a, 'p>(methods: &'a [&'p Method]) -> impl Iterator<Item = &'a [&'p Method]> {
    methods.chunk_by(|one, other| one.class == other.class)
}

impl Counters {
    /// `methods` are from one file, by class.
    fn of(methods: &[&Method]) -> Self {
        let FileCoverage { totals, instructions, .. } = FileCoverage::of(methods.iter().copied());
        let mut counters = Self {
            instructions,
            branches: totals.branches,
            lines: totals.lines,
            methods: totals.methods,
            ..Self::default()
        };
        for method in methods {
            counters.complexity += complexity(method);
        }
        for class in by_class(methods) {
            counters.classes += Counter::one(class.iter().any(|method| method.covered.is_some()));
        }
        counters
    }

    /// Leaves out a counter that has nothing to count, as JaCoCo does.
    fn write(self, xml: &mut Xml) -> io::Result<Self> {
        for (kind, counter) in [
            ("INSTRUCTION", self.instructions),
            ("BRANCH", self.branches),
            ("LINE", self.lines),
            ("COMPLEXITY", self.complexity),
            ("METHOD", self.methods),
            ("CLASS", self.classes),
        ] {
            if counter.total > 0 {
                xml.empty("counter", &[("type", &kind), ("missed", &counter.missed()), ("covered", &counter.covered)])?;
            }
        }
        Ok(self)
    }
}

impl AddAssign for Counters {
    fn add_assign(&mut self, other: Self) {
        self.instructions += other.instructions;
        self.branches += other.branches;
        self.lines += other.lines;
        self.complexity += other.complexity;
        self.methods += other.methods;
        self.classes += other.classes;
    }
}
