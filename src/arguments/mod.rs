//! Options that several commands take.

mod gates;
mod selection_format;
mod versions;

pub use gates::GateArgs;
pub use selection_format::SelectionFormat;
pub use versions::VersionArgs;
