//! The parts `program` and `work`: all that the page needs to compare any two tests.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;
use suitescope_profile::{Call, ClassIndex, FileIndex, Method, MethodIndex, Profile};
use suitescope_surgeon::Hierarchy;

use super::html::Part;
use super::work::{Work, distinct};

#[derive(Serialize)]
struct Program<'p> {
    methods: Methods<'p>,
    classes: Classes<'p>,
    /// A caller, a line, and the methods that the call on that line can reach.
    self_calls: Vec<(MethodIndex, u32, Vec<MethodIndex>)>,
    uses: Uses,
    line_sets: Vec<Vec<u32>>,
}

#[derive(Serialize)]
struct Methods<'p> {
    ids: Vec<&'p str>,
    class: Vec<ClassIndex>,
    file: Vec<FileIndex>,
    /// 0 where it has none.
    line: Vec<u32>,
}

#[derive(Serialize)]
struct Classes<'p> {
    names: Vec<&'p str>,
    superclass: Vec<Option<ClassIndex>>,
}

#[derive(Serialize)]
struct Uses {
    method: Vec<MethodIndex>,
    /// A position in `line_sets`.
    lines: Vec<u32>,
    calls: Vec<u64>,
    before: Vec<u64>,
    receivers: Vec<u32>,
}

pub(super) fn parts(profile: &Profile, work: &Work) -> [Part; 2] {
    let hierarchy = Hierarchy::of(profile);
    let Profile { methods, classes, .. } = profile;
    let sites = |from| hierarchy.self_call_sites(from).into_iter().map(move |(line, targets)| (from, line, targets));
    let entered = (0..methods.len() as MethodIndex).into_par_iter().filter(|&at| profile.method(at).covered.is_some());

    // Where modules hold classes of one name, the first stands for all.
    let names: Vec<_> = classes.iter().map(|class| class.name.as_str()).collect();
    let positions: BTreeMap<_, _> = names.iter().enumerate().rev().map(|(at, &name)| (name, at as u32)).collect();
    let superclass = |name: &&str| positions.get(hierarchy.ancestors(name).first()?.as_str()).copied();

    let lines = |call: &Call| profile.trace(call.trace).lines.iter().map(|&(line, _)| line).collect::<Vec<_>>();
    let (line_sets, lines) = distinct(work.uses.iter().map(lines));
    let program = Program {
        methods: Methods {
            ids: methods.iter().map(|method| method.id.as_str()).collect(),
            class: methods.iter().map(|method| positions[names[method.class as usize]]).collect(),
            file: methods.iter().map(|method| method.file).collect(),
            line: methods.iter().map(Method::first_line).map(Option::unwrap_or_default).collect(),
        },
        classes: Classes { superclass: names.iter().map(superclass).collect(), names },
        self_calls: entered.flat_map_iter(sites).collect(),
        uses: Uses {
            method: work.uses.iter().map(|call| call.method).collect(),
            lines,
            calls: work.uses.iter().map(|call| call.calls).collect(),
            before: work.uses.iter().map(|call| call.calls_before_assertion).collect(),
            receivers: work.uses.iter().map(|call| call.receivers).collect(),
        },
        line_sets,
    };
    rayon::join(|| Part::json("program", &program), || Part::binary("work", &work.lists)).into()
}
