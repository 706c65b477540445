//! Compares the test suites of consecutive versions.
