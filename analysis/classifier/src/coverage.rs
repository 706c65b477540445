//! What a deleted or added test does to coverage: the branches that only it takes, and whether it runs changed code.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::{fingerprint, is_generated, without_numbering};
use suitescope_classfile::internal_name;
use suitescope_profile::class_names::enclosing;
use suitescope_profile::{Method, MethodIndex, Outcome, Profile, SharedKind, TraceIndex, WholeTest};

use crate::side::Side;

/// The branches of the new program that some of its passing tests cover.
pub(crate) struct Baseline<'p> {
    profile: &'p Profile,
    branches: FxHashSet<(MethodIndex, u32)>,
}

impl<'p> Baseline<'p> {
    /// Work that belongs to no test counts too, except the fixtures of classes that have none of these tests.
    pub fn of<'t>(profile: &'p Profile, tests: impl Iterator<Item = &'t WholeTest<'t>>) -> Self {
        let (mut traces, mut classes) = (FxHashSet::default(), FxHashSet::default());
        for test in tests.filter(|test| test.outcome() == Outcome::Pass) {
            traces.extend(test.calls().map(|call| (call.method, call.trace)));
            classes.extend(enclosing(test.class()));
        }
        for work in &profile.shared {
            if !matches!(&work.kind, SharedKind::Fixture(class) if !classes.contains(class.as_str())) {
                traces.extend(&work.methods);
            }
        }
        let mut branches = FxHashSet::default();
        for (method, trace) in traces {
            branches.extend(profile.trace(trace).branches.iter().map(|&branch| (method, branch)));
        }
        Self { profile, branches }
    }

    /// How many branches a test covers beyond these, in a run of the same program.
    pub fn beyond(&self, test: &WholeTest, run: &Profile) -> usize {
        let mut extra = FxHashSet::default();
        for call in test.calls() {
            let twins = self.twins_of(run.method(call.method));
            for &branch in &run.trace(call.trace).branches {
                if !twins.iter().any(|&twin| self.branches.contains(&(twin, branch))) {
                    extra.insert((call.method, branch));
                }
            }
        }
        extra.len()
    }

    /// Where this profile has a method of another run. Several modules may hold it.
    fn twins_of(&self, method: &Method) -> Vec<MethodIndex> {
        let first = self.profile.methods.partition_point(|known| known.id < method.id);
        let later = (first as MethodIndex..).zip(&self.profile.methods[first..]);
        let namesakes = later.take_while(|(_, known)| known.id == method.id);
        namesakes.filter(|(_, known)| known.descriptor == method.descriptor).map(|(index, _)| index).collect()
    }
}

/// The statements that tests ran in one run.
pub(crate) struct Statements<'s, 'p> {
    run: &'s Profile,
    /// The version whose program ran.
    program: &'s Side<'p>,
    /// By a method and the traces that a test left in it.
    known: FxHashMap<(MethodIndex, Vec<TraceIndex>), u64>,
}

impl<'s, 'p> Statements<'s, 'p> {
    pub fn new(run: &'s Profile, program: &'s Side<'p>) -> Self {
        Self { run, program, known: FxHashMap::default() }
    }

    /// A hash of the statements of all its cases together, in no order.
    pub fn of(&mut self, test: &WholeTest) -> u64 {
        let mut traces_by_method = FxHashMap::<MethodIndex, Vec<TraceIndex>>::default();
        for call in test.calls() {
            traces_by_method.entry(call.method).or_default().push(call.trace);
        }
        let mut sum = 0_u64;
        for (method, mut traces) in traces_by_method {
            traces.sort_unstable();
            traces.dedup();
            let hash = self.known.entry((method, traces)).or_insert_with_key(|(_, traces)| {
                hash_method(self.run, self.program, self.run.method(method), traces).unwrap_or(0)
            });
            sum = sum.wrapping_add(*hash);
        }
        sum
    }
}

fn hash_method(run: &Profile, side: &Side, method: &Method, traces: &[TraceIndex]) -> Option<u64> {
    let class = side.program().class(&internal_name(&run.classes[method.class as usize].name))?;
    let code = class.method(method.name.as_bytes(), method.descriptor.as_bytes())?;
    // The compiler's numbers shift when a neighbour is added.
    let name = if is_generated(class, code) { &[][..] } else { code.name };
    let place = (without_numbering(class.name), name);
    let statements = side.program().statements_run((class, code), &instructions_run(run, traces));
    Some(statements.iter().map(|statement| fingerprint(&(&place, statement))).fold(0, u64::wrapping_add))
}

/// Ascending, and with no instruction twice.
fn instructions_run(run: &Profile, traces: &[TraceIndex]) -> Vec<Range<u32>> {
    let mut ran: Vec<Range<u32>> = traces.iter().flat_map(|&trace| run.trace(trace).instructions.clone()).collect();
    ran.sort_unstable_by_key(|range| range.start);
    let mut end = 0;
    for range in &mut ran {
        range.start = range.start.max(end);
        end = end.max(range.end);
    }
    ran
}
