//! Finds tests that depend on order, and the state that they share.
