//! `collect`: recordings to a profile.

use suitescope_output::read::Summary;
use suitescope_pipeline::results::Error;

use crate::context::Context;
use crate::terminal::summary;

/// Turn the agent's recordings into a profile; other commands do this when needed
#[derive(clap::Args)]
#[command(after_help = "Example:\n  suitescope collect --dir target/suitescope")]
pub struct Collect {
    /// Read the recordings anew, although the profile has them all
    #[arg(long)]
    again: bool,
}

impl Collect {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        // Opening the folder would create it.
        if !context.dir.exists() {
            return Err(Error::NoProfile(context.dir.clone()).into());
        }
        let results = context.results()?;
        let profile = if !self.again
            && let Some(stored) = results.current()
        {
            stored
        } else {
            results.collect()?
        };
        summary::warn_of_gaps(&profile.run);
        Ok(context.answer(&Summary::of(&profile), |out| summary::write(out, &profile, &context.dir))?)
    }
}
