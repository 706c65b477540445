//! Turns a full ledger into the answer, with what the user should know of it.

use std::collections::{BTreeSet, HashSet};

use suitescope_mutants::{Judged, Mutation, Numbers, TestNumber, stamp_of};

use super::engine::Findings;
use super::ledger::Isolation;
use super::request::Request;

/// More tests or methods than this are only counted.
const MOST_NAMED: usize = 10;

pub(super) fn answer(findings: &Findings, request: &Request) -> Mutation {
    let Findings { subject, ledger, unwoven } = findings;
    let numbers = 0..subject.tests.len() as TestNumber;
    let (passing, troubled): (Vec<_>, Vec<_>) = numbers.partition(|&test| ledger.passing(test).is_some());
    let id = |&test: &TestNumber| subject.tests[test as usize].id.clone();
    let renumbered = |tests: &[&Numbers]| -> Numbers {
        let tests = tests.iter().flat_map(|tests| tests.iter());
        tests.filter_map(|test| passing.binary_search(test).ok()).map(|position| position as TestNumber).collect()
    };

    let mut mutants = Vec::new();
    for ((placed, record), &is_wanted) in subject.program.mutants.iter().zip(&ledger.records).zip(&subject.is_wanted) {
        if is_wanted && !unwoven.contains(&placed.site) {
            let (killed_by, reached_by) =
                (renumbered(&[&record.failed, &record.endless]), renumbered(&[&record.reached]));
            mutants.push(Judged { mutant: placed.mutant.clone(), status: record.status(), killed_by, reached_by });
        }
    }
    let mut mutation = Mutation {
        version: request.build.name.clone(),
        stamp: stamp_of(request.profile),
        is_matrix: request.is_matrix,
        tests: passing.iter().map(id).collect(),
        not_passing: Vec::from_iter(BTreeSet::from_iter(
            troubled.iter().map(id).chain(subject.failing.iter().cloned()),
        )),
        mutants,
        notices: notices(findings, request),
        ..Mutation::default()
    };
    mutation.sort();
    mutation
}

fn notices(findings: &Findings, request: &Request) -> Vec<String> {
    let Findings { subject, ledger, unwoven } = findings;
    let surveyed = || subject.tests.iter().zip(&ledger.baselines).filter_map(|(test, it)| Some((test, it.as_ref()?)));
    let troubled = surveyed().filter_map(|(test, it)| Some(format!("{} {}", test.id, it.trouble.as_ref()?)));
    let in_place = surveyed().filter(|(_, it)| it.trouble.is_none() && it.isolation == Isolation::InPlace);
    let program = &subject.program;
    let too_long = unwoven.iter().map(|&site| program.mutants[program.mutants_at(site).start].mutant.method.clone());
    let notices = [
        listed("these tests fail with no mutant, so they kill none", subject.failing.iter().map(ToString::to_string)),
        listed("these tests pass in the suite but not alone, so they kill no mutant", troubled),
        listed(
            "these tests pass only in the project's own folder, so their mutants ran there and could change its files",
            in_place.map(|(test, _)| test.id.to_string()),
        ),
        listed("these methods are too long to take their mutants, which are left out", too_long),
        listed(
            "these methods ran in the suite but in no test alone, so their mutants are not covered",
            unseen(findings, request),
        ),
        has_other_classes(findings, request).then(|| "the classes have changed since the tests were recorded".into()),
    ];
    notices.into_iter().flatten().collect()
}

/// The methods with wanted mutants that a passing test entered when it was recorded, and none when it ran alone.
fn unseen(findings: &Findings, request: &Request) -> Vec<String> {
    let (Findings { subject, ledger, .. }, profile) = (findings, request.profile);
    let passes = |id| {
        let found = subject.tests.binary_search_by(|test| (*test.id).cmp(id));
        found.is_ok_and(|test| ledger.passing(test as TestNumber).is_some())
    };
    let calls = profile.tests.iter().filter(|row| passes(row.method_id())).flat_map(|row| &row.calls);
    let recorded: HashSet<_> = calls.map(|call| call.method).collect();
    let mut recorded: HashSet<&str> = recorded.into_iter().map(|method| profile.method(method).id.as_str()).collect();
    let entered: HashSet<_> = ledger.baselines.iter().flatten().flat_map(|it| it.entered.iter().copied()).collect();
    for method in entered.into_iter().filter_map(|mark| subject.program.method_of(mark)) {
        recorded.remove(method.id.as_str());
    }
    let wanted = subject.program.mutants.iter().zip(&subject.is_wanted).filter(|(_, is_wanted)| **is_wanted);
    wanted.map(|(placed, _)| &placed.mutant.method).filter(|id| recorded.contains(id.as_str())).cloned().collect()
}

fn has_other_classes(findings: &Findings, request: &Request) -> bool {
    let classes = &findings.subject.program.classes;
    let built: HashSet<&[u8]> = classes.iter().map(|class| &class.bytes[..]).collect();
    let names: HashSet<&str> = classes.iter().map(|class| class.name.as_str()).collect();
    request.profile.classes.iter().any(|it| names.contains(it.name.as_str()) && !built.contains(&it.bytes[..]))
}

/// `None` with no item.
fn listed(heading: &str, items: impl IntoIterator<Item = String>) -> Option<String> {
    let items = BTreeSet::from_iter(items);
    let mut lines: Vec<_> = items.iter().take(MOST_NAMED).cloned().collect();
    if items.len() > MOST_NAMED {
        lines.push(format!("and {} more", items.len() - MOST_NAMED));
    }
    (!lines.is_empty()).then(|| format!("{heading}:\n  {}", lines.join("\n  ")))
}
