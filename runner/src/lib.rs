//! A lasting pool of test JVMs: give it tests in an order, and get their verdicts back as they come.
//!
//! A hang or an exit costs no other test its verdict: the JVM is replaced, and the batch goes on. The JVMs run
//! `java-shim/runner`, and nothing here knows what an agent in them records.

mod batch;
mod job;
mod jvm;
mod launch;
mod launcher;
mod plan;
mod pool;
mod protocol;
mod slots;
pub mod trials;
mod worker;

pub use batch::{Batch, Change, Event, Lifetime, Limits, Order, Verdict};
pub use launch::Setup;
pub use pool::Pool;
