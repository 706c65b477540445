//! Options that several commands take.

mod gates;
mod ignore;
mod run_options;
mod selection_format;
mod share;
mod versions;

pub use gates::GateArgs;
pub use ignore::IgnoreArgs;
pub use run_options::RunOptions;
pub use selection_format::SelectionFormat;
pub use share::parse_share;
pub use versions::{VersionArgs, settings_of};
