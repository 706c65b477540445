//! `agent-path`: for those who start the agent themselves.

use serde_json::json;

use crate::context::Context;

/// Print the path of the agent's library, for `java -agentpath:`
#[derive(clap::Args)]
#[command(after_help = "Example:\n  java \"-agentpath:$(suitescope agent-path)=dir=.suitescope\" ...")]
pub struct AgentPath {}

impl AgentPath {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let path = context.agent()?;
        Ok(context.answer(&json!({ "path": path }), |out| writeln!(out, "{}", path.display()))?)
    }
}
