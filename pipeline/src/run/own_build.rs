//! Lets a build that we do not start record its tests.

use std::path::Path;

use suitescope_builds::jdk;

use crate::record::{AgentOptions, jvm_option};
use crate::results::{Error, Results};

/// Returns the options for its test JVMs. What they record takes the place of the folder's run.
///
/// There are none where a suitescope command has started the build, as that one decides what is recorded.
pub fn prepare_own_build(dir: &Path, agent: &Path, on_wait: impl FnOnce()) -> Result<Vec<String>, Error> {
    if suitescope_builds::project::is_inside_our_command() {
        return Ok(Vec::new());
    }
    let results = Results::open(dir, on_wait)?;
    results.expect_new_run()?;
    let agent = jvm_option(agent, &AgentOptions { dir: results.dir().into(), ..AgentOptions::default() });
    Ok(jdk::stack_option().map(String::from).into_iter().chain([agent]).collect())
}
