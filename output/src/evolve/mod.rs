//! The JSON and the summary of an evolution.
