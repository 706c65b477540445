//! The steps of `patch`.
