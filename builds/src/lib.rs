//! Builds a version, and starts and watches its JVMs.
//!
//! [`Version`] is what the user typed, [`Builder`] turns it into a [`suitescope_profile::Build`], and [`runner`] runs
//! that build's tests. Nothing here knows what the agent records.

mod builder;
mod discover;
mod error;
mod filter;
mod git;
pub mod interrupt;
mod jdk;
mod kept;
mod key;
mod manifest;
mod options;
pub mod process;
pub mod project;
mod release;
pub mod runner;
mod store;
mod version;

pub use builder::{Builder, Step};
pub use discover::{ClassPath, class_path, test_classes};
pub use error::Error;
pub use jdk::Jdk;
pub use key::content_key;
pub use options::Options;
pub use store::remove_kept;
pub use version::Version;

pub type Result<T> = std::result::Result<T, Error>;
