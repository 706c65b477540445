//! Turns recordings into a profile.
