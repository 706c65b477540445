//! Writes advice as edits to test sources.
