//! Finds tests in class files, without loading them.

mod classes;
mod methods;
mod run_names;
mod tags;

pub use classes::{TestClass, discover, test_classes, test_filter};
pub use methods::{Framework, TestMethod, test_methods};
pub use run_names::{ClassRun, class_run_as, runs_within};
pub use tags::mentions;
