//! All that tests depend on besides the measured classes: resources, project files, libraries and settings.

mod compare;
mod files;
mod stamps;
mod take;

pub(crate) use compare::{Ignored, InputChanges};
pub(crate) use files::{loaded_variants, read_classes};
pub use take::{JdkHome, stamp};
pub(crate) use take::{of_build, of_project_files};
