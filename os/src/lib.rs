//! The only crate that knows the platform: processes, signals, locks, folders and file names.
//!
//! `unix/` and `windows/` have the same files with the same items. The other modules hold what the two have in common.

#[cfg(feature = "allocator")]
mod allocator;
#[cfg(feature = "commands")]
pub mod files;
#[cfg(feature = "commands")]
pub mod folders;
pub mod in_jvm;
#[cfg(feature = "commands")]
pub mod interrupt;
#[cfg(feature = "commands")]
pub mod java;
#[cfg(feature = "commands")]
pub mod process;
#[cfg(all(unix, feature = "commands"))]
mod unix;
#[cfg(all(windows, feature = "commands"))]
mod windows;

#[cfg(feature = "commands")]
pub use platform::lock;
#[cfg(all(unix, feature = "commands"))]
use unix as platform;
#[cfg(all(windows, feature = "commands"))]
use windows as platform;
