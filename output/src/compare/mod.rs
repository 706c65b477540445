//! The JSON of the commands that compare tests.
