//! Turns each JVM's own method ids and probe bits into the profile's methods, helpers and traces.
//!
//! Until [`Ledger::finish`], a call's `trace` is the number of a set of probes, as sets are easy to unite.

use std::collections::BTreeMap;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use suitescope_classfile::probe::{Edge, Probe};
use suitescope_classfile::{ClassFile, text};
use suitescope_profile::{Call, ClassIndex, Helper, HelperIndex, MethodIndex, Profile, Role, Trace};
use suitescope_recording::{Measure, ProbeSite};

use crate::coverage::{MethodCoverage, member_of};
use crate::inventory::Inventory;
use crate::jvm::{JvmRun, Work};
use crate::unmeasured::Unmeasured;

type ProbeSet = u32;

#[derive(Clone, Copy)]
enum Target {
    Method(MethodIndex, ProbeSet),
    Helper(HelperIndex),
    Unknown,
}

/// What a test or a shared scope did.
#[derive(Clone, Default)]
pub struct Done {
    pub calls: Vec<Call>,
    pub helpers: Vec<HelperIndex>,
}

#[derive(Default)]
pub struct Ledger {
    /// The number of the run that is being replayed.
    run: usize,
    /// By position in that run's [`JvmRun::hits`].
    targets: Vec<Target>,
    /// Each is a class and a position in it. They are numbered as they come, until [`Ledger::finish`] sorts them.
    helpers: FxHashMap<(ClassIndex, usize), HelperIndex>,
    sets: Vec<(MethodIndex, Vec<Probe>)>,
    set_of: FxHashMap<(MethodIndex, Vec<Probe>), ProbeSet>,
    unions: FxHashMap<(ProbeSet, ProbeSet), ProbeSet>,
    unmeasured: Unmeasured,
    is_constructor: Vec<bool>,
    pub notices: Vec<String>,
}

impl Ledger {
    pub fn open(inventory: &Inventory, unmeasured: Unmeasured) -> Self {
        let is_constructor = inventory.methods.iter().map(|method| method.name == "<init>").collect();
        let (targets, helpers, sets, set_of, unions, notices) = Default::default();
        Self { run: 0, targets, helpers, sets, set_of, unions, unmeasured, is_constructor, notices }
    }

    /// Prepares to add up the work of this run, and of no other.
    pub fn turn_to(&mut self, inventory: &Inventory, number: usize, run: &JvmRun) {
        let places = places(run, &inventory.loaded[number]).into_iter().zip(&run.hits);
        self.targets = places.map(|(place, (_, bits))| self.target(inventory, place, bits)).collect();
        self.run = number;
    }

    fn target(&mut self, inventory: &Inventory, place: Option<Place>, bits: &[u64]) -> Target {
        let Some(Place { class, position, measure }) = place else { return Target::Unknown };
        if inventory.classes[class as usize].role == Role::Test {
            let next = self.helpers.len() as HelperIndex;
            return Target::Helper(*self.helpers.entry((class, position)).or_insert(next));
        }
        let Some(method) = inventory.method_in(class, position) else { return Target::Unknown };
        if let Measure::Probed { outgrew_jit: true, .. } = measure {
            let id = &inventory.methods[method as usize].id;
            self.notices.push(format!(
                "{id} is too long for the JIT with its probes; if that is slow, add -XX:-DontCompileHugeMethods"
            ));
        }
        self.unmeasured.note_entry(method, measure);
        Target::Method(method, self.intern(method, probes_hit(measure, bits)))
    }

    /// The test classes of which any method was entered.
    pub fn entered_classes(&self) -> rustc_hash::FxHashSet<ClassIndex> {
        self.helpers.keys().map(|&(class, _)| class).collect()
    }

    fn intern(&mut self, method: MethodIndex, mut probes: Vec<Probe>) -> ProbeSet {
        probes.sort_unstable();
        probes.dedup();
        *self.set_of.entry((method, probes)).or_insert_with_key(|key| {
            self.sets.push(key.clone());
            self.sets.len() as ProbeSet - 1
        })
    }

    fn unite(&mut self, one: ProbeSet, other: ProbeSet) -> ProbeSet {
        if let Some(known) = (one == other).then_some(one).or_else(|| self.unions.get(&(one, other)).copied()) {
            return known;
        }
        let ((method, first), (_, second)) = (&self.sets[one as usize], &self.sets[other as usize]);
        let union = self.intern(*method, [&first[..], second].concat());
        self.unions.insert((one, other), union);
        union
    }

    /// Adds up the work records of one scope.
    pub fn add_up(&mut self, run: usize, work: &[Work], receiver_cap: u32) -> Done {
        assert_eq!(run, self.run, "a run's work is added up while it is that run's turn");
        let mut done = Done { calls: Vec::with_capacity(work.len()), helpers: Vec::new() };
        for &Work { hit, receivers, calls, calls_before_assertion } in work {
            match self.targets[hit as usize] {
                Target::Method(method, trace) => {
                    done.calls.push(Call { method, trace, calls, calls_before_assertion, receivers })
                }
                Target::Helper(helper) => done.helpers.push(helper),
                Target::Unknown => {}
            }
        }
        self.fold(&mut done, |sum, more| {
            sum.calls = sum.calls.saturating_add(more.calls);
            sum.calls_before_assertion = sum.calls_before_assertion.saturating_add(more.calls_before_assertion);
            sum.receivers = sum.receivers.max(more.receivers);
        });
        // A method that was already running when the scope began was not called by it.
        done.calls.retain(|call| call.calls > 0);
        for call in done.calls.iter_mut().filter(|call| self.is_constructor[call.method as usize]) {
            call.receivers = call.calls.min(receiver_cap.into()) as u32;
        }
        done
    }

    /// Unites the coverage, and keeps each method's counts from the first that entered it.
    pub fn add_repeat(&mut self, first: &mut Done, repeat: Done) {
        first.calls.extend(repeat.calls);
        first.helpers.extend(repeat.helpers);
        self.fold(first, |_, _| {});
    }

    fn fold(&mut self, done: &mut Done, add_counts: impl Fn(&mut Call, &Call)) {
        done.helpers.sort_unstable();
        done.helpers.dedup();
        done.calls.sort_by_key(|call| call.method);
        done.calls.dedup_by(|later, earlier| {
            let is_same = later.method == earlier.method;
            if is_same {
                earlier.trace = self.unite(earlier.trace, later.trace);
                add_counts(earlier, later);
            }
            is_same
        });
    }

    /// Fills in the methods' lines and coverage, the helpers and the traces, and points all calls at their traces.
    pub fn finish(self, profile: &mut Profile) {
        let mut sets_of = vec![Vec::new(); profile.methods.len()];
        for (set, (method, probes)) in self.sets.iter().enumerate() {
            sets_of[*method as usize].push((set, probes.as_slice()));
        }
        let classes: Vec<_> = profile.classes.par_iter().map(|class| ClassFile::parse(&class.bytes).ok()).collect();
        let measure = |(index, method): (usize, &mut suitescope_profile::Method)| {
            method.unmeasured = self.unmeasured.reason(index as MethodIndex);
            measure(method, classes[method.class as usize].as_ref(), sets_of[index].iter().map(|&(_, probes)| probes))
        };
        let traces: Vec<Vec<Trace>> = profile.methods.par_iter_mut().enumerate().map(measure).collect();

        let mut trace_of = vec![0; self.sets.len()];
        for (sets, traces) in sets_of.iter().zip(traces) {
            let mut distinct = FxHashMap::default();
            for (&(set, _), trace) in sets.iter().zip(traces) {
                trace_of[set] = *distinct.entry(trace).or_insert_with_key(|trace| {
                    profile.traces.push(trace.clone());
                    profile.traces.len() as u32 - 1
                });
            }
        }
        let calls = profile.tests.iter_mut().flat_map(|test| &mut test.calls).map(|call| &mut call.trace);
        for trace in calls.chain(profile.shared.iter_mut().flat_map(|work| &mut work.methods).map(|(_, trace)| trace)) {
            *trace = trace_of[*trace as usize];
        }
        let helper = |&(class, position): &(ClassIndex, usize)| {
            let method = classes[class as usize].as_ref().and_then(|parsed| parsed.methods.get(position));
            let (name, descriptor) =
                method.map(|m| (text(m.name).into(), text(m.descriptor).into())).unwrap_or_default();
            Helper { class, name, descriptor }
        };
        let helpers = BTreeMap::from_iter(self.helpers);
        profile.helpers = helpers.keys().map(helper).collect();
        renumber_helpers(profile, helpers.into_values().collect());
    }
}

/// Gives each helper the number of its place in `order`.
fn renumber_helpers(profile: &mut Profile, order: Vec<HelperIndex>) {
    let mut place_of = vec![0; order.len()];
    (0..).zip(order).for_each(|(place, helper)| place_of[helper as usize] = place);
    let of_tests = profile.tests.iter_mut().map(|test| &mut test.helpers);
    for helpers in of_tests.chain(profile.shared.iter_mut().map(|work| &mut work.helpers)) {
        helpers.iter_mut().for_each(|helper| *helper = place_of[*helper as usize]);
        helpers.sort_unstable();
    }
}

/// A method, by its position in its class, and how one JVM measured it.
struct Place<'r> {
    class: ClassIndex,
    position: usize,
    measure: &'r Measure,
}

/// The place of each of the run's hits.
fn places<'r>(run: &'r JvmRun, loaded: &[Option<ClassIndex>]) -> Vec<Option<Place<'r>>> {
    let by_first_id: BTreeMap<_, _> =
        run.classes.iter().zip(loaded).map(|(c, index)| (c.first_method, (c, index))).collect();
    let place = |&(id, _): &(u32, _)| {
        let (first, &(class, index)) = by_first_id.range(..=id).next_back()?;
        let position = (id - first) as usize;
        Some(Place { class: (*index)?, position, measure: class.recorded.methods.get(position)? })
    };
    run.hits.iter().map(place).collect()
}

fn probes_hit(measure: &Measure, bits: &[u64]) -> Vec<Probe> {
    let Measure::Probed { probes, .. } = measure else { return Vec::new() };
    let was_hit = |&(index, _): &(usize, _)| bits.get(index / 64).is_some_and(|word| word >> (index % 64) & 1 == 1);
    let probe = |(_, &ProbeSite { instruction, branch })| match branch {
        Some(branch) => Probe::Taken(Edge { source: instruction, branch }),
        None => Probe::Reached(instruction),
    };
    probes.iter().enumerate().filter(was_hit).map(probe).collect()
}

/// Sets the method's lines and whole coverage, and returns the trace of each set of probes.
fn measure<'p>(
    method: &mut suitescope_profile::Method,
    class: Option<&ClassFile>,
    sets: impl Iterator<Item = &'p [Probe]> + Clone,
) -> Vec<Trace> {
    let found = class.and_then(|class| member_of(class, method).map(|member| (class, member, class.code(member))));
    let (class, member, code) = match found {
        Some((class, member, Ok(Some(code)))) if method.unmeasured.is_none() => (class, member, code),
        _ => {
            method.unmeasured.get_or_insert_with(|| "its code is malformed".into());
            method.covered = sets.clone().next().map(|_| Trace::default());
            return sets.map(|_| Trace::default()).collect();
        }
    };
    let coverage = MethodCoverage::of(class, member, &code);
    method.lines = coverage.lines();
    method.covered = sets.clone().next().map(|_| coverage.trace(&sets.clone().flatten().copied().collect::<Vec<_>>()));
    sets.map(|probes| coverage.trace(probes)).collect()
}
