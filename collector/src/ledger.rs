//! Turns each JVM's own method ids and probe bits into the profile's methods and helpers, and adds work up.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_classfile::probe::{Edge, Probe};
use suitescope_classfile::{ClassFile, text};
use suitescope_profile::{Call, ClassIndex, Helper, HelperIndex, MethodIndex, Profile, ReadIndex, Role};
use suitescope_recording::{Measure, ProbeSite, ScopeId};

use crate::activity::{Count, Hit};
use crate::coverage::inlined::InlinedLines;
use crate::inventory::Inventory;
use crate::jvm::RecordedJvm;
use crate::reads::ScopeReads;
use crate::traces::{ProbeSets, SetIndex};
use crate::unmeasured::Unmeasured;

/// What a test or a shared scope ran. Its indexes are provisional until [`Ledger::finish`]: a call's `trace` is a
/// [`SetIndex`], and helpers and reads are numbered as they come.
#[derive(Clone, Default)]
pub struct Work {
    pub calls: Vec<Call>,
    pub helpers: Vec<HelperIndex>,
    pub reads: Vec<ReadIndex>,
}

/// The work of one JVM, which [`Ledger::add_up`] takes out scope by scope.
pub struct Scopes {
    counts: FxHashMap<ScopeId, Vec<Count>>,
    reads: ScopeReads,
    /// By hit.
    targets: Vec<Target>,
    receiver_cap: u32,
}

impl Scopes {
    /// Whether the scope ran or read anything of the project's.
    pub fn has_work(&self, scope: ScopeId) -> bool {
        self.counts.contains_key(&scope) || self.reads.contains_key(&Some(scope))
    }

    /// Takes out what libraries read once for all tests, if anything.
    pub fn take_cached_reads(&mut self) -> Option<Work> {
        Some(Work { reads: self.reads.remove(&None)?, ..Work::default() })
    }
}

/// What a [`Hit`] is in the profile.
#[derive(Clone, Copy)]
enum Target {
    Method(MethodIndex, SetIndex),
    Helper(HelperIndex),
    Unknown,
}

/// A method, by its position in its class file.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Place {
    class: ClassIndex,
    position: usize,
}

/// What the work of all JVMs refers to.
#[derive(Default)]
pub struct Ledger {
    sets: ProbeSets,
    helpers: FxHashMap<Place, HelperIndex>,
    unmeasured: Unmeasured,
    /// By method.
    is_constructor: Vec<bool>,
    pub notices: Vec<String>,
}

impl Ledger {
    pub fn open(inventory: &Inventory, unmeasured: Unmeasured) -> Self {
        let is_constructor = inventory.methods.iter().map(|method| method.name == "<init>").collect();
        Self { unmeasured, is_constructor, ..Self::default() }
    }

    /// Looks up every hit of the JVM with this number, so all count toward the run, whatever becomes of their scopes.
    pub fn translate(
        &mut self,
        inventory: &Inventory,
        number: usize,
        jvm: &RecordedJvm,
        hits: &[Hit],
        counts: FxHashMap<ScopeId, Vec<Count>>,
        reads: ScopeReads,
    ) -> Scopes {
        let classes = jvm.classes.iter().zip(&inventory.loaded[number]);
        let by_first_id: BTreeMap<_, _> = classes.map(|(class, index)| (class.first_method, (class, index))).collect();
        let targets = hits.iter().map(|hit| {
            let (first_id, &(class, &index)) = by_first_id.range(..=hit.method).next_back()?;
            let place = Place { class: index?, position: (hit.method - first_id) as usize };
            Some(self.target(inventory, place, class.recorded.methods.get(place.position)?, &hit.bits))
        });
        let targets = targets.map(|target| target.unwrap_or(Target::Unknown)).collect();
        Scopes { counts, reads, targets, receiver_cap: jvm.header.receivers }
    }

    fn target(&mut self, inventory: &Inventory, place: Place, measure: &Measure, bits: &[u64]) -> Target {
        if inventory.classes[place.class as usize].role == Role::Test {
            let next = self.helpers.len() as HelperIndex;
            return Target::Helper(*self.helpers.entry(place).or_insert(next));
        }
        let Some(method) = inventory.method_in(place.class, place.position) else { return Target::Unknown };
        if let Measure::Probed { outgrew_jit: true, .. } = measure {
            let id = &inventory.methods[method as usize].id;
            self.notices.push(format!(
                "{id} is too long for the JIT with its probes; if that is slow, add -XX:-DontCompileHugeMethods"
            ));
        }
        self.unmeasured.note_entry(method, measure);
        Target::Method(method, self.sets.intern(method, probes_hit(measure, bits)))
    }

    /// The test classes of which any method was entered.
    pub fn entered_test_classes(&self) -> FxHashSet<ClassIndex> {
        self.helpers.keys().map(|place| place.class).collect()
    }

    /// Takes out what all threads did in one scope.
    pub fn add_up(&mut self, scopes: &mut Scopes, scope: ScopeId) -> Work {
        let counts = scopes.counts.remove(&scope).unwrap_or_default();
        let reads = scopes.reads.remove(&Some(scope)).unwrap_or_default();
        let mut work = Work { calls: Vec::with_capacity(counts.len()), helpers: Vec::new(), reads };
        for Count { hit, receivers, calls, calls_before_assertion } in counts {
            match scopes.targets[hit as usize] {
                Target::Method(method, trace) => {
                    work.calls.push(Call { method, trace, calls, calls_before_assertion, receivers });
                }
                Target::Helper(helper) => work.helpers.push(helper),
                Target::Unknown => {}
            }
        }
        self.fold(&mut work, |sum, more| {
            sum.calls = sum.calls.saturating_add(more.calls);
            sum.calls_before_assertion = sum.calls_before_assertion.saturating_add(more.calls_before_assertion);
            // Each record has the receivers of the whole scope so far.
            sum.receivers = sum.receivers.max(more.receivers);
        });
        // A method that was already running when the scope began was not called by it.
        work.calls.retain(|call| call.calls > 0);
        // A constructor may not hand its `this` to the agent, and each call has a new one.
        for call in work.calls.iter_mut().filter(|call| self.is_constructor[call.method as usize]) {
            call.receivers = call.calls.min(scopes.receiver_cap.into()) as u32;
        }
        work
    }

    /// Unites the coverage, and keeps each method's counts from the first that entered it.
    pub fn add_repeat(&mut self, first: &mut Work, repeat: Work) {
        first.calls.extend(repeat.calls);
        first.helpers.extend(repeat.helpers);
        first.reads.extend(repeat.reads);
        self.fold(first, |_, _| {});
    }

    /// Sorts the work, and leaves one call for each method.
    fn fold(&mut self, work: &mut Work, add_counts: impl Fn(&mut Call, &Call)) {
        work.helpers.sort_unstable();
        work.helpers.dedup();
        work.reads.sort_unstable();
        work.reads.dedup();
        work.calls.sort_by_key(|call| call.method);
        work.calls.dedup_by(|later, earlier| {
            let is_same = later.method == earlier.method;
            if is_same {
                earlier.trace = self.sets.unite(earlier.trace, later.trace);
                add_counts(earlier, later);
            }
            is_same
        });
    }

    /// Fills in the methods' lines and coverage, the traces and the helpers, and gives all work its final indexes.
    pub fn finish(self, profile: &mut Profile) {
        for (index, method) in (0..).zip(&mut profile.methods) {
            method.unmeasured = self.unmeasured.reason(index);
        }
        let classes: Vec<_> = profile.classes.par_iter().map(|class| ClassFile::parse(&class.bytes).ok()).collect();

        let inlined = InlinedLines::of(profile);
        let inlined_in = |class: ClassIndex| inlined.in_class(&profile.classes[class as usize]);
        let traces = self.sets.into_traces(&mut profile.methods, &classes, inlined_in);
        profile.traces = traces.distinct;
        let of_tests = profile.tests.iter_mut().flat_map(|test| &mut test.calls).map(|call| &mut call.trace);
        let of_shared = profile.shared.iter_mut().flat_map(|work| &mut work.methods).map(|(_, trace)| trace);
        for trace in of_tests.chain(of_shared) {
            *trace = traces.of_set[*trace as usize];
        }

        let mut final_index = vec![0; self.helpers.len()];
        for (place, provisional) in BTreeMap::from_iter(self.helpers) {
            final_index[provisional as usize] = profile.helpers.len() as HelperIndex;
            profile.helpers.push(helper_at(place, &classes));
        }
        let of_tests = profile.tests.iter_mut().map(|test| &mut test.helpers);
        for helpers in of_tests.chain(profile.shared.iter_mut().map(|work| &mut work.helpers)) {
            for helper in helpers.iter_mut() {
                *helper = final_index[*helper as usize];
            }
            helpers.sort_unstable();
        }
    }
}

fn helper_at(Place { class, position }: Place, classes: &[Option<ClassFile>]) -> Helper {
    match classes[class as usize].as_ref().and_then(|parsed| parsed.methods.get(position)) {
        Some(method) => Helper { class, name: text(method.name).into(), descriptor: text(method.descriptor).into() },
        None => Helper { class, ..Helper::default() },
    }
}

fn probes_hit(measure: &Measure, bits: &[u64]) -> Vec<Probe> {
    let Measure::Probed { probes: sites, .. } = measure else { return Vec::new() };
    let mut probes = Vec::new();
    for (index, &ProbeSite { instruction, branch }) in sites.iter().enumerate() {
        if bits.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1) {
            probes.push(match branch {
                Some(branch) => Probe::Taken(Edge { source: instruction, branch }),
                None => Probe::Reached(instruction),
            });
        }
    }
    probes
}
