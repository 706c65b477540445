//! Adds up the work that belongs to no test, by its kind and its module.

use std::collections::BTreeMap;

use suitescope_profile::{ModuleIndex, SharedKind, SharedWork};
use suitescope_recording::ScopeKind;

use crate::activity::{Activity, SharedScope};
use crate::contexts::Contexts;
use crate::ledger::{Ledger, Scopes, Work};
use crate::replay::Replay;

#[derive(Default)]
pub struct Shared(BTreeMap<(SharedKind, ModuleIndex), Work>);

impl Shared {
    /// Comes after the JVM's tests, whose modules say whom the work may have served.
    pub fn add(&mut self, activity: &Activity, replay: &Replay, scopes: &mut Scopes, ledger: &mut Ledger) {
        let contexts = Contexts::of(activity);
        for (&id, scope) in &activity.shared {
            // A scope is also declared for a read that turns out to be none.
            if !scopes.has_work(id) {
                continue;
            }
            let work = ledger.add_up(scopes, id);
            match contexts.users(id) {
                Some(classes) => {
                    for &class in classes {
                        self.add_work(SharedKind::Context(class.into()), &work, replay, ledger);
                    }
                }
                None => self.add_work(kind_of(scope), &work, replay, ledger),
            }
        }
        if let Some(work) = scopes.take_cached_reads() {
            self.add_work(SharedKind::Unowned, &work, replay, ledger);
        }
    }

    fn add_work(&mut self, kind: SharedKind, work: &Work, replay: &Replay, ledger: &mut Ledger) {
        for module in modules_served(&kind, replay) {
            ledger.add_repeat(self.0.entry((kind.clone(), module)).or_default(), work.clone());
        }
    }

    pub fn into_work(self) -> Vec<SharedWork> {
        let mut all = Vec::new();
        for ((kind, module), Work { calls, helpers, reads }) in self.0 {
            let methods = calls.iter().map(|call| (call.method, call.trace)).collect();
            all.push(SharedWork { kind, module, methods, helpers, reads });
        }
        all
    }
}

fn kind_of(scope: &SharedScope) -> SharedKind {
    match scope.kind {
        ScopeKind::Fixture if !scope.class.is_empty() => SharedKind::Fixture(scope.class.clone()),
        ScopeKind::Fixture | ScopeKind::Startup => SharedKind::Startup,
        ScopeKind::Initializer => SharedKind::Initializer(scope.class.clone()),
        ScopeKind::Unowned => SharedKind::Unowned,
    }
}

fn modules_served(kind: &SharedKind, replay: &Replay) -> Vec<ModuleIndex> {
    match kind {
        SharedKind::Fixture(class) | SharedKind::Context(class) => vec![replay.module(class)],
        _ if replay.tested_modules.is_empty() => vec![replay.usual_module],
        _ => replay.tested_modules.iter().copied().collect(),
    }
}
