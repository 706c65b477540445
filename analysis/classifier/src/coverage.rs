//! What a deleted or added test does to coverage: the branches that only it takes, and whether it runs changed code.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::{fingerprint, is_generated, without_numbering};
use suitescope_classfile::internal_name;
use suitescope_profile::class_names::enclosing;
use suitescope_profile::{MethodIndex, Outcome, Profile, SharedKind, TraceIndex};

use crate::side::Side;
use suitescope_profile::WholeTest;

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
        let counts =
            |kind: &SharedKind| !matches!(kind, SharedKind::Fixture(class) if !classes.contains(class.as_str()));
        traces.extend(profile.shared.iter().filter(|work| counts(&work.kind)).flat_map(|work| &work.methods));
        let branches = |(method, trace)| profile.trace(trace).branches.iter().map(move |&branch| (method, branch));
        Self { profile, branches: traces.into_iter().flat_map(branches).collect() }
    }

    /// How many branches a test covers beyond these, in a run of the same program.
    pub fn beyond(&self, test: &WholeTest, run: &Profile) -> usize {
        let mut extra = FxHashSet::default();
        for call in test.calls() {
            let method = run.method(call.method);
            let first = self.profile.methods.partition_point(|known| known.id < method.id);
            let namesakes = (first as MethodIndex..).zip(&self.profile.methods[first..]);
            let same: Vec<_> = (namesakes.take_while(|(_, known)| known.id == method.id))
                .filter(|(_, known)| known.descriptor == method.descriptor)
                .collect();
            let is_extra = |&&branch: &&u32| same.iter().all(|&(index, _)| !self.branches.contains(&(index, branch)));
            extra.extend(run.trace(call.trace).branches.iter().filter(is_extra).map(|&branch| (call.method, branch)));
        }
        extra.len()
    }
}

/// The statements that tests ran in one run.
pub(crate) struct Statements<'s, 'p> {
    run: &'s Profile,
    /// The version whose program ran.
    program: &'s Side<'p>,
    known: FxHashMap<(MethodIndex, Vec<TraceIndex>), u64>,
}

impl<'s, 'p> Statements<'s, 'p> {
    pub fn new(run: &'s Profile, program: &'s Side<'p>) -> Self {
        Self { run, program, known: FxHashMap::default() }
    }

    /// A hash of the statements of all its cases together, in no order.
    pub fn of(&mut self, test: &WholeTest) -> u64 {
        let mut traces: Vec<_> = test.calls().map(|call| (call.method, call.trace)).collect();
        traces.sort_unstable();
        traces.dedup();
        let methods = traces.chunk_by(|a, b| a.0 == b.0).map(|same| (same[0].0, same.iter().map(|it| it.1).collect()));
        let (run, program) = (self.run, self.program);
        let hash = |key| *self.known.entry(key).or_insert_with_key(|key| hash_method(run, program, key).unwrap_or(0));
        methods.map(hash).fold(0, u64::wrapping_add)
    }
}

fn hash_method(run: &Profile, program: &Side, (method, traces): &(MethodIndex, Vec<TraceIndex>)) -> Option<u64> {
    let method = run.method(*method);
    let class = program.program().class(&internal_name(&run.classes[method.class as usize].name))?;
    let code = class.method(method.name.as_bytes(), method.descriptor.as_bytes())?;
    let mut ran: Vec<Range<u32>> = traces.iter().flat_map(|&trace| run.trace(trace).instructions.clone()).collect();
    ran.sort_unstable_by_key(|range| range.start);
    let mut end = 0;
    for range in &mut ran {
        range.start = range.start.max(end);
        end = end.max(range.end);
    }
    let name = if is_generated(class, code) { &[][..] } else { code.name };
    let place = (without_numbering(class.name), name);
    let statements = program.program().statements_run((class, code), &ran);
    Some(statements.iter().map(|statement| fingerprint(&(&place, statement))).fold(0, u64::wrapping_add))
}
