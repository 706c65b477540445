//! The Java half of the agent, renamed into `java.lang`, where every loader and module can see it.

use std::borrow::Cow;

use memchr::memmem;
use suitescope_classfile::edit::rename;
use suitescope_classfile::{ClassFile, Result, text};

/// What the shim's numbers stand for, generated from `build/numbers.rs`.
pub mod numbers {
    include!(concat!(env!("OUT_DIR"), "/numbers.rs"));
}

const COMPILED: &[&[u8]] = include!(concat!(env!("OUT_DIR"), "/shim.rs"));

/// How the names of the shim's classes begin, once defined.
pub const PREFIX: &str = "java/lang/Suitescope";

/// A class that is ready to be defined.
pub struct ShimClass {
    pub name: String,
    pub bytes: Vec<u8>,
}

/// With the stand-ins replaced by the JDK's own internals, which moved when it gained modules.
pub fn classes(has_modules: bool) -> Result<Vec<ShimClass>> {
    let mut classes = Vec::new();
    for bytes in COMPILED {
        let class = ClassFile::parse(bytes)?;
        classes.push(ShimClass {
            name: text(&renamed(class.name, has_modules)).into_owned(),
            bytes: rename(&class, |constant| renamed(constant, has_modules))?,
        });
    }
    Ok(classes)
}

fn renamed(constant: &[u8], has_modules: bool) -> Cow<'_, [u8]> {
    let unsafe_class = if has_modules { "jdk/internal/misc/Unsafe" } else { "sun/misc/Unsafe" };
    let annotations = if has_modules { "jdk/internal/vm/annotation/" } else { "java/lang/invoke/" };
    match str::from_utf8(constant) {
        Ok(plain) if memmem::find(constant, b"suitescope/").is_some() => plain
            .replace("suitescope/runtime/", PREFIX)
            .replace("suitescope/jdk/Unsafe", unsafe_class)
            .replace("suitescope/jdk/", annotations)
            .into_bytes()
            .into(),
        _ => constant.into(),
    }
}

/// Whether a class was rewritten already. Redefinition can hand our own work back.
pub fn is_called_by(class: &[u8]) -> bool {
    memmem::find(class, PREFIX.as_bytes()).is_some()
}
