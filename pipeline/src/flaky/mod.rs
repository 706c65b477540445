//! The steps of `flaky` and `replay`, and the history of outcomes.

mod error;
mod find;
mod limits;
mod names;
mod notices;
mod replay;
mod searcher;
mod stage;
mod steps;
mod stored;

pub use error::Error;
pub use find::{Request, examine, find};
pub use replay::{Replayed, replay};
pub use searcher::{Event, Replay};
pub use stored::add_to_history;
