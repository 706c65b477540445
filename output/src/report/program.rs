//! The parts `program` and `work`: all that the page needs to compare any two tests.

use std::collections::BTreeMap;

use rayon::prelude::*;
use serde::Serialize;
use suitescope_profile::{Call, ClassIndex, FileIndex, MethodIndex, Profile};
use suitescope_surgeon::Hierarchy;

use super::html::Part;
use super::packing::Distinct;
use super::work::Work;

/// Its large tables are columns: equally long arrays.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Program<'p> {
    methods: Methods<'p>,
    classes: Classes<'p>,
    self_calls: Vec<SelfCall>,
    uses: Uses,
    line_sets: Vec<Vec<u32>>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Methods<'p> {
    ids: Vec<&'p str>,
    class: Vec<ClassIndex>,
    file: Vec<FileIndex>,
    /// 0 where it has none.
    line: Vec<u32>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Classes<'p> {
    names: Vec<&'p str>,
    /// Null where that is not the program's.
    superclass: Vec<Option<ClassIndex>>,
}

/// A call on `this` or `super`: its caller, its line, and the methods that it can reach.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct SelfCall(MethodIndex, u32, Vec<MethodIndex>);

/// Each distinct way in which a test used a method, sorted by method.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Uses {
    method: Vec<MethodIndex>,
    /// A position in `line_sets`.
    lines: Vec<u32>,
    calls: Vec<u64>,
    /// The calls ahead of the test's first assertion.
    before: Vec<u64>,
    receivers: Vec<u32>,
}

/// Where modules hold classes of one name, the first stands for all.
type ClassPositions<'p> = BTreeMap<&'p str, ClassIndex>;

pub(super) fn parts(profile: &Profile, work: &Work) -> [Part; 2] {
    let hierarchy = Hierarchy::of(profile);
    let mut positions = ClassPositions::new();
    for (position, class) in (0..).zip(&profile.classes) {
        positions.entry(&class.name).or_insert(position);
    }
    let line_sets = Distinct::of(work.uses.iter().map(|call| covered_lines(profile, call)));
    let program = Program {
        methods: Methods::new(profile, &positions),
        classes: Classes::new(profile, &positions, &hierarchy),
        self_calls: self_calls(profile, &hierarchy),
        uses: Uses::new(&work.uses, line_sets.positions),
        line_sets: line_sets.items,
    };
    rayon::join(|| Part::json("program", &program), || Part::binary("work", &work.lists)).into()
}

impl<'p> Methods<'p> {
    fn new(profile: &'p Profile, positions: &ClassPositions) -> Self {
        let methods = &profile.methods;
        Self {
            ids: methods.iter().map(|method| method.id.as_str()).collect(),
            class: methods
                .iter()
                .map(|method| positions[profile.classes[method.class as usize].name.as_str()])
                .collect(),
            file: methods.iter().map(|method| method.file).collect(),
            line: methods.iter().map(|method| method.first_line().unwrap_or(0)).collect(),
        }
    }
}

impl<'p> Classes<'p> {
    fn new(profile: &'p Profile, positions: &ClassPositions, hierarchy: &Hierarchy) -> Self {
        let names: Vec<_> = profile.classes.iter().map(|class| class.name.as_str()).collect();
        let superclass =
            names.iter().map(|name| positions.get(hierarchy.superclasses(name).first()?.as_str()).copied());
        Self { superclass: superclass.collect(), names }
    }
}

impl Uses {
    fn new(uses: &[Call], lines: Vec<u32>) -> Self {
        Self {
            method: uses.iter().map(|call| call.method).collect(),
            lines,
            calls: uses.iter().map(|call| call.calls).collect(),
            before: uses.iter().map(|call| call.calls_before_assertion).collect(),
            receivers: uses.iter().map(|call| call.receivers).collect(),
        }
    }
}

/// Line 0 is among them, so that code without line numbers has its arrows too.
fn covered_lines(profile: &Profile, call: &Call) -> Vec<u32> {
    profile.trace(call.trace).lines.iter().map(|&(line, _)| line).collect()
}

/// A method that never ran is in no blueprint, so its code is not read.
fn self_calls(profile: &Profile, hierarchy: &Hierarchy) -> Vec<SelfCall> {
    let methods = (0..profile.methods.len() as MethodIndex).into_par_iter();
    let entered = methods.filter(|&method| profile.method(method).covered.is_some());
    let calls = entered.flat_map_iter(|caller| {
        hierarchy.self_call_sites(caller).into_iter().map(move |site| SelfCall(caller, site.line, site.targets))
    });
    calls.collect()
}
