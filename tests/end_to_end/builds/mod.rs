//! End-to-end tests: builds.
