//! Why tests failed, and where their time goes.
