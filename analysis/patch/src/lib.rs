//! Writes advice as edits to test sources.
//!
//! An [`Edit`] names tests, and says what is to become of them. A [`Draft`] makes edits one after another, each on the text
//! that the last one left, by replacing spans. Nothing here touches a file, or knows whether the result compiles.

mod diff;
mod draft;
mod edit;
mod edits;
mod framework;
mod imports;
mod layout;
mod naming;
mod obstacle;
mod proved;
mod root;
mod spans;
#[cfg(test)]
mod tests;
mod throws;
mod values;

pub use diff::{Diff, FileChange};
pub use draft::{Draft, Made};
pub use edit::{Edit, Fate, ParameterNames, Redundant, Test, TestClass, TestName};
pub use imports::ImportHabits;
pub use obstacle::Obstacle;
pub use proved::{Patch, Proof, Sizes};
pub use root::Root;
pub use values::shape;
