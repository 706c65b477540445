//! Finds mutants, and writes them into classes.
