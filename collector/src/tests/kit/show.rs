//! Views of a profile as text, for expectations.

use suitescope_profile::{Counter, MethodIndex, Profile, Test, TraceIndex};

/// Each row with its outcome, and then why the run is incomplete, and its notices.
pub fn outcomes(profile: &Profile) -> String {
    let incomplete = profile.run.incomplete.iter().map(|reason| format!("incomplete: {reason}"));
    let notices = profile.run.notices.iter().map(|notice| format!("notice: {notice}"));
    joined(profile.tests.iter().map(outcome).chain(incomplete).chain(notices), "\n")
}

fn outcome(test: &Test) -> String {
    let attempts = if test.attempts == 1 { String::new() } else { format!(" after {} attempts", test.attempts) };
    format!("{} {}{attempts}", test.id, test.outcome.as_str())
}

/// Each row and each piece of shared work, with the lines that it covered.
pub fn work(profile: &Profile) -> String {
    let mut lines = Vec::new();
    for test in &profile.tests {
        let mut parts = vec![outcome(test)];
        for call in &test.calls {
            parts.push(format!("{} calls={}", trace(profile, call.method, call.trace), call.calls));
        }
        parts.extend(test.helpers.iter().map(|&helper| format!("helper {}", profile.helpers[helper as usize].name)));
        lines.push(parts.join(" | "));
    }
    for work in &profile.shared {
        let module = &profile.run.build.modules[work.module as usize].name;
        let methods = joined(work.methods.iter().map(|&(method, index)| trace(profile, method, index)), " | ");
        lines.push(format!("{:?} in {module}: {methods}", work.kind).replace('"', "").trim_end().into());
    }
    lines.join("\n")
}

fn trace(profile: &Profile, method: MethodIndex, trace: TraceIndex) -> String {
    format!("{} [{}]", profile.method(method).name, joined(profile.trace(trace).line_numbers(), " "))
}

/// What the whole run covered of each method, and the totals.
pub fn coverage(profile: &Profile) -> String {
    let mut lines = Vec::new();
    for method in &profile.methods {
        if let Some(reason) = &method.unmeasured {
            lines.push(format!("{} is unmeasured: {reason}", method.id));
        } else if let Some(covered) = &method.covered {
            lines.push(format!("{} [{}]", method.id, joined(covered.line_numbers(), " ")));
        }
    }
    let totals = profile.totals();
    let [line, branch, method] =
        [totals.lines, totals.branches, totals.methods].map(|Counter { covered, total }| format!("{covered}/{total}"));
    lines.push(format!("lines {line}, branches {branch}, methods {method}"));
    lines.join("\n")
}

/// Each row with its turn, as `JVM.POSITION`.
pub fn turns(profile: &Profile) -> String {
    let show = |test: &Test| match test.turn {
        Some(turn) => format!("{} {}.{}", test.id, turn.jvm, turn.position),
        None => format!("{} never began", test.id),
    };
    joined(profile.tests.iter().map(show), "\n")
}

pub fn joined(items: impl IntoIterator<Item = impl ToString>, separator: &str) -> String {
    items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(separator)
}
