//! Turns results into what people and other tools read: JSON, exports, the words of advice, summaries and the report.
//!
//! The JSON types are this crate's own, so that an analysis can change its types without changing what users parse.

pub mod advice;
pub mod compare;
pub mod evolve;
pub mod explain;
pub mod export;
pub mod file;
pub mod flaky;
pub mod mutate;
pub mod patch;
pub mod read;
pub mod report;
pub mod text;

#[cfg(test)]
mod sample;
