//! Adds up the work that belongs to no test, by its kind and its module.

use std::collections::BTreeMap;

use suitescope_profile::{ModuleIndex, SharedKind, SharedWork};
use suitescope_recording::{ScopeId, ScopeKind};

use crate::activity::SharedScope;
use crate::ledger::{Ledger, Scopes, Work};
use crate::replay::Replay;

#[derive(Default)]
pub struct Shared(BTreeMap<(SharedKind, ModuleIndex), Work>);

impl Shared {
    /// Comes after the JVM's tests, whose modules say whom the work may have served.
    pub fn add(
        &mut self,
        shared: &BTreeMap<ScopeId, SharedScope>,
        replay: &Replay,
        scopes: &mut Scopes,
        ledger: &mut Ledger,
    ) {
        for (&id, scope) in shared {
            let work = ledger.add_up(scopes, id);
            let kind = kind_of(scope);
            for module in modules_served(&kind, replay) {
                ledger.add_repeat(self.0.entry((kind.clone(), module)).or_default(), work.clone());
            }
        }
    }

    pub fn into_work(self) -> Vec<SharedWork> {
        let mut all = Vec::new();
        for ((kind, module), Work { calls, helpers }) in self.0 {
            let methods = calls.iter().map(|call| (call.method, call.trace)).collect();
            all.push(SharedWork { kind, module, methods, helpers, reads: Vec::new() });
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
