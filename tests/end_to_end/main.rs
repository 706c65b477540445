//! The real binary on small Java projects.

mod agree;
mod builds;
mod compare;
mod evolve;
mod explain;
mod flaky;
mod mutate;
mod patch;
mod plugins;
mod record;
mod report;
mod select;
mod support;
