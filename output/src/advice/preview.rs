//! A row's edit as it would be alone, before any proof.

use suitescope_patch::{Draft, Root};
use suitescope_surgeon::{Advice, Suite};

pub struct Preview {
    /// What proves the edit, and makes it.
    pub command: String,
    /// Unified, with `\n` at the end of each line. `None` just where there is an obstacle.
    pub diff: Option<String>,
    /// A sentence on why the edit cannot be written.
    pub obstacle: Option<String>,
}

impl Preview {
    /// `suite` is the one that gave the advice.
    pub fn of(suite: &Suite, advice: &Advice) -> Self {
        let command = format!("suitescope patch {} --write", advice.id());
        match suite.edit_for(advice).and_then(|edit| Draft::default().apply(&edit)) {
            Ok(made) => {
                let diff = Root::of(&suite.profile().run).diff(&made.changes);
                Self { command, diff: Some(diff.text.replace("\r\n", "\n")), obstacle: None }
            }
            Err(obstacle) => {
                Self { command, diff: None, obstacle: Some(format!("There is no patch, since {obstacle}.")) }
            }
        }
    }
}
