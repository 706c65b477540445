//! `agent-path`, `collect` and `clean`: the commands for those who start the agent themselves.

use serde_json::json;
use suitescope_output::read::Summary;
use suitescope_pipeline::results::Error;

use super::summary;
use crate::context::Context;

pub fn agent_path(context: &Context) -> anyhow::Result<()> {
    let path = context.agent()?;
    Ok(context.answer(&json!({ "path": path }), |out| writeln!(out, "{}", path.display()))?)
}

pub fn collect(again: bool, context: &Context) -> anyhow::Result<()> {
    if !context.dir.exists() {
        return Err(Error::NoProfile(context.dir.clone()).into());
    }
    let results = context.results()?;
    let stored = if again { None } else { results.current() };
    let profile = stored.map_or_else(|| results.collect(), Ok)?;
    summary::warn_of_gaps(&profile.run);
    Ok(context.answer(&Summary::of(&profile), |out| summary::write(out, &profile, context))?)
}

pub fn clean(context: &Context) -> anyhow::Result<()> {
    let existed = context.dir.exists();
    if existed {
        context.results()?.clean()?;
    }
    let said = if existed { "Cleaned" } else { "Nothing to clean in" };
    let dir = context.dir.to_string_lossy();
    Ok(context.answer(&json!({ "dir": dir, "cleaned": existed }), |out| writeln!(out, "{said} {dir}"))?)
}
