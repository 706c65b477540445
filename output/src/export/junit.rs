//! JUnit's XML report as Surefire writes it, with one `testsuite` for each class.

use std::collections::BTreeMap;
use std::io::{self, Write};

use suitescope_profile::{Outcome, Profile, Test};

use super::xml::{Attributes, Xml};

pub(super) fn write(profile: &Profile, out: &mut dyn Write) -> io::Result<()> {
    let mut classes = BTreeMap::<&str, Vec<&Test>>::new();
    for test in &profile.tests {
        classes.entry(test.id.owner()).or_default().push(test);
    }
    let all: Vec<_> = profile.tests.iter().collect();
    let mut xml = Xml::new(out, None)?;
    write_counted(&mut xml, "testsuites", &profile.run.build.name, &all, |xml| {
        for (class, tests) in &classes {
            write_suite(xml, class, tests)?;
        }
        Ok(())
    })?;
    xml.finish()
}

fn write_suite(xml: &mut Xml, class: &str, tests: &[&Test]) -> io::Result<()> {
    write_counted(xml, "testsuite", class, tests, |xml| {
        for test in tests {
            write_case(xml, test)?;
        }
        Ok(())
    })
}

/// An element whose attributes sum up these tests.
fn write_counted(
    xml: &mut Xml,
    element: &str,
    name: &str,
    tests: &[&Test],
    content: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let count_with = |child| tests.iter().filter(|test| child_for(test.outcome) == Some(child)).count();
    let attributes: Attributes = &[
        ("name", &name),
        ("time", &seconds(tests.iter().map(|test| test.duration_ns).sum())),
        ("tests", &tests.len()),
        ("failures", &count_with("failure")),
        ("errors", &count_with("error")),
        ("skipped", &count_with("skipped")),
    ];
    xml.element(element, attributes, content)
}

fn write_case(xml: &mut Xml, test: &Test) -> io::Result<()> {
    let attributes: Attributes =
        &[("classname", &test.id.owner()), ("name", &test.id.member()), ("time", &seconds(test.duration_ns))];
    match child_for(test.outcome) {
        Some(child) => xml.element("testcase", attributes, |xml| write_child(xml, child, test)),
        None => xml.empty("testcase", attributes),
    }
}

fn write_child(xml: &mut Xml, child: &str, test: &Test) -> io::Result<()> {
    match (&test.failure, test.outcome) {
        (_, Outcome::Skip) => xml.empty(child, &[]),
        (Some(failure), _) => {
            let message = failure.message.as_deref().unwrap_or_default();
            xml.element(child, &[("type", &failure.kind), ("message", &message)], |xml| xml.text(&failure.stack_trace))
        }
        (None, Outcome::Unfinished) => {
            xml.empty(child, &[("type", &"unfinished"), ("message", &"The JVM ended during this test.")])
        }
        (None, outcome) => xml.empty(child, &[("type", &outcome.as_str())]),
    }
}

/// The element within a `testcase` that tells its outcome.
fn child_for(outcome: Outcome) -> Option<&'static str> {
    match outcome {
        Outcome::Pass => None,
        Outcome::Skip => Some("skipped"),
        Outcome::FailAe => Some("failure"),
        Outcome::FailRe | Outcome::FailCe | Outcome::Unfinished => Some("error"),
    }
}

fn seconds(nanoseconds: u64) -> String {
    format!("{:.3}", nanoseconds as f64 / 1e9)
}
