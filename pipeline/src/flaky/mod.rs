//! The steps of `flaky` and `replay`.
