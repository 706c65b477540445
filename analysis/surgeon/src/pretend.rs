//! Profiles for the quick tests: real classes and sources, and a made-up account of what each test ran.

use std::collections::BTreeSet;
use std::fs;

use suitescope_classfile::{ClassFile, Member, access, text};
use suitescope_profile::{
    Call, Class, ClassIndex, Line, Method, Outcome, Profile, Role, SourceFile, Test, TestRef, Trace, content_hash,
};
use suitescope_specimens::Compiled;

use crate::{Advice, Evidence, Kind, Suite};

/// Low, so that a test with two methods is close to one with a third.
const THRESHOLD: f64 = 0.5;

/// Classes with `Test` in their names are test classes.
///
/// `ran` reads `CartTest#a: add Till#pay*2; CartTest#b: add FAILS`. Each method runs in full, ahead of any assertion.
pub fn profile(compiled: &Compiled, ran: &str) -> Profile {
    let mut profile = Profile::default();
    let source = fs::read(compiled.sources.join("Specimen.java")).unwrap();
    let found = Some((compiled.sources.clone(), content_hash(&source)));
    profile.files.push(SourceFile { path: "Specimen.java".into(), found, ..SourceFile::default() });
    for (index, class) in (0..).zip(compiled.classes()) {
        let role = if class.name.contains("Test") { Role::Test } else { Role::Program };
        if role == Role::Program {
            let parsed = ClassFile::parse(&class.bytes).unwrap();
            profile.methods.extend(parsed.methods.iter().filter_map(|member| method(&parsed, index, member)));
        }
        profile.classes.push(Class { name: class.name, role, bytes: class.bytes, ..Class::default() });
    }
    profile.methods.sort_by(|one, other| one.id.cmp(&other.id));
    profile.traces = profile.methods.iter().map(whole_trace).collect();
    profile.tests = ran.split("; ").map(|account| test(&profile.methods, account)).collect();
    profile.tests.sort_by(|one, other| one.id.cmp(&other.id));
    profile
}

fn method(class: &ClassFile, index: ClassIndex, member: &Member) -> Option<Method> {
    if member.is(access::BRIDGE) {
        return None;
    }
    let numbers: BTreeSet<u32> = class.code(member).unwrap()?.instructions.iter().map(|it| it.line.into()).collect();
    Some(Method {
        id: class.method_id(member),
        class: index,
        name: text(member.name).into(),
        descriptor: text(member.descriptor).into(),
        lines: numbers.into_iter().map(|number| Line { number, instructions: 1, decisions: Vec::new() }).collect(),
        ..Method::default()
    })
}

fn whole_trace(method: &Method) -> Trace {
    Trace { lines: method.lines.iter().map(|line| (line.number, 1)).collect(), ..Trace::default() }
}

fn test(methods: &[Method], account: &str) -> Test {
    let (id, words) = account.split_once(':').unwrap();
    let id = TestRef::new(id);
    let name = id.without_parameters().member();
    let mut test = Test { id: id.to_owned(), class: id.owner().into(), method: Some(name.into()), ..Test::default() };
    for word in words.split_whitespace() {
        if word == "FAILS" || word == "SKIPPED" {
            test.outcome = if word == "FAILS" { Outcome::FailAe } else { Outcome::Skip };
            continue;
        }
        let (name, times) = word.split_once('*').unwrap_or((word, "1"));
        let is_meant = |method: &Method| method.name == name || method.id.starts_with(&format!("{name}("));
        let method = methods.iter().position(is_meant).unwrap() as u32;
        let calls = times.parse().unwrap();
        test.calls.push(Call { method, trace: method, calls, calls_before_assertion: calls, receivers: 1 });
    }
    test.calls.sort_by_key(|call| call.method);
    test
}

/// The advice of one kind, a line for each piece; or `none`.
pub fn advice(compiled: &Compiled, ran: &str, kind: Kind) -> String {
    let profile = profile(compiled, ran);
    let suite = Suite::read(&profile);
    assert!(suite.warnings().is_empty(), "{:?}", suite.warnings());
    let lines: Vec<_> = suite.advise(THRESHOLD).iter().filter(|advice| advice.kind() == kind).map(describe).collect();
    if lines.is_empty() { "none".into() } else { lines.join("\n") }
}

fn describe(advice: &Advice) -> String {
    let strength = if advice.is_strong() { "strong" } else { "weak" };
    let seen = match &advice.evidence {
        Evidence::SameFootprint { .. } => "same footprint".into(),
        Evidence::SameText { .. } => "same text".into(),
        Evidence::OnlyValuesDiffer { .. } => "only values differ".into(),
        Evidence::Covered(cover) => format!("{} line more", cover.more_lines),
        Evidence::SharedSetUp(set_up) => format!("{} of {} statements", advice.statements.len(), set_up.length),
        Evidence::Misplaced(misplaced) => format!("to {}", misplaced.to_class),
        Evidence::KillsNone { mutants, .. } => format!("none of {mutants} mutants"),
    };
    let sites: Vec<_> = advice.sites().iter().map(|site| site.id.as_str()).collect();
    let objection = advice.objection.as_ref().map(|objection| format!(", {objection:?}")).unwrap_or_default();
    format!("{strength}, {seen}{objection}: {}", sites.join(" "))
}
