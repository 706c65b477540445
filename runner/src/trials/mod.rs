//! JVMs that run one test at a time with one mutant, as if each such *trial* had a JVM to itself.
//!
//! `Trials.java` is their side. Nothing here knows what a mutant is, beyond the number that turns it on.

mod lab;
mod options;
mod protocol;
mod trial_jvm;

pub use lab::{Lab, Place};
pub use protocol::{Call, Ending, Note, Report, Trial, Way, World};
pub use trial_jvm::TrialJvm;
