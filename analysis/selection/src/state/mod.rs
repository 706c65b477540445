//! Static fields, through which one test's work outlasts it: who reads each, and which code helps to fill it.
//!
//! Nothing is recorded for this. It is read from the code of the methods that each piece of work entered.

mod fills;
mod flow;
mod graph;
mod library;
mod summary;

pub(crate) use fills::Fills;
pub(crate) use graph::{Field, Graph, Node};
pub(crate) use library::sets_global_state;
