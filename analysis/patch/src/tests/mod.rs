//! Each edit on Java text, with the text that it leaves.

mod drop;
mod kit;
mod merge;
mod relocate;
mod set_up;
