//! JUnit's XML report as Surefire writes it, with one `testsuite` for each class.

use std::collections::BTreeMap;
use std::io::{self, Write};

use suitescope_profile::{Outcome, Profile, Test};

use super::xml::{Attributes, Xml};

pub(super) fn write(profile: &Profile, out: &mut dyn Write) -> io::Result<()> {
    let mut classes = BTreeMap::<_, Vec<_>>::new();
    profile.tests.iter().for_each(|test| classes.entry(class_and_name(test).0).or_default().push(test));
    let all: Vec<_> = profile.tests.iter().collect();
    let mut xml = Xml::new(out, None)?;
    counted(&mut xml, "testsuites", &profile.run.build.name, &all, |xml| {
        classes.iter().try_for_each(|(class, tests)| {
            counted(xml, "testsuite", class, tests, |xml| tests.iter().try_for_each(|test| case(xml, test)))
        })
    })?;
    xml.finish()
}

fn counted(
    xml: &mut Xml,
    element: &str,
    name: &str,
    tests: &[&Test],
    content: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let with = |tag| tests.iter().filter(|test| verdict(test.outcome) == Some(tag)).count();
    let attributes: Attributes = &[
        ("name", &name),
        ("time", &seconds(tests.iter().map(|test| test.duration_ns).sum())),
        ("tests", &tests.len()),
        ("failures", &with("failure")),
        ("errors", &with("error")),
        ("skipped", &with("skipped")),
    ];
    xml.element(element, attributes, content)
}

fn case(xml: &mut Xml, test: &Test) -> io::Result<()> {
    let (class, name) = class_and_name(test);
    let attributes: Attributes = &[("classname", &class), ("name", &name), ("time", &seconds(test.duration_ns))];
    let Some(tag) = verdict(test.outcome) else { return xml.empty("testcase", attributes) };
    xml.element("testcase", attributes, |xml| match (&test.failure, test.outcome) {
        (_, Outcome::Skip) => xml.empty(tag, &[]),
        (Some(failure), _) => {
            let message = failure.message.as_deref().unwrap_or_default();
            xml.element(tag, &[("type", &failure.kind), ("message", &message)], |xml| xml.text(&failure.stack_trace))
        }
        (None, Outcome::Unfinished) => {
            xml.empty(tag, &[("type", &"unfinished"), ("message", &"The JVM ended during this test.")])
        }
        (None, outcome) => xml.empty(tag, &[("type", &outcome.as_str())]),
    })
}

fn verdict(outcome: Outcome) -> Option<&'static str> {
    match outcome {
        Outcome::Pass => None,
        Outcome::Skip => Some("skipped"),
        Outcome::FailAe => Some("failure"),
        Outcome::FailRe | Outcome::FailCe | Outcome::Unfinished => Some("error"),
    }
}

fn class_and_name(test: &Test) -> (&str, &str) {
    test.id.split_once('#').unwrap_or(("", &test.id))
}

fn seconds(nanoseconds: u64) -> String {
    format!("{:.3}", nanoseconds as f64 / 1e9)
}
