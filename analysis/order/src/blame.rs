//! Names the state through which a cause reaches a test, and the lines that write it.

use std::collections::BTreeSet;

use crate::findings::Write;
use crate::lab::Lab;
use crate::sharing::{Place, Sharing, State, Store, Weight};
use crate::stage::Stopped;
use crate::suite::At;

/// Each property or other global that a cause changes takes a JVM to check, so only this many are.
const MOST_GLOBALS: usize = 8;

/// Some tests that turn another's outcome around.
#[derive(Clone, Debug)]
pub(crate) struct Effect {
    pub test: At,
    pub cause: Vec<At>,
    /// The cause and the test, as they run.
    pub order: Vec<At>,
    /// The test's outcome in that order.
    pub has_passed: bool,
}

pub(crate) struct Blame<'a> {
    pub lab: &'a Lab<'a>,
    pub sharing: &'a Sharing,
}

impl Blame<'_> {
    /// The properties, the locale or the time zone that the effect depends on: put back after each test, it is gone.
    pub fn globals(&self, effect: &Effect) -> Result<Vec<State>, Stopped> {
        let mut suspects = BTreeSet::new();
        for &test in &effect.cause {
            let evidence = self.lab.evidence();
            let in_this_order = evidence.of(test).iter().filter(|it| it.trial.order == effect.order);
            suspects.extend(in_this_order.flat_map(|it| it.step().changed.clone()));
            // Asking a JVM for its time zone would fix it, so no run shows that.
            let zone = State::Global("time-zone".into());
            if self.sharing.stores[test].iter().any(|store| store.state == zone) {
                suspects.insert("time-zone".into());
            }
        }
        let mut globals = Vec::new();
        for name in suspects.iter().take(MOST_GLOBALS) {
            let run = self.lab.stage.run(&effect.order, Some(name))?;
            if run.verdict_of(effect.test).has_passed() == Some(!effect.has_passed) {
                globals.push(State::Global(name.as_str().into()));
            }
        }
        Ok(globals)
    }

    /// The fields that the cause writes and the test reads.
    ///
    /// A store that the recorded run did not make counts only where nothing else explains a test's part in the cause.
    pub fn fields(&self, effect: &Effect, globals: &[State]) -> Vec<State> {
        let mut fields = BTreeSet::new();
        for &test in &effect.cause {
            let stores = self.sharing.between(self.lab.suite, test, effect.test);
            let of_fields = stores.filter(|store| matches!(store.state, State::Field(_)));
            let (possible, made): (Vec<_>, Vec<_>) = of_fields.partition(|store| store.weight == Weight::Possible);
            let counted = if made.is_empty() && globals.is_empty() { possible } else { made };
            fields.extend(counted.into_iter().map(|store| store.state.clone()));
        }
        fields.into_iter().collect()
    }

    /// For each state, and each test of the cause that writes it, one line.
    pub fn writes(&self, cause: &[At], states: &[State]) -> Vec<Write> {
        let mut writes = BTreeSet::new();
        for state in states {
            for place in cause.iter().filter_map(|&test| self.place(test, state)) {
                writes.insert(Write {
                    state: name_of(state),
                    file: place.file.to_string(),
                    line: place.line,
                    source: None,
                });
            }
        }
        writes.into_iter().collect()
    }

    /// Of a test's stores, the one that the fewest others make too: a fixture's reset is not what pollutes.
    fn place(&self, test: At, state: &State) -> Option<&Place> {
        let into = |state: &State| {
            let placed = self.sharing.stores[test].iter().filter(|store| store.place.is_some());
            Vec::from_iter(placed.filter(|store| store.state == *state))
        };
        let mut stores = into(state);
        if stores.is_empty() && name_of(state).starts_with("property:") {
            stores = into(&State::SomeProperty);
        }
        let makers = |store: &Store| self.sharing.stores.iter().filter(|others| others.contains(store)).count();
        stores.into_iter().min_by_key(|store| (store.weight == Weight::Possible, makers(store)))?.place.as_ref()
    }
}

/// Empty for what has no name.
pub(crate) fn name_of(state: &State) -> String {
    match state {
        State::Field(name) | State::Global(name) => name.to_string(),
        State::SomeProperty | State::Files | State::Unseen => String::new(),
    }
}
