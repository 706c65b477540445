//! The calls on files that differ between platforms.

pub use crate::platform::files::{map_replaceable, read_at, symlink};
