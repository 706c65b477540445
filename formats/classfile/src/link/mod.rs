//! Finds and stubs what cannot link.
