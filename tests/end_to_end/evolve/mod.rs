//! End-to-end tests: evolve.
