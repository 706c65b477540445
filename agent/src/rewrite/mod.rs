//! Adds the calls to the shim: counters and probes to the project's classes, and hooks to the test frameworks.
//!
//! It adds no member, and maps bytes to bytes, so its tests need no JVM.

mod calls;
mod hook_table;
mod hooks;
mod measure;
#[cfg(test)]
mod properties;
#[cfg(test)]
mod tests;

pub use hook_table::ZIP_FILE;
pub use hooks::{hook, is_hooked};
pub use measure::{Treatment, class};
