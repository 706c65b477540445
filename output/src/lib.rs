//! JSON, exports, summaries and the report.

pub mod compare;
pub mod evolve;
pub mod export;
pub mod file;
pub mod read;
pub mod report;
