//! The surgeon's advice, in words and as JSON.

mod json;
mod preview;
mod wording;

pub use json::AdviceList;
pub(crate) use json::Strength;
pub use preview::Preview;
pub use wording::{Wording, kind_name, saving_in_words};
