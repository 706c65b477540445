//! Builds a version, and starts and watches its JVMs.
