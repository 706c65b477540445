//! The only crate that knows the platform: processes, signals, locks, folders and file names.

pub mod files;
pub mod folders;
pub mod interrupt;
pub mod java;
pub mod lock;
pub mod process;
