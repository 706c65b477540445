//! A file's imports: what they mean, and adding and dropping them.

mod habits;
mod list;
mod meaning;

pub use habits::ImportHabits;
pub(crate) use list::mend;
pub(crate) use meaning::{Import, Importer, Imports, names_used};
