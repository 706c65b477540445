//! Compares a recorded build's classes with a new build's.

mod changes;
mod compare;
mod declarations;
mod names;

pub(crate) use changes::{Changes, Redeclared, Side};
pub(crate) use compare::Comparison;
pub(crate) use names::{Names, holders};
