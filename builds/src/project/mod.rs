//! Drives Maven and Gradle. A Maven extension and a Gradle init script note what the build knows, in one format.
//!
//! To run a choice of tests, they stop before each test task and ask (`questions`). We get the module's choice
//! (`chooser`), work out what that task can leave out (`share`), and say so in the tool's own terms (`answer`).

mod answer;
mod chooser;
mod drive;
mod extensions;
mod frameworks;
mod gradle;
mod jvm_args;
mod left_out;
mod maven;
mod module;
mod patterns;
mod properties;
mod questions;
mod report;
mod results;
mod session;
mod share;
mod siblings;
mod test_classes;
mod testng;
mod tool;
mod tool_options;
mod unfollowed;
mod wrap;

pub use chooser::Choose;
pub use drive::{Agent, Tested};
pub(crate) use drive::{Errand, Project};
pub use jvm_args::is_jacoco;
pub use results::Results;
pub(crate) use session::Session;
pub use session::is_inside_our_command;
pub use share::Choice;
pub use wrap::{Told, Wrapped};
