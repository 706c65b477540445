//! One file for each kind of edit.

mod cases;
mod drop;
mod files;
mod merge;
mod relocate;
mod set_up;
mod shared;

pub(crate) use files::Files;
use files::Outcome;

use crate::edit::Edit;
use crate::obstacle::Obstacle;

pub(crate) fn make(edit: &Edit, files: &mut Files) -> Result<Outcome, Obstacle> {
    match edit {
        Edit::Drop(tests) => each(tests, |test| drop::make(test, files)),
        Edit::Merge { sets, parameter_names } => each(sets, |set| merge::make(set, parameter_names, files)),
        Edit::ShareSetUp { tests, length } => set_up::make(tests, *length, files),
        Edit::Move { test, to, after } => relocate::make(test, to, after, files),
    }
}

/// Makes the parts that can be made. If none can, the first one's obstacle is the edit's.
fn each<T>(parts: &[T], mut make: impl FnMut(&T) -> Result<Outcome, Obstacle>) -> Result<Outcome, Obstacle> {
    let mut whole = Outcome::default();
    let mut first_obstacle = None;
    for part in parts {
        match make(part) {
            Ok(outcome) => {
                whole.fates.extend(outcome.fates);
                whole.indirections = whole.indirections.max(outcome.indirections);
            }
            Err(obstacle) => first_obstacle = first_obstacle.or(Some(obstacle)),
        }
    }
    if whole.fates.is_empty() { Err(first_obstacle.unwrap_or(Obstacle::SourcesDiffer)) } else { Ok(whole) }
}
