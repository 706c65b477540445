//! Java source as classes, methods, statements and tokens.
//!
//! [`Sources`] and [`RecordedSources`] find a file's text, and [`JavaFile::parse`] takes it apart. A [`Node`] is any
//! piece of syntax; [`Class`], [`Method`] and [`Call`] are views of the kinds that analyses ask about. A
//! [`Document`] also keeps the bytes, so that spans of it can be replaced.

mod call;
mod class;
mod document;
mod encoding;
mod file;
mod locals;
mod method;
mod node;
mod read;
#[cfg(test)]
mod tests;
mod token;
mod tree;

pub use call::Call;
pub use class::Class;
pub use document::{Document, Splice};
pub use file::JavaFile;
pub use method::Method;
pub use node::{Node, NodeId};
pub use read::{RecordedSources, Sources};
pub use token::{Token, Word, words};
pub use tree::TokenKind;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Read(#[from] suitescope_classfile::RootError),
    #[error("the sources' declared encoding `{0}` is not one that suitescope knows")]
    Encoding(String),
    #[error("{0} is not among the sources")]
    Missing(String),
    #[error("{0} has been edited since the run")]
    Edited(String),
    #[error("{0} is not the source that its classes were compiled from")]
    Stale(String),
    #[error("{0} is not Java")]
    OtherLanguage(String),
    #[error("{path} does not parse as Java at line {line}")]
    Syntax { path: String, line: u32 },
    #[error("{path} is not in its build's encoding, {encoding}, at line {line}; declare the one that it has")]
    Undecodable { path: String, encoding: String, line: u32 },
    #[error("the edit cannot be written in the encoding of {path}, {encoding}")]
    Unencodable { path: String, encoding: &'static str },
}
