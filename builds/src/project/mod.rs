//! Drives Maven and Gradle. A Maven extension and a Gradle init script note what the build knows, in one format.

mod drive;
mod extensions;
mod frameworks;
mod gradle;
mod left_out;
mod maven;
mod modules;
mod patterns;
mod properties;
mod results;
mod selection;
mod session;
mod tool;
mod tool_options;
mod wrap;

pub use drive::{Agent, Tested};
pub(crate) use drive::{Errand, Project};
pub(crate) use modules::Report;
pub use results::Results;
pub(crate) use selection::write as write_selection;
pub use selection::{Choice, Choose};
pub(crate) use session::Session;
pub use wrap::{Told, Wrapped};
