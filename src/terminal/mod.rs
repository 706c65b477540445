//! Text for the terminal that is not one command's own.

pub mod evolution;
pub mod evolve_progress;
pub mod failures;
pub mod help;
pub mod mutate_progress;
pub mod run_progress;
pub mod sources;
mod style;
pub mod summary;
pub mod test_rows;

pub use style::*;
