//! The steps of `mutate`.
