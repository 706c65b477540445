//! Compares how tests run, and advises on restructuring them. All its answers are data, which others put into words.
//!
//! [`similar`] and [`compare`] answer from a stored profile's indexes, and read only the rows that they need. A [`Suite`]
//! joins a whole profile to its test sources, for [`Suite::advise`] and [`Suite::clones`].

mod advice;
mod blueprint;
mod clones;
mod footprints;
mod similar;
mod similarity;
mod suite;

#[cfg(test)]
mod pretend;
#[cfg(test)]
mod properties;

pub use advice::{Advice, Cover, Evidence, Kind, Move, Objection, Saving, SharedSetUp, Site, Statement};
pub use blueprint::{Blueprint, CallSite, Color, Hierarchy, Inheritance, MethodBox, Relation, SelfCall, compare};
pub use clones::{ClonePair, Clones};
pub use similar::{Neighbour, similar};
pub use similarity::{DEFAULT_THRESHOLD, Likeness, Sides};
pub use suite::{Place, Suite};
