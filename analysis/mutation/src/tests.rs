//! What gets mutants.
