//! Compares how tests run, and advises on restructuring them.
//!
//! [`similar`] and [`compare`] answer from a stored profile's indexes, and read only the rows that they need. A [`Suite`]
//! joins a whole profile to its test sources, for [`Suite::advise`] and [`Suite::clones`].

mod advice;
mod blueprint;
mod clones;
#[cfg(test)]
mod properties;
mod runs;
mod similar;
mod similarity;
mod suite;

pub use advice::{Advice, Kind, Site};
pub use blueprint::{Blueprint, Color, Hierarchy, MethodBox, Relation, compare};
pub use clones::{ClonePair, Clones};
pub use similar::{Neighbour, similar};
pub use similarity::{DEFAULT_THRESHOLD, Likeness, similarity, weights};
pub use suite::{Place, Suite};
