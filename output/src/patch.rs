//! The JSON of `patch`.
