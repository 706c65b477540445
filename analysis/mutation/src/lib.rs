//! Finds a program's mutants, and weaves them all into its classes behind a switch.
//!
//! A [`Program`] numbers its classes, methods and *sites*, the instructions that have mutants. Those numbers are *marks*:
//! woven code tells which it passed, and a mutant is turned on by its site's. `Switch.java` is what that code calls.

mod body;
mod changes;
mod constants;
mod excluded;
mod facts;
mod jar;
mod prints;
mod program;
mod sites;
#[cfg(test)]
mod tests;
mod weave;

pub use changes::{Outline, Renumbering};
pub use jar::write_jar;
pub use program::{Class, Mark, Method, Placed, Program};
pub use weave::Weaving;
