//! The JSON of `patch`.

use serde::Serialize;
use suitescope_patch::{Patch, Root, Sizes};
use suitescope_profile::TestId;
use suitescope_surgeon::Advice;

/// What `patch --json` prints.
#[derive(Serialize)]
pub struct Patched<'a> {
    pub applied: Vec<Applied<'a>>,
    pub left: Vec<Left<'a>>,
    pub proof: Option<Proof>,
    pub diff: &'a str,
}

#[derive(Serialize)]
pub struct Row<'a> {
    pub id: String,
    pub kind: &'static str,
    pub tests: &'a [TestId],
}

#[derive(Serialize)]
pub struct Applied<'a> {
    #[serde(flatten)]
    pub row: Row<'a>,
    /// From the project's root.
    pub files: Vec<String>,
    pub lines_removed: usize,
    pub lines_added: usize,
}

#[derive(Serialize)]
pub struct Left<'a> {
    #[serde(flatten)]
    pub row: Row<'a>,
    pub reason: &'a str,
}

/// Each pair is before and after.
#[derive(Serialize)]
pub struct Proof {
    pub tests: [usize; 2],
    pub lines: [usize; 2],
    pub branches: [usize; 2],
    pub mutants_killed: [usize; 2],
    /// If not, `mutants_killed` has only those that the edited and dropped tests killed.
    pub counts_all_kills: bool,
}

impl<'a> Patched<'a> {
    /// `rows` are those that the patch was asked for, and `diff` is that of its changes.
    pub fn new(rows: &'a [Advice], patch: &'a Patch, root: &Root, diff: &'a str) -> Self {
        let (mut applied, mut left) = (Vec::new(), Vec::new());
        for (advice, outcome) in rows.iter().zip(&patch.rows) {
            let row = Row { id: advice.id(), kind: advice.kind().name(), tests: &advice.tests };
            match outcome {
                Ok(made) => {
                    let own = root.diff(&made.changes);
                    let files = made.files().map(|file| root.relative(file)).collect();
                    applied.push(Applied {
                        row,
                        files,
                        lines_removed: own.lines_removed,
                        lines_added: own.lines_added,
                    });
                }
                Err(reason) => left.push(Left { row, reason }),
            }
        }
        let proof = patch.proof.map(|proof| {
            let both = |figure: fn(Sizes) -> usize| [proof.before, proof.after].map(figure);
            Proof {
                tests: both(|sizes| sizes.tests),
                lines: both(|sizes| sizes.lines),
                branches: both(|sizes| sizes.branches),
                mutants_killed: both(|sizes| sizes.mutants_killed),
                counts_all_kills: proof.counts_all_kills,
            }
        });
        Self { applied, left, proof, diff }
    }
}
