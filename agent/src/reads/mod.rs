//! Records the project's files that each scope opens, looks for or lists.
//!
//! The hooks in [`crate::jvm`] say what the JDK is about to do. This decides whether that is a read, and whose.

mod callers;
mod files;
mod recorder;
#[cfg(test)]
mod tests;

pub use callers::Frame;
pub use files::Writing;
pub use recorder::{Reading, Reads, Thread};
