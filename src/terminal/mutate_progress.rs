//! Shows how far mutation has come.
