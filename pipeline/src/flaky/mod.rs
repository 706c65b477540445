//! The steps of `flaky` and `replay`, and the history of outcomes.

mod stored;

pub use stored::add_to_history;
