//! Reads meaning from class files: normal forms, linking, the type hierarchy, static state, and where the tests are.
//!
//! The agent needs none of this, and so does not compile it.

mod class_path;
pub mod discover;
mod hierarchy;
pub mod link;
pub mod normal;
pub mod state;
#[cfg(test)]
mod testing;

pub use class_path::ClassPath;
pub use hierarchy::hierarchy;
