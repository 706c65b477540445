//! Reads and rewrites Java class files.
//!
//! Everything but [`Root`] and [`class_folders`] maps bytes to bytes. Names stay in the file's own modified UTF-8
//! until [`text`] is asked.

mod annotation;
pub mod aspectj;
mod assertion;
mod attribute;
mod class;
mod code;
mod copy;
pub mod descriptor;
pub mod edit;
mod filter;
mod instruction;
mod layout;
mod nesting;
pub mod op;
mod pool;
pub mod probe;
mod reader;
mod root;
pub mod source_map;
mod statement;
#[cfg(test)]
mod tests;
pub mod variant;

pub use annotation::{Annotation, ElementValue};
pub use assertion::{Assertions, Project, is_named_like_assertion};
pub use attribute::Attribute;
pub use class::{ClassFile, Member, access};
pub use code::{Code, Handler};
pub use filter::ClassFilter;
pub use instruction::{Instruction, Operand, Switch};
pub use layout::class_folders;
pub use nesting::Nested;
pub use pool::{Constant, MemberRef, Pool};
pub use reader::Reader;
pub use root::{Root, RootError, class_in, class_names};

use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    #[error("malformed class file: {0}")]
    Malformed(&'static str),
    #[error("the method would pass the JVM's limit on code size")]
    CodeTooLong,
    #[error("the class's constant pool is full")]
    PoolFull,
}

pub type Result<T> = std::result::Result<T, Error>;

/// Decodes modified UTF-8. A lone surrogate becomes U+FFFD.
pub fn text(raw: &[u8]) -> Cow<'_, str> {
    simd_cesu8::mutf8::decode_lossy(raw)
}

/// `com/acme/Cart$Line` as `com.acme.Cart$Line`.
pub fn binary_name(internal: &[u8]) -> String {
    text(internal).replace('/', ".")
}

/// `com.acme.Cart$Line` as `com/acme/Cart$Line`.
pub fn internal_name(binary: &str) -> Vec<u8> {
    binary.replace('.', "/").into_bytes()
}
