//! Follows changes to the recorded work that touched them.

mod marks;
mod reads;
mod spread;

pub(crate) use reads::touched_reads;
pub(crate) use spread::{Reach, Spread};
