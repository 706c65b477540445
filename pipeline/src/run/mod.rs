//! Runs the tests of a version.
