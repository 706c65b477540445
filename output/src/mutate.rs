//! The JSON of `mutate`.
