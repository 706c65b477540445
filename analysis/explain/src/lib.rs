//! Reads a profile for three daily questions: why tests failed, where the time goes, and what a change left untested.

mod bodiless;
mod changed_lines;
mod last_passes;
mod split;
mod time;
mod why;

pub use bodiless::Bodiless;
pub use changed_lines::{ChangedCoverage, ChangedFileCoverage};
pub use last_passes::LastPasses;
pub use split::{Part, split};
pub use time::{ClassTime, Times};
pub use why::{Group, Since, Suspect, why, why_of};
