//! Finds tests in class files, without loading them. All that is known of the frameworks is in `frameworks.rs`.

mod classes;
mod frameworks;
mod methods;
mod run_names;
mod tags;

pub use classes::{TestClass, discover, test_classes, test_filter};
pub use frameworks::{Framework, is_test_marker};
pub use methods::{TestMethod, test_methods};
pub use run_names::{NamedClass, class_run_as, runs_within};
pub use tags::mentions;
