//! Says which test classes used the Spring context that a start-up scope loaded.

use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_profile::class_names::is_within;
use suitescope_recording::ScopeId;

use crate::activity::{Activity, ContextUse, Event};

/// Those of one JVM.
pub struct Contexts<'a> {
    uses: &'a FxHashMap<ScopeId, ContextUse>,
    /// By context, the classes that got it or one of its descendants.
    users: FxHashMap<u32, BTreeSet<&'a str>>,
    /// The users that have no tests, and so got it for tests that cannot be told.
    untested: FxHashSet<&'a str>,
}

impl<'a> Contexts<'a> {
    pub fn of(activity: &'a Activity) -> Self {
        let mut users = FxHashMap::<u32, BTreeSet<&str>>::default();
        let mut untested = FxHashSet::default();
        for ContextUse { class, contexts } in activity.contexts.values() {
            untested.insert(class.as_str());
            for &context in contexts {
                users.entry(context).or_default().insert(class);
            }
        }
        let tested: FxHashSet<&str> = activity.events.iter().filter_map(class_of).collect();
        untested.retain(|user| user.is_empty() || !tested.iter().any(|class| is_within(class, user)));
        Self { uses: &activity.contexts, users, untested }
    }

    /// `None` if the scope got no context, or not all its users are known.
    pub fn users(&self, scope: ScopeId) -> Option<&BTreeSet<&'a str>> {
        let users = &self.users[self.uses.get(&scope)?.contexts.first()?];
        if users.iter().any(|user| self.untested.contains(user)) { None } else { Some(users) }
    }
}

fn class_of(event: &Event) -> Option<&str> {
    match event {
        Event::Test(attempt) => Some(&attempt.name.class),
        Event::Group(group) => Some(&group.class),
        Event::Reruns(_) => None,
    }
}
