//! `flaky`.
