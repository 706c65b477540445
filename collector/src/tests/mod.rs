//! The rules of `docs/measures.md`, each from a script to a profile. [`kit`] explains the scripts.

mod coverage;
mod failures;
mod ids;
mod kit;
mod merging;
mod mishaps;
mod reads;
mod runs;
mod times;
mod work;
