//! Trials of mutants.
