//! The steps of `run`: start the tests under the agent, collect what they did, and keep it if any ran.

mod choosing;
mod command;
mod error;
mod impacted;
mod outcomes;
mod own_build;
mod progress;
mod suite;
mod tools;
mod verdict;
mod version;

pub use command::{Finished, run_command};
pub use error::Error;
pub use impacted::{ReasonCount, Saving, run_impacted};
pub use outcomes::{Outcomes, Unsteady};
pub use own_build::prepare_own_build;
pub use progress::{OnProgress, Progress};
pub use suite::{DEFAULT_TIMEOUT, Part, Suite, run_suite};
pub(crate) use suite::{Manner, record};
pub use tools::{Tools, builder};
pub use verdict::{Recorded, Verdict};
pub use version::{Event, Request, run_version};
