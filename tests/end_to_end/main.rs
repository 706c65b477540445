//! The real binary on small Java projects.

mod agree;
mod builds;
mod compare;
mod evolve;
mod record;
mod report;
mod select;
mod support;
