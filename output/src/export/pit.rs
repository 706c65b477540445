//! PIT's `mutations.xml`.

use std::fmt::Display;
use std::io::{self, Write};

use suitescope_mutants::{Judged, Mutation, Status};

use super::xml::{Attributes, Xml};

const MUTATORS: &str = "org.pitest.mutationtest.engine.gregor.mutators";

/// What says which tests kill a mutant. PIT's own aggregator refuses the lists, so they are a format of their own.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tests {
    OneKiller,
    Lists,
}

pub(super) fn write(mutation: &Mutation, tests: Tests, out: &mut dyn Write) -> io::Result<()> {
    let mut xml = Xml::new(out, None)?;
    xml.list("mutations", &mutation.mutants, |xml, judged| write_mutation(xml, mutation, judged, tests))?;
    xml.finish()
}

fn write_mutation(xml: &mut Xml, mutation: &Mutation, judged: &Judged, tests: Tests) -> io::Result<()> {
    let Judged { mutant, status, killed_by, reached_by } = judged;
    let word = match status {
        Status::Killed => "KILLED",
        Status::TimedOut => "TIMED_OUT",
        Status::Survived => "SURVIVED",
        Status::NotCovered => "NO_COVERAGE",
    };
    // Of a search that stopped at a kill, only the killers are known to have run.
    let tried = if status.is_detected() && !mutation.is_matrix { killed_by } else { reached_by };
    let attributes: Attributes =
        &[("detected", &status.is_detected()), ("status", &word), ("numberOfTestsRun", &tried.len())];
    xml.element("mutation", attributes, |xml| {
        leaf(xml, "sourceFile", mutant.file.rsplit('/').next().unwrap_or_default())?;
        leaf(xml, "mutatedClass", mutant.class())?;
        leaf(xml, "mutatedMethod", mutant.method_name())?;
        leaf(xml, "methodDescription", &mutant.descriptor)?;
        leaf(xml, "lineNumber", mutant.line)?;
        leaf(xml, "mutator", format_args!("{MUTATORS}.{}", mutant.operator.pit_class()))?;
        xml.element("indexes", &[], |xml| leaf(xml, "index", mutant.instruction))?;
        // Readers demand a block. Only PIT's own coverage file gives the number a meaning.
        xml.element("blocks", &[], |xml| leaf(xml, "block", 0))?;
        write_tests(xml, mutation, judged, tests)?;
        leaf(xml, "description", &mutant.change)
    })
}

fn write_tests(
    xml: &mut Xml,
    mutation: &Mutation,
    Judged { killed_by, reached_by, .. }: &Judged,
    tests: Tests,
) -> io::Result<()> {
    if tests == Tests::OneKiller {
        return leaf(xml, "killingTest", names(mutation, killed_by.iter().take(1)));
    }
    leaf(xml, "killingTests", names(mutation, killed_by.iter()))?;
    leaf(xml, "succeedingTests", names(mutation, reached_by.iter().filter(|&&test| !killed_by.has(test))))?;
    leaf(xml, "coveringTests", names(mutation, reached_by.iter()))
}

/// `com.acme.CartTest.totals|com.acme.CartTest.adds`.
fn names<'a>(mutation: &Mutation, numbers: impl Iterator<Item = &'a u32>) -> String {
    let name = |&number| mutation.test(number).replacen('#', ".", 1).replace('|', "\\u007c");
    numbers.map(name).collect::<Vec<_>>().join("|")
}

fn leaf(xml: &mut Xml, name: &str, value: impl Display) -> io::Result<()> {
    match value.to_string() {
        text if text.is_empty() => xml.empty(name, &[]),
        text => xml.element(name, &[], |xml| xml.text(&text)),
    }
}
