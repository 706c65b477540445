//! Static fields, through which one test's work outlasts it: who reads each, and which code helps to fill it.
//!
//! Nothing is recorded for this. It is read from the code of the methods that each piece of work entered.

mod dispatch;
mod fills;
mod flow;
mod graph;
mod library;
mod summary;

pub use fills::Fills;
pub use graph::{Field, Graph, Method, Node, key};
pub use library::sets_global_state;
pub use summary::Assignment;
