//! Windows.

pub mod files;
pub mod folders;
pub mod inherit;
pub mod lock;
pub mod programs;
pub mod signals;
pub mod tree;
