//! Follows changes to the recorded work that touched them.

mod reads;
mod spread;
mod touched;

pub(crate) use reads::touched_reads;
pub(crate) use spread::{Reach, Spread};
