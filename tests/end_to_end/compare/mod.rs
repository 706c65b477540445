//! End-to-end tests: compare.
