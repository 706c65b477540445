//! `prepare-agent`: what the Maven and Gradle plugins ask before a build's tests.

use serde_json::json;
use suitescope_pipeline::run::prepare_own_build;

use crate::context::Context;

/// Begin a new run, and print the options that have a test JVM record into it, one a line
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  java $(suitescope prepare-agent) -cp ... org.junit.runner.JUnitCore com.acme.CartTest"
)]
pub struct PrepareAgent {}

impl PrepareAgent {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let options = prepare_own_build(&context.dir, &context.agent()?, || context.say_waiting())?;
        let text = |out: &mut dyn std::io::Write| options.iter().try_for_each(|option| writeln!(out, "{option}"));
        Ok(context.answer(&json!({ "jvm_args": options }), text)?)
    }
}
