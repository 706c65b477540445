//! Copies tests and shared work from one profile into another, under the other's indexes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem::take;

use suitescope_profile::{Call, MethodIndex, ModuleIndex, Profile, SharedWork, Test, TestId, Trace, TraceIndex, Turn};

use super::mapping::Mapping;
use super::overheads;
use super::reads::{self, ReadMover};
use super::traces::{renumbered, union};
use crate::coverage::inlined::cover_originals;

/// What to take from a profile.
pub(super) struct Part<'p> {
    pub profile: &'p Profile,
    pub mapping: &'p Mapping,
    pub tests: Vec<&'p Test>,
    pub shared: Vec<&'p SharedWork>,
    /// The number that its first JVM gets.
    pub first_jvm: u32,
}

/// How many numbers the JVMs of these tests take up.
pub(super) fn jvm_count<'t>(tests: impl IntoIterator<Item = &'t Test>) -> u32 {
    tests.into_iter().filter_map(|test| Some(test.turn?.jvm + 1)).max().unwrap_or(0)
}

/// A method, and how it was covered.
type Covered = (MethodIndex, TraceIndex);

pub(super) struct Absorber {
    /// Until [`Self::finish`] its tests' ids have no module, and its tests, shared work and reads may repeat.
    whole: Profile,
    traces: HashMap<(MethodIndex, Trace), TraceIndex>,
    /// Traces that their methods' coverage does not hold yet.
    uncounted: Vec<Covered>,
}

impl Absorber {
    pub fn new(mut whole: Profile) -> Self {
        let mut tests = take(&mut whole.tests);
        for test in &mut tests {
            test.id = whole.unprefixed(test.module, &test.id).to_owned();
        }
        whole.tests = tests;
        let calls = whole.tests.iter().flat_map(|test| &test.calls).map(|call| (call.method, call.trace));
        let used: HashSet<_> = calls.chain(whole.shared.iter().flat_map(|work| work.methods.iter().copied())).collect();
        let traces = used.into_iter().map(|(method, trace)| ((method, whole.trace(trace).clone()), trace)).collect();
        Self { whole, traces, uncounted: Vec::new() }
    }

    pub fn absorb(&mut self, part: &Part) {
        let mut moved = HashMap::new();
        let mut reads = ReadMover::new(part.profile);
        for &test in &part.tests {
            let Some(module) = part.mapping.module(test.module) else { continue };
            let calls = test.calls.iter().filter_map(|call| {
                let (method, trace) = self.carry(part, (call.method, call.trace), &mut moved)?;
                Some(Call { method, trace, ..*call })
            });
            let test = Test {
                id: part.profile.unprefixed(test.module, &test.id).to_owned(),
                module,
                calls: calls.collect(),
                helpers: part.mapping.helpers(&test.helpers),
                turn: test.turn.map(|turn| Turn { jvm: part.first_jvm + turn.jvm, ..turn }),
                reads: reads.carry(&test.reads, test.module, module, &mut self.whole),
                ..test.clone()
            };
            self.whole.tests.push(test);
        }
        for &work in &part.shared {
            let Some(module) = part.mapping.module(work.module) else { continue };
            let work = SharedWork {
                kind: work.kind.clone(),
                module,
                methods: work.methods.iter().filter_map(|&covered| self.carry(part, covered, &mut moved)).collect(),
                helpers: part.mapping.helpers(&work.helpers),
                reads: reads.carry(&work.reads, work.module, module, &mut self.whole),
            };
            self.whole.shared.push(work);
        }
        overheads::absorb(&mut self.whole.overheads, part.profile, part.mapping);
    }

    /// The same in the whole. `moved` remembers the part's traces, which many tests share.
    fn carry(&mut self, part: &Part, covered: Covered, moved: &mut HashMap<Covered, TraceIndex>) -> Option<Covered> {
        let (method, trace) = covered;
        let target = part.mapping.methods[method as usize]?;
        let trace = *moved.entry(covered).or_insert_with(|| {
            let trace = renumbered(part.profile.trace(trace), part.profile.method(method), &self.whole, target);
            self.intern(target, trace)
        });
        Some((target, trace))
    }

    /// Adds what the part covered beyond its rows, such as a test's earlier attempts.
    pub fn absorb_coverage(&mut self, part: &Profile, mapping: &Mapping) {
        for (method, target) in part.methods.iter().zip(&mapping.methods) {
            if let (Some(covered), &Some(target)) = (&method.covered, target) {
                self.cover(target, renumbered(covered, method, &self.whole, target));
            }
        }
    }

    pub fn finish(mut self) -> Profile {
        self.fold_tests();
        self.fold_shared();
        reads::fold(&mut self.whole);
        for (method, trace) in take(&mut self.uncounted) {
            self.cover(method, self.whole.trace(trace).clone());
        }
        cover_originals(&mut self.whole);
        name_twins_apart(&mut self.whole);
        overheads::fold(&mut self.whole);
        let Profile { run, tests, .. } = &mut self.whole;
        tests.sort_by(|a, b| a.id.cmp(&b.id));
        let ran: HashSet<_> = tests.iter().map(|test| test.class.as_str()).collect();
        run.not_run.retain(|class| !ran.contains(class.as_str()));
        self.whole
    }

    fn fold_tests(&mut self) {
        let mut folded = BTreeMap::<(TestId, ModuleIndex), Test>::new();
        for mut test in take(&mut self.whole.tests) {
            let key = (test.id.clone(), test.module);
            if let Some(first) = folded.remove(&key) {
                test = with_repeat(first, test);
            }
            self.fold_methods(&mut test.calls, |call| (call.method, &mut call.trace));
            test.helpers.sort_unstable();
            test.helpers.dedup();
            folded.insert(key, test);
        }
        self.whole.tests = folded.into_values().collect();
    }

    fn fold_shared(&mut self) {
        let mut folded = BTreeMap::<_, SharedWork>::new();
        for mut work in take(&mut self.whole.shared) {
            let key = (work.kind.clone(), work.module);
            if let Some(first) = folded.remove(&key) {
                work.methods.extend(first.methods);
                work.helpers.extend(first.helpers);
                work.reads.extend(first.reads);
            }
            self.fold_methods(&mut work.methods, |(method, trace)| (*method, trace));
            work.helpers.sort_unstable();
            work.helpers.dedup();
            folded.insert(key, work);
        }
        self.whole.shared = folded.into_values().collect();
    }

    /// Sorts by method, and keeps each method's first entry with the union of its traces.
    fn fold_methods<T: Copy>(
        &mut self,
        entries: &mut Vec<T>,
        method_and_trace: impl Fn(&mut T) -> (MethodIndex, &mut TraceIndex),
    ) {
        entries.sort_by_key(|entry| {
            let mut copy = *entry;
            method_and_trace(&mut copy).0
        });
        entries.dedup_by(|later, first| {
            let (method, later) = method_and_trace(later);
            let (known, first) = method_and_trace(first);
            if method == known && first != later {
                let united = union(&self.whole, method, self.whole.trace(*first), self.whole.trace(*later));
                *first = self.intern(method, united);
            }
            method == known
        });
    }

    fn intern(&mut self, method: MethodIndex, trace: Trace) -> TraceIndex {
        *self.traces.entry((method, trace)).or_insert_with_key(|(_, trace)| {
            let index = self.whole.traces.len() as TraceIndex;
            self.uncounted.push((method, index));
            self.whole.traces.push(trace.clone());
            index
        })
    }

    fn cover(&mut self, method: MethodIndex, trace: Trace) {
        let united = match &self.whole.method(method).covered {
            Some(covered) => union(&self.whole, method, covered, &trace),
            None => trace,
        };
        self.whole.methods[method as usize].covered = Some(united);
    }
}

/// The worse of the two, with the earlier turn and the work of both, which is still to be folded.
fn with_repeat(mut first: Test, mut repeat: Test) -> Test {
    let calls = [take(&mut first.calls), take(&mut repeat.calls)].concat();
    let helpers = [take(&mut first.helpers), take(&mut repeat.helpers)].concat();
    let reads = [take(&mut first.reads), take(&mut repeat.reads)].concat();
    let turn = first.turn.into_iter().chain(repeat.turn).min();
    let attempts = first.attempts.max(repeat.attempts);
    let worse = if repeat.outcome > first.outcome { repeat } else { first };
    Test { calls, helpers, reads, turn, attempts, ..worse }
}

/// Gives its module to each id that several modules hold.
fn name_twins_apart(profile: &mut Profile) {
    let mut modules = HashMap::<TestId, HashSet<ModuleIndex>>::new();
    for test in &profile.tests {
        modules.entry(test.method_id().to_owned()).or_default().insert(test.module);
    }
    for test in profile.tests.iter_mut().filter(|test| modules[test.method_id()].len() > 1) {
        test.id = test.id.in_module(&profile.run.build.modules[test.module as usize].name);
    }
}
