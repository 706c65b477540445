//! The JSON of `flaky`.
