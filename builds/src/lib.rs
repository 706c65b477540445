//! Turns a version into a build: Maven, Gradle, git, releases and .toml files.
//!
//! A [`Version`] is what the user typed, and a [`Builder`] turns it into a [`suitescope_profile::Build`], or has its
//! build tool run its tests. Nothing here knows what the agent records.

mod builder;
pub mod changes;
mod clean;
mod downloads;
mod error;
mod filter;
mod git;
pub mod jdk;
mod kept;
pub mod key;
mod log;
mod manifest;
mod options;
pub mod project;
mod release;
mod settings;
mod step;
mod store;
mod toml_file;
mod version;

pub use builder::Builder;
pub use clean::remove_kept;
pub use error::{At, Error, Result};
pub use jdk::Jdk;
pub use log::Log;
pub use options::{JavaHome, Options};
pub use release::Release;
pub use settings::Settings;
pub use step::Step;
pub use store::scratch;
pub use version::Version;
