//! Joins the overheads of several profiles, so that what one run would pay once is there once.

use std::collections::{BTreeSet, HashSet};

use suitescope_profile::class_names::top_level;
use suitescope_profile::{ModuleIndex, Overhead, OverheadKind, Profile};

use super::mapping::Mapping;

/// Adds those of `part` that the whole lacks. Where both paid for the same thing, the whole's figure stands.
pub(super) fn absorb(whole: &mut Vec<Overhead>, part: &Profile, mapping: &Mapping) {
    let known = whole.len();
    let paid: HashSet<_> = whole.iter().filter_map(item_of).collect();
    for overhead in &part.overheads {
        let Some(module) = mapping.module(overhead.module) else { continue };
        let overhead = Overhead { module, ..overhead.clone() };
        let is_paid = match item_of(&overhead) {
            Some(item) => paid.contains(&item),
            None => whole[..known].iter_mut().any(|known| joins_context(known, &overhead)),
        };
        if !is_paid {
            whole.push(overhead);
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Item {
    Fixture,
    Initializer,
    Startup,
}

/// What an overhead paid for, with its module and class. A context has no name, and is known by its users.
fn item_of(overhead: &Overhead) -> Option<(ModuleIndex, String, Item)> {
    match &overhead.kind {
        OverheadKind::Fixture { .. } => Some((overhead.module, overhead.class.clone(), Item::Fixture)),
        OverheadKind::Initializer(class) => Some((overhead.module, class.clone(), Item::Initializer)),
        OverheadKind::Startup => Some((overhead.module, overhead.class.clone(), Item::Startup)),
        OverheadKind::Context { .. } => None,
    }
}

/// If the two have a user in common, `known` gets the users of both.
fn joins_context(known: &mut Overhead, other: &Overhead) -> bool {
    let (OverheadKind::Context { users }, OverheadKind::Context { users: others }) = (&mut known.kind, &other.kind)
    else {
        return false;
    };
    let is_same = known.module == other.module && users.iter().any(|user| others.contains(user));
    if is_same {
        *users = BTreeSet::from_iter(users.iter().chain(others).cloned()).into_iter().collect();
    }
    is_same
}

/// Drops those of classes whose tests are all gone, and sorts the rest.
pub(super) fn fold(profile: &mut Profile) {
    let tested: HashSet<&str> = profile.tests.iter().map(|test| top_level(test.holder())).collect();
    let compiled: HashSet<&str> = profile.classes.iter().map(|class| class.name.as_str()).collect();
    profile.overheads.retain(|overhead| match &overhead.kind {
        OverheadKind::Fixture { members } if members.is_empty() => tested.contains(top_level(&overhead.class)),
        _ => tested.contains(top_level(&overhead.class)) || compiled.contains(overhead.class.as_str()),
    });
    profile.overheads.sort_by(|a, b| (a.module, &a.class, &a.kind).cmp(&(b.module, &b.class, &b.kind)));
}
