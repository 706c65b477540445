//! From a source file's bytes to its text and syntax.

use encoding_rs::Encoding;

use crate::{Error, JavaFile};

/// UTF-8 where none is declared.
pub(crate) fn named(declared: Option<&str>) -> Result<&'static Encoding, Error> {
    let label = declared.unwrap_or("utf-8");
    Encoding::for_label(label.as_bytes()).ok_or_else(|| Error::Encoding(label.into()))
}

pub(crate) fn decode(bytes: &[u8], declared: Option<&str>) -> Result<String, Error> {
    // javac counts each of the three line endings as one line.
    Ok(named(declared)?.decode(bytes).0.replace("\r\n", "\n").replace('\r', "\n"))
}

/// A byte of another encoding does no harm in a comment or a string, but in a name it breaks the syntax.
pub(crate) fn parse(path: &str, text: String, declared: Option<&str>) -> Result<JavaFile, Error> {
    let undecodable = text.lines().position(|line| line.contains(char::REPLACEMENT_CHARACTER));
    JavaFile::parse(path, text).map_err(|error| match undecodable {
        Some(index) => Error::Undecodable {
            path: path.into(),
            encoding: declared.unwrap_or("UTF-8 by default").into(),
            line: index as u32 + 1,
        },
        None => error,
    })
}
