//! Drafts a row's edit, to see what it buys.

use std::time::Duration;

use suitescope_patch::{Draft, Made};

use super::model::{Advice, Kind, Objection, Saving};
use crate::suite::Suite;

/// With more parameters than this, a reader can no longer tell which value is which.
const MOST_PARAMETERS: usize = 4;

/// From so many copies up, fewer tokens make up for the lines that a new method's head and braces take.
const MANY_COPIES: usize = 3;

/// Fills in the saving, and any objection.
pub(super) fn weigh(suite: &Suite, advice: &mut Advice) {
    let made = match suite.edit_for(advice).and_then(|edit| Draft::default().apply(&edit)) {
        Ok(made) => made,
        Err(obstacle) => return advice.objection = Some(Objection::Unwritable(obstacle)),
    };
    let saving = Saving { lines: made.lines_saved(), time: time_saved(suite, advice, &made) };
    let is_shorter = saving.lines > 0 || (made.fates.len() >= MANY_COPIES && made.tokens_saved() > 0);
    advice.saving = Some(saving);
    advice.objection = match advice.kind() {
        // A move is for whoever looks for the test, and saves nothing.
        Kind::MoveTest => None,
        _ if !is_shorter => Some(Objection::NoShorter),
        Kind::Duplicate if made.indirections > MOST_PARAMETERS => Some(Objection::ManyParameters(made.indirections)),
        Kind::ExtractFixture if made.indirections > 0 => Some(Objection::ManyFields(made.indirections)),
        _ => None,
    };
}

/// That of the tests that go, with all their cases and in every class that runs them.
fn time_saved(suite: &Suite, advice: &Advice, made: &Made) -> Duration {
    let is_dropped = |row| {
        let name = suite.declared_name(row);
        made.fates.iter().any(|fate| fate.becomes.is_none() && Some(&fate.test) == name.as_ref())
    };
    let dropped = advice.sites().into_iter().filter(|site| is_dropped(site.row));
    let rows = dropped.flat_map(|site| &suite.declaration(site.row).rows);
    Duration::from_nanos(rows.map(|&row| suite.profile.test(row).duration_ns).sum())
}
