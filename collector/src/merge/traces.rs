//! Unites traces, and moves them to the lines of another build.

use suitescope_profile::{Method, MethodIndex, Profile, Trace};

use crate::coverage::count_lines;

/// All that two traces of one of the profile's methods cover.
pub(super) fn union(profile: &Profile, method: MethodIndex, one: &Trace, other: &Trace) -> Trace {
    let mut branches = [&one.branches[..], &other.branches].concat();
    branches.sort_unstable();
    branches.dedup();

    let mut instructions = [&one.instructions[..], &other.instructions].concat();
    instructions.sort_unstable_by_key(|range| range.start);
    instructions.dedup_by(|later, first| {
        let touches = later.start <= first.end;
        if touches {
            first.end = first.end.max(later.end);
        }
        touches
    });

    // Counts by line cannot be added, as the two may share instructions.
    let lines = match [one, other].into_iter().find(|trace| trace.instructions == instructions) {
        Some(larger) => larger.lines.clone(),
        None => {
            let method = profile.method(method);
            count_lines(&profile.classes[method.class as usize].bytes, method, &instructions).unwrap_or_default()
        }
    };
    Trace { lines, branches, instructions }
}

/// The trace under the line numbers of the method's counterpart, which is `target` in `whole`.
pub(super) fn renumbered(trace: &Trace, from: &Method, whole: &Profile, target: MethodIndex) -> Trace {
    let to = whole.method(target);
    if to.unmeasured.is_some() {
        return Trace::default();
    }
    if whole.files[to.file as usize].is_kotlin() {
        // The same code gains and loses lines and branches as copies of it come and go.
        let lines = count_lines(&whole.classes[to.class as usize].bytes, to, &trace.instructions).unwrap_or_default();
        let branches = if decisions(from).eq(decisions(to)) { trace.branches.clone() } else { Vec::new() };
        return Trace { lines, branches, instructions: trace.instructions.clone() };
    }
    let lines = trace.lines.iter().filter_map(|&(number, count)| {
        let position = from.lines.binary_search_by_key(&number, |line| line.number).ok()?;
        Some((to.lines.get(position)?.number, count))
    });
    Trace { lines: lines.collect(), branches: trace.branches.clone(), instructions: trace.instructions.clone() }
}

fn decisions(method: &Method) -> impl Iterator<Item = &u32> {
    method.lines.iter().flat_map(|line| &line.decisions)
}
