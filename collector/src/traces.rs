//! Keeps each distinct set of probes that was hit in a method, and in the end turns the sets into traces.
//!
//! Sets are easy to unite, and there are far fewer of them than calls, so lines are worked out only once for each.

use std::collections::BTreeSet;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use suitescope_classfile::ClassFile;
use suitescope_classfile::probe::Probe;
use suitescope_profile::{ClassIndex, Method, MethodIndex, Trace, TraceIndex};

use crate::coverage::{MethodCoverage, member_of};

/// The number of a set in [`ProbeSets`].
pub type SetIndex = u32;

#[derive(Clone, PartialEq, Eq, Hash)]
struct ProbeSet {
    method: MethodIndex,
    /// Sorted.
    probes: Vec<Probe>,
}

#[derive(Default)]
pub struct ProbeSets {
    sets: Vec<ProbeSet>,
    index_of: FxHashMap<ProbeSet, SetIndex>,
    unions: FxHashMap<(SetIndex, SetIndex), SetIndex>,
}

pub struct Traces {
    /// Each once for its method.
    pub distinct: Vec<Trace>,
    /// By [`SetIndex`]. Several sets can prove the same.
    pub of_set: Vec<TraceIndex>,
}

impl ProbeSets {
    pub fn intern(&mut self, method: MethodIndex, mut probes: Vec<Probe>) -> SetIndex {
        probes.sort_unstable();
        probes.dedup();
        *self.index_of.entry(ProbeSet { method, probes }).or_insert_with_key(|set| {
            self.sets.push(set.clone());
            self.sets.len() as SetIndex - 1
        })
    }

    /// Both are sets of one method.
    pub fn unite(&mut self, one: SetIndex, other: SetIndex) -> SetIndex {
        if one == other {
            return one;
        }
        if let Some(&known) = self.unions.get(&(one, other)) {
            return known;
        }
        let (first, second) = (&self.sets[one as usize], &self.sets[other as usize]);
        let union = self.intern(first.method, [&first.probes[..], &second.probes].concat());
        self.unions.insert((one, other), union);
        union
    }

    /// Also gives the methods their lines and their whole coverage.
    pub fn into_traces(
        self,
        methods: &mut [Method],
        classes: &[Option<ClassFile>],
        inlined: impl Fn(ClassIndex) -> BTreeSet<u32> + Sync,
    ) -> Traces {
        let mut sets_of = vec![Vec::new(); methods.len()];
        for (index, set) in self.sets.iter().enumerate() {
            sets_of[set.method as usize].push(index);
        }
        let by_method = methods.par_iter_mut().zip(&sets_of).map(|(method, sets)| {
            let probes: Vec<_> = sets.iter().map(|&set| self.sets[set].probes.as_slice()).collect();
            measure(method, classes[method.class as usize].as_ref(), inlined(method.class), &probes)
        });
        let by_method: Vec<Vec<Trace>> = by_method.collect();

        let mut all = Traces { distinct: Vec::new(), of_set: vec![0; self.sets.len()] };
        for (sets, traces) in sets_of.iter().zip(by_method) {
            let mut known = FxHashMap::default();
            for (&set, trace) in sets.iter().zip(traces) {
                all.of_set[set] = *known.entry(trace).or_insert_with_key(|trace| {
                    all.distinct.push(trace.clone());
                    all.distinct.len() as TraceIndex - 1
                });
            }
        }
        all
    }
}

/// Sets the method's lines and whole coverage, and returns the trace of each set of probes.
fn measure(method: &mut Method, class: Option<&ClassFile>, inlined: BTreeSet<u32>, sets: &[&[Probe]]) -> Vec<Trace> {
    let was_entered = !sets.is_empty();
    if method.unmeasured.is_none()
        && let Some(class) = class
        && let Some(member) = member_of(class, method)
        && let Ok(Some(code)) = class.code(member)
    {
        let coverage = MethodCoverage::of(class, member, &code).with_inlined(inlined);
        method.lines = coverage.lines();
        method.covered = was_entered.then(|| coverage.trace(&sets.concat()));
        return sets.iter().map(|probes| coverage.trace(probes)).collect();
    }
    method.unmeasured.get_or_insert_with(|| "its code is malformed".into());
    method.covered = was_entered.then(Trace::default);
    vec![Trace::default(); sets.len()]
}
