//! The surgeon's advice, in words and as JSON.

mod json;
mod wording;

pub use json::AdviceList;
pub(crate) use json::Strength;
pub use wording::{Wording, kind_name};
