//! The JVMTI agent. It rewrites classes as they load, and records what the shim counts.
//!
//! Only [`jvm`] talks to the JVM. It lets no panic or exception through, and never writes to stdout.

mod classes;
mod jvm;
mod log;
mod project;
mod reads;
pub mod rewrite;
mod session;
pub mod shim;
mod sync;
