//! Code in a form that compares across builds: without layout, constant-pool order or the compiler's numbering.
//!
//! [`Normaliser::instructions`] gives a method as a flat list, and [`Normaliser::body`] as expression trees. In both,
//! the lambdas, anonymous classes and accessors that a method uses are part of it.

mod classes;
mod decompile;
mod flat;
mod hash;
mod idioms;
mod names;
mod parts;
mod reflected;
mod spell;
mod switches;
#[cfg(test)]
mod tests;
mod tree;
mod verbatim;

pub use classes::{Normaliser, Place};
pub use hash::fingerprint;
pub use idioms::ARRAY;
pub use names::{is_generated, simple_name, without_numbering};
pub use reflected::{annotations_fingerprint, type_annotations};
pub use spell::Detail;
pub use tree::{Kind, Node};
pub use verbatim::is_verbatim;
