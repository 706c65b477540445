//! The state that outlasts a test: who reads it, and who writes it.
//!
//! It is read from the code that each test ran, so it only aims the search and names what was found. What a row says
//! of outcomes always comes from running the tests.

mod code;
mod table;
mod work;

pub use table::Sharing;
pub(crate) use table::{Place, State, Store, Users, Weight};
pub use work::Touches;
