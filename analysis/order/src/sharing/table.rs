//! Each test's reads and writes, as plain data.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::suite::{At, Suite};

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum State {
    /// `com.acme.Config#cache`, with all that it leads to.
    Field(Arc<str>),
    /// `property:NAME`, `locale` or `time-zone`. Any test may read it, through a library.
    Global(Arc<str>),
    /// A property whose name the code does not show.
    SomeProperty,
    Files,
    /// What a library keeps, or what reflection sets. Any test may read it.
    Unseen,
}

/// How likely a store is to break another test; the likeliest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Weight {
    /// It ran.
    Plain,
    /// It ran, in code that looks at the state first, as a cache's does.
    Guarded,
    /// It may run in another order, or it may have been undone.
    Possible,
}

/// A line of source.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Place {
    pub file: Arc<str>,
    pub line: u32,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Store {
    pub state: State,
    pub weight: Weight,
    /// Whether its class as a whole does it, and so does it for every other test of that class too.
    pub is_class_wide: bool,
    pub place: Option<Place>,
}

/// By a suite's tests.
#[derive(Clone, Debug, Default)]
pub struct Sharing {
    /// Only fields and files.
    pub(crate) reads: Vec<BTreeSet<State>>,
    pub(crate) stores: Vec<BTreeSet<Store>>,
}

/// The tests around one state.
#[derive(Default)]
pub(crate) struct Users {
    /// Those whose store ran, each with its greatest weight.
    pub writers: BTreeMap<At, Weight>,
    pub possible_writers: BTreeSet<At>,
    pub readers: Vec<At>,
}

impl Sharing {
    pub(crate) fn is_read(&self, state: &State, test: At) -> bool {
        !matches!(state, State::Field(_) | State::Files) || self.reads[test].contains(state)
    }

    /// The writer's stores that can make a difference to the reader.
    pub(crate) fn between<'s>(&'s self, suite: &Suite, writer: At, reader: At) -> impl Iterator<Item = &'s Store> {
        let is_one_class = suite.tests[writer].class == suite.tests[reader].class;
        let matters =
            move |store: &&Store| self.is_read(&store.state, reader) && !(store.is_class_wide && is_one_class);
        self.stores[writer].iter().filter(matters)
    }

    /// Each state that some test may write.
    pub(crate) fn users(&self) -> BTreeMap<&State, Users> {
        let mut users = BTreeMap::<&State, Users>::new();
        for (test, stores) in self.stores.iter().enumerate() {
            // A test's stores into one state are sorted by weight.
            for store in stores {
                let users = users.entry(&store.state).or_default();
                if store.weight != Weight::Possible {
                    users.writers.entry(test).or_insert(store.weight);
                } else if !users.writers.contains_key(&test) {
                    users.possible_writers.insert(test);
                }
            }
        }
        for (state, users) in &mut users {
            users.readers = (0..self.reads.len()).filter(|&test| self.is_read(state, test)).collect();
        }
        users
    }

    /// A run has shown that the test leaves this property or the locale changed.
    pub(crate) fn note_change(&mut self, test: At, global: &str) {
        let state = State::Global(global.into());
        self.stores[test].insert(Store { state, weight: Weight::Plain, is_class_wide: false, place: None });
    }
}
