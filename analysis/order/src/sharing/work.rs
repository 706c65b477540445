//! Adds up what a test touches: in its own work, in its class's fixtures, and in the initialisers that it sets off.

use std::collections::BTreeSet;

use rustc_hash::FxHashMap;
use suitescope_bytecode::normal::Normaliser;
use suitescope_bytecode::state::Graph;
use suitescope_classfile::{binary_name, internal_name};
use suitescope_profile::class_names::{enclosing, top_level};
use suitescope_profile::{
    HelperIndex, MethodIndex, ModuleIndex, Profile, ReadIndex, Role, SharedKind, Target, TraceIndex,
};

use super::code::{self, MethodTouches};
use super::table::{Sharing, State, Store, Weight};
use crate::suite::{Suite, Test};

/// What all work of a profile touched.
pub struct Touches<'p> {
    profile: &'p Profile,
    graph: Graph<'p, 'p>,
    /// By node.
    methods: Vec<MethodTouches<'p>>,
    /// By module and class.
    fixtures: FxHashMap<(ModuleIndex, &'p str), Vec<Touched<'p>>>,
    /// By module and internal name.
    initialisers: FxHashMap<(ModuleIndex, Vec<u8>), Touched<'p>>,
}

/// One piece of work, as the profile has it.
struct Work<'w> {
    methods: Vec<(MethodIndex, TraceIndex)>,
    helpers: &'w [HelperIndex],
    reads: &'w [ReadIndex],
    /// The class that it initialises. What it stores there is only the state that every test starts from.
    initialised: Option<&'w str>,
}

#[derive(Clone, Default)]
struct Touched<'p> {
    reads: BTreeSet<State>,
    stores: BTreeSet<Store>,
    initialises: BTreeSet<&'p [u8]>,
}

impl<'p> Touched<'p> {
    fn add(&mut self, other: &Self) {
        self.reads.extend(other.reads.iter().cloned());
        self.stores.extend(other.stores.iter().cloned());
        self.initialises.extend(&other.initialises);
    }

    fn with_stores(self, change: impl Fn(Store) -> Store) -> Self {
        Self { stores: self.stores.into_iter().map(change).collect(), ..self }
    }
}

impl<'p> Touches<'p> {
    /// `classes` are the profile's.
    pub fn of(profile: &'p Profile, classes: &'p Normaliser<'p>) -> Self {
        let graph = Graph::of(profile, classes);
        let methods = code::of_methods(&graph);
        let mut touches = Self { profile, graph, methods, fixtures: <_>::default(), initialisers: <_>::default() };
        for shared in &profile.shared {
            let work = Work {
                methods: shared.methods.clone(),
                helpers: &shared.helpers,
                reads: &shared.reads,
                initialised: None,
            };
            match &shared.kind {
                SharedKind::Fixture(class) | SharedKind::Context(class) => {
                    let touched = touches.touched(&work).with_stores(|store| Store { is_class_wide: true, ..store });
                    touches.fixtures.entry((shared.module, class)).or_default().push(touched);
                }
                SharedKind::Initializer(class) => {
                    // Whichever test comes first sets off a program's initialiser or fills a cache, so none is more to blame.
                    let is_tests = profile.class_named(class).is_some_and(|class| class.role == Role::Test);
                    let touched = touches.touched(&Work { initialised: Some(class), ..work }).with_stores(|store| {
                        let is_own = is_tests && store.weight == Weight::Plain;
                        let weight = if is_own { Weight::Plain } else { Weight::Possible };
                        Store { is_class_wide: is_tests, weight, ..store }
                    });
                    touches.initialisers.entry((shared.module, internal_name(class))).or_default().add(&touched);
                }
                SharedKind::Startup | SharedKind::Unowned => {}
            }
        }
        touches
    }

    pub fn sharing_in(&self, suite: &Suite) -> Sharing {
        let all: Vec<_> = suite.tests.iter().map(|test| self.of_test(suite.module, test)).collect();
        let written: BTreeSet<State> = all.iter().flat_map(|it| &it.stores).map(|store| store.state.clone()).collect();
        let reads = all.iter().map(|touched| touched.reads.intersection(&written).cloned().collect()).collect();
        Sharing { reads, stores: all.into_iter().map(|touched| touched.stores).collect() }
    }

    fn of_test(&self, module: ModuleIndex, test: &Test) -> Touched<'p> {
        let mut touched = Touched::default();
        for row in test.rows.iter().map(|&row| self.profile.test(row)) {
            let methods = row.calls.iter().map(|call| (call.method, call.trace)).collect();
            touched.add(&self.touched(&Work { methods, helpers: &row.helpers, reads: &row.reads, initialised: None }));
        }
        for class in enclosing(&test.class) {
            self.fixtures.get(&(module, class)).into_iter().flatten().for_each(|fixture| touched.add(fixture));
            touched.initialises.extend(self.graph.classes.ancestry(&internal_name(class)).iter().map(|it| it.name));
        }
        let mut pending = Vec::from_iter(touched.initialises.clone());
        while let Some(class) = pending.pop() {
            if let Some(initialiser) = self.initialisers.get(&(module, class.to_vec())) {
                pending.extend(initialiser.initialises.difference(&touched.initialises));
                touched.add(initialiser);
            }
        }
        touched
    }

    fn touched(&self, work: &Work) -> Touched<'p> {
        let traced = work.methods.iter().filter_map(|&(method, trace)| Some((self.graph.of_method(method)?, trace)));
        let traces: FxHashMap<_, _> = traced.collect();
        let mut touched = Touched::default();
        for node in self.graph.entered(work.methods.iter().map(|&(method, _)| method), work.helpers) {
            let method = &self.methods[node];
            touched.reads.extend(method.reads.iter().cloned());
            touched.initialises.extend(&method.initialises);
            // The tests' own code has no probes, so all of a method is taken to have run.
            let ranges =
                traces.get(&node).map(|&trace| &self.profile.trace(trace).instructions[..]).unwrap_or_default();
            for writing in &method.writings {
                let is_initial = work
                    .initialised
                    .zip(writing.owner)
                    .is_some_and(|(initialised, owner)| top_level(initialised) == top_level(&binary_name(owner)));
                if is_initial {
                    continue;
                }
                let has_run = ranges.is_empty() || ranges.iter().any(|range| range.contains(&writing.position));
                touched.stores.insert(Store {
                    state: writing.state.clone(),
                    weight: if has_run { writing.weight } else { Weight::Possible },
                    is_class_wide: false,
                    place: Some(writing.place.clone()),
                });
            }
        }
        if work.reads.iter().any(|&read| matches!(self.profile.reads[read as usize].target, Target::File(_))) {
            touched.reads.insert(State::Files);
        }
        touched
    }
}
