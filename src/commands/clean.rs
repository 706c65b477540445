//! `clean`: empties the results folder of our files.

use serde_json::json;

use crate::context::Context;

/// Remove what suitescope wrote in the results folder, and nothing else
#[derive(clap::Args)]
#[command(after_help = "Example:\n  suitescope clean")]
pub struct Clean {}

impl Clean {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let existed = context.dir.exists();
        // Opening the folder would create it.
        if existed {
            context.results()?.clean()?;
        }
        let said = if existed { "Cleaned" } else { "Nothing to clean in" };
        let dir = context.dir.to_string_lossy();
        Ok(context.answer(&json!({ "dir": dir, "cleaned": existed }), |out| writeln!(out, "{said} {dir}"))?)
    }
}
