//! Finds the test code that cannot link against another version of the program, and stubs it out.
//!
//! Tests were compiled on their *own* class path, and are to run on an *other* one. Only what links on their own and not
//! on the other counts, so an optional library that both lack changes nothing.

mod check;
mod flow;
mod frames;
mod jdk;
mod names;
mod patch;
mod resolver;
mod rules;
mod stub;
#[cfg(test)]
mod tests;

pub use jdk::JdkClasses;
pub use names::as_compiled;
pub use patch::{Patch, Stubs, patch};
pub use resolver::Resolver;
