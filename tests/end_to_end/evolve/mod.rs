//! `evolve`, `merge` and `impacted` on real JVMs.

mod classify;
mod gates;
mod history;
mod impacted;
mod incomplete;
mod merge;
mod mutants;
mod scenario;
