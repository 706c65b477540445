//! The Java half of the agent, renamed into `java.lang`, where every loader and module can see it.

use std::borrow::Cow;

use memchr::memmem;
use suitescope_classfile::edit::rename;
use suitescope_classfile::{ClassFile, Result};

const COMPILED: &[&[u8]] = include!(concat!(env!("OUT_DIR"), "/shim.rs"));

/// How the names of the shim's classes begin, once defined.
pub const PREFIX: &str = "java/lang/Suitescope";

/// Each class's name and bytes, with the stand-ins replaced by this JDK's own internals.
pub fn classes(has_modules: bool) -> Result<Vec<(String, Vec<u8>)>> {
    let (unsafe_class, annotations) = match has_modules {
        true => ("jdk/internal/misc/Unsafe", "jdk/internal/vm/annotation/"),
        false => ("sun/misc/Unsafe", "java/lang/invoke/"),
    };
    let names =
        [("suitescope/runtime/", PREFIX), ("suitescope/jdk/Unsafe", unsafe_class), ("suitescope/jdk/", annotations)];
    let renamed = |bytes| {
        let class = ClassFile::parse(bytes)?;
        let name = String::from_utf8_lossy(&replace(class.name, &names)).into_owned();
        Ok((name, rename(&class, |text| replace(text, &names))?))
    };
    COMPILED.iter().copied().map(renamed).collect()
}

fn replace<'t>(text: &'t [u8], names: &[(&str, &str)]) -> Cow<'t, [u8]> {
    match str::from_utf8(text) {
        Ok(plain) if memmem::find(text, b"suitescope/").is_some() => {
            names.iter().fold(plain.to_owned(), |plain, (old, new)| plain.replace(old, new)).into_bytes().into()
        }
        _ => text.into(),
    }
}
