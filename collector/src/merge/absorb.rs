//! Copies tests and shared work from one profile into another, under the other's indexes.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::mem::take;

use super::Mapping;
use suitescope_profile::{
    Call, HelperIndex, Method, MethodIndex, Profile, SharedWork, Test, TestId, Trace, TraceIndex,
};

pub(super) struct Absorber {
    /// Until [`Self::finish`] its tests' ids have no module, and its tests and shared work may repeat.
    whole: Profile,
    traces: HashMap<(MethodIndex, Trace), TraceIndex>,
    /// Traces that their methods' coverage does not hold yet.
    uncounted: Vec<(MethodIndex, TraceIndex)>,
}

impl Absorber {
    pub fn new(mut whole: Profile) -> Self {
        let ids: Vec<_> = whole.tests.iter().map(|test| whole.unprefixed(test.module, &test.id).to_owned()).collect();
        whole.tests.iter_mut().zip(ids).for_each(|(test, id)| test.id = id);
        let calls = whole.tests.iter().flat_map(|test| &test.calls).map(|call| (call.method, call.trace));
        let used: HashSet<_> = calls.chain(whole.shared.iter().flat_map(|work| work.methods.iter().copied())).collect();
        let traces = used.into_iter().map(|(method, trace)| ((method, whole.trace(trace).clone()), trace)).collect();
        Self { whole, traces, uncounted: Vec::new() }
    }

    pub fn absorb(
        &mut self,
        part: &Profile,
        mapping: &Mapping,
        keep: impl Fn(&Test) -> bool,
        keep_work: impl Fn(&SharedWork) -> bool,
    ) {
        let module = |index: u32| mapping.modules.get(index as usize).copied().flatten();
        let helpers =
            |indexes: &[HelperIndex]| indexes.iter().filter_map(|&index| mapping.helpers[index as usize]).collect();
        let mut known = HashMap::new();
        let mut translate = |this: &mut Self, method: MethodIndex, trace: TraceIndex| {
            let target = mapping.methods[method as usize]?;
            let renumber =
                || this.intern(target, renumbered(part.trace(trace), part.method(method), this.whole.method(target)));
            Some((target, *known.entry((method, trace)).or_insert_with(renumber)))
        };
        for test in part.tests.iter().filter(|test| keep(test)) {
            let Some(module) = module(test.module) else { continue };
            let moved = |call: &Call| {
                translate(self, call.method, call.trace).map(|(method, trace)| Call { method, trace, ..*call })
            };
            let calls = test.calls.iter().filter_map(moved).collect();
            let id = part.unprefixed(test.module, &test.id).to_owned();
            self.whole.tests.push(Test { id, module, calls, helpers: helpers(&test.helpers), ..test.clone() });
        }
        for work in part.shared.iter().filter(|work| keep_work(work)) {
            let Some(module) = module(work.module) else { continue };
            let methods = work.methods.iter().filter_map(|&(method, trace)| translate(self, method, trace)).collect();
            self.whole.shared.push(SharedWork {
                kind: work.kind.clone(),
                module,
                methods,
                helpers: helpers(&work.helpers),
                reads: Vec::new(),
            });
        }
    }

    /// Adds what the part covered beyond its rows, such as a test's earlier attempts.
    pub fn absorb_coverage(&mut self, part: &Profile, mapping: &Mapping) {
        for (method, target) in part.methods.iter().zip(&mapping.methods) {
            if let (Some(covered), &Some(target)) = (&method.covered, target) {
                self.cover(target, &renumbered(covered, method, self.whole.method(target)));
            }
        }
    }

    pub fn finish(mut self) -> Profile {
        self.fold_tests();
        self.fold_shared();
        for (method, trace) in take(&mut self.uncounted) {
            self.cover(method, &self.whole.trace(trace).clone());
        }
        let Profile { run, tests, .. } = &mut self.whole;
        let mut modules = HashMap::<TestId, HashSet<u32>>::new();
        for test in tests.iter() {
            modules.entry(test.method_id().to_owned()).or_default().insert(test.module);
        }
        for test in tests.iter_mut().filter(|test| modules[test.method_id()].len() > 1) {
            test.id = test.id.in_module(&run.build.modules[test.module as usize].name);
        }
        tests.sort_by(|a, b| a.id.cmp(&b.id));
        let ran: HashSet<_> =
            tests.iter().flat_map(|test| [&test.class[..], test.class.split('$').next().unwrap_or("")]).collect();
        run.not_run.retain(|class| !ran.contains(class.as_str()));
        self.whole
    }

    fn fold_tests(&mut self) {
        let mut folded = BTreeMap::<(TestId, u32), Test>::new();
        for mut test in take(&mut self.whole.tests) {
            if let Some(mut first) = folded.remove(&(test.id.clone(), test.module)) {
                let calls = [take(&mut first.calls), take(&mut test.calls)].concat();
                let helpers = [take(&mut first.helpers), take(&mut test.helpers)].concat();
                test = Test { calls, helpers, ..if test.outcome > first.outcome { test } else { first } };
            }
            self.fold_methods(&mut test.calls, |call| (call.method, &mut call.trace));
            test.helpers.sort_unstable();
            test.helpers.dedup();
            folded.insert((test.id.clone(), test.module), test);
        }
        self.whole.tests = folded.into_values().collect();
    }

    fn fold_shared(&mut self) {
        let mut folded = BTreeMap::<_, SharedWork>::new();
        for mut work in take(&mut self.whole.shared) {
            if let Some(first) = folded.remove(&(work.kind.clone(), work.module)) {
                work.methods.extend(first.methods);
                work.helpers.extend(first.helpers);
            }
            self.fold_methods(&mut work.methods, |(method, trace)| (*method, trace));
            work.helpers.sort_unstable();
            work.helpers.dedup();
            folded.insert((work.kind.clone(), work.module), work);
        }
        self.whole.shared = folded.into_values().collect();
    }

    /// Sorts by method, and keeps each method's first entry with the union of its traces.
    fn fold_methods<T: Copy>(
        &mut self,
        entries: &mut Vec<T>,
        parts: impl Fn(&mut T) -> (MethodIndex, &mut TraceIndex),
    ) {
        entries.sort_by_key(|&entry| parts(&mut { entry }).0);
        entries.dedup_by(|later, first| {
            let ((method, later), (known, first)) = (parts(later), parts(first));
            if method == known && first != later {
                let united = self.union(method, self.whole.trace(*first), self.whole.trace(*later));
                *first = self.intern(method, united);
            }
            method == known
        });
    }

    fn intern(&mut self, method: MethodIndex, trace: Trace) -> TraceIndex {
        *self.traces.entry((method, trace)).or_insert_with_key(|(_, trace)| {
            self.uncounted.push((method, self.whole.traces.len() as TraceIndex));
            self.whole.traces.push(trace.clone());
            self.whole.traces.len() as TraceIndex - 1
        })
    }

    fn cover(&mut self, method: MethodIndex, trace: &Trace) {
        let united = self.whole.method(method).covered.as_ref().map(|covered| self.union(method, covered, trace));
        self.whole.methods[method as usize].covered = Some(united.unwrap_or_else(|| trace.clone()));
    }

    fn union(&self, method: MethodIndex, one: &Trace, other: &Trace) -> Trace {
        let mut branches = [&one.branches[..], &other.branches].concat();
        branches.sort_unstable();
        branches.dedup();
        let mut instructions = [&one.instructions[..], &other.instructions].concat();
        instructions.sort_unstable_by_key(|range| range.start);
        instructions.dedup_by(|later, first| {
            let touches = later.start <= first.end;
            first.end = if touches { first.end.max(later.end) } else { first.end };
            touches
        });
        let method = self.whole.method(method);
        let lines = match [one, other].into_iter().find(|trace| trace.instructions == instructions) {
            Some(larger) => larger.lines.clone(),
            None => {
                let class = &self.whole.classes[method.class as usize];
                crate::coverage::count_lines(&class.bytes, method, &instructions).unwrap_or_default()
            }
        };
        Trace { lines, branches, instructions }
    }
}

/// The trace under the line numbers of the method's counterpart.
fn renumbered(trace: &Trace, from: &Method, to: &Method) -> Trace {
    let line = |&(number, count): &(u32, u32)| {
        let position = from.lines.binary_search_by_key(&number, |line| line.number).ok()?;
        Some((to.lines.get(position)?.number, count))
    };
    match to.unmeasured {
        Some(_) => Trace::default(),
        None => Trace { lines: trace.lines.iter().filter_map(line).collect(), ..trace.clone() },
    }
}
