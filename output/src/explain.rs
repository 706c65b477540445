//! The JSON of `explain`.
