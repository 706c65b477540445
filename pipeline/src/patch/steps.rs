//! From rows of advice to a proved patch.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use suitescope_patch::{Draft, Edit, Made, Patch, Proof};
use suitescope_surgeon::{Advice, Evidence, Kind, Suite};

use super::error::Error;
use super::plan::{Declared, Plan};
use super::proof::Prover;
use super::sift::{Row, sift};
use super::workshop::{Event, Workshop};
use crate::results::Results;

pub struct Request<'a> {
    pub suite: &'a Suite<'a>,
    /// Of that suite.
    pub rows: &'a [Advice],
    /// Whether the user gave the rows by their ids.
    pub are_named: bool,
    pub results: &'a Results,
    pub agent: &'a Path,
    pub on_event: &'a (dyn Fn(Event) + Sync),
}

/// The rows in the order in which their edits are made, with what is known of each so far.
struct Progress {
    /// By [`Row`], the position in the request.
    order: Vec<usize>,
    edits: BTreeMap<Row, Edit>,
    left: BTreeMap<Row, String>,
}

/// Changes none of the user's files.
pub fn patch(request: &Request) -> Result<Patch, Error> {
    let declared = Declared::of(request.suite);
    let mut progress = Progress::drafted(request);
    if progress.edits.is_empty() {
        return Ok(progress.finish(None, None, Vec::new()));
    }
    let workshop = Workshop::new(request.suite.profile(), request.results, request.agent)?;

    let mut may_be_touched = BTreeSet::new();
    for row in progress.rows() {
        let alone = Plan::new(&progress.edits, &[row], &declared);
        match alone.changes.iter().find(|change| !workshop.has(&change.file)) {
            Some(outside) => {
                progress.leave(row, format!("{} is not among the project's own files", outside.file.display()))
            }
            None => may_be_touched.extend(alone.touched.into_keys()),
        }
    }
    if progress.edits.is_empty() {
        return Ok(progress.finish(None, None, Vec::new()));
    }

    let mut prover = Prover::new(workshop, request.suite.profile(), &may_be_touched, request.on_event)?;
    let mut proofs = BTreeMap::new();
    let sifted = sift(progress.rows(), |rows| {
        let verdict = prover.prove(&Plan::new(&progress.edits, rows, &declared))?;
        Ok::<_, Error>(verdict.map(|proof| proofs.insert(rows.to_vec(), proof)).err().unwrap_or_default())
    })?;
    progress.left.extend(sifted.left);
    let plan = Plan::new(&progress.edits, &sifted.kept, &declared);
    Ok(progress.finish(Some(plan), proofs.remove(&sifted.kept), prover.notices.into_iter().collect()))
}

impl Progress {
    /// Leaves the rows whose edit cannot be written even alone.
    fn drafted(request: &Request) -> Self {
        let mut order = Vec::from_iter(0..request.rows.len());
        order.sort_by_key(|&position| turn_of(&request.rows[position]));
        let mut progress = Self { order: order.clone(), edits: BTreeMap::new(), left: BTreeMap::new() };
        for (row, position) in order.into_iter().enumerate() {
            match edit_for(request, &request.rows[position]) {
                Ok(edit) => drop(progress.edits.insert(row, edit)),
                Err(reason) => progress.leave(row, reason),
            }
        }
        progress
    }

    fn rows(&self) -> Vec<Row> {
        self.edits.keys().copied().collect()
    }

    fn leave(&mut self, row: Row, reason: String) {
        self.edits.remove(&row);
        self.left.insert(row, reason);
    }

    fn finish(self, plan: Option<Plan>, proof: Option<Proof>, notices: Vec<String>) -> Patch {
        let (outcomes, changes) = plan.map(|plan| (plan.outcomes, plan.changes)).unwrap_or_default();
        let planned =
            outcomes.into_iter().map(|(row, outcome)| (row, outcome.map_err(|obstacle| obstacle.to_string())));
        let all = planned.chain(self.left.into_iter().map(|(row, reason)| (row, Err(reason))));
        let by_position: BTreeMap<usize, Result<Made, String>> = all.map(|(row, it)| (self.order[row], it)).collect();
        Patch { rows: by_position.into_values().collect(), changes, proof, notices }
    }
}

/// Tests go before others are rewritten, and a test goes before the larger one that holds it. Set-up is shared last,
/// among the tests that are still there.
fn turn_of(advice: &Advice) -> (u8, usize) {
    match advice.kind() {
        Kind::Subsumed => (0, advice.statements.len()),
        Kind::Duplicate => (1, 0),
        Kind::MoveTest => (2, 0),
        Kind::ExtractFixture | Kind::ChecksNothing => (3, 0),
    }
}

fn edit_for(request: &Request, advice: &Advice) -> Result<Edit, String> {
    if matches!(advice.evidence, Evidence::SameText { .. }) && !request.are_named {
        let id = advice.id();
        return Err(format!("a copy was often meant to test something else; `suitescope patch {id}` drops it"));
    }
    let edit = request.suite.edit_for(advice).map_err(|obstacle| obstacle.to_string())?;
    let made = Draft::default().apply(&edit).map_err(|obstacle| obstacle.to_string())?;
    // The sources of a release lie in a jar, and those of a revision in our own checkout.
    let is_users = |file: &Path| file.is_file() && !file.starts_with(request.results.dir());
    match made.changes.iter().find(|change| !is_users(&change.file)) {
        Some(change) => {
            Err(format!("{} is of a release or a revision; run the tests in a folder of yours", change.before.path()))
        }
        None => Ok(edit),
    }
}
