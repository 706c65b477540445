//! `rewrite ROOT...` prints every class of these folders and jars before and after rewriting, for `benches/verify.py`.
//!
//! Each class is its name and its two forms, each after a four-byte length.

use std::borrow::Cow;
use std::error::Error;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use suitescope_agent::rewrite::{self, Treatment};
use suitescope_classfile::edit::rename;
use suitescope_classfile::{ClassFile, Root};
use suitescope_recording::Measure;

/// The verifier knows these by name, so they must stay the JDK's own.
const BUILT_IN: [&str; 9] = [
    "lang/Object",
    "lang/String",
    "lang/Class",
    "lang/Throwable",
    "lang/Cloneable",
    "lang/Record",
    "io/Serializable",
    "lang/invoke/MethodHandle",
    "lang/invoke/MethodType",
];

/// Only the boot loader may define `java.*`, so the JDK's own classes move to `j4va.*`.
fn out_of_java(text: &[u8]) -> Cow<'_, [u8]> {
    let mut moved = text.to_vec();
    for at in memchr::memmem::find_iter(text, b"java/") {
        let name = text[at + 5..].split(|byte| b";<".contains(byte)).next().unwrap_or_default();
        if !BUILT_IN.iter().any(|kept| kept.as_bytes() == name) {
            moved[at + 1] = b'4';
        }
    }
    moved.into()
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut out = BufWriter::new(io::stdout().lock());
    let (mut methods, mut unmeasured) = (0, 0);
    let mut versions = std::collections::BTreeSet::new();
    for path in std::env::args().skip(1) {
        let root = Root::open(Path::new(&path))?;
        for entry in root.class_files()? {
            let before = root.read(&entry)?.unwrap_or_default();
            let class = ClassFile::parse(&before)?;
            let (after, measures) = rewrite::class(&class, &class, methods, Treatment::Program { receivers: true });
            methods += measures.len() as u32;
            unmeasured +=
                measures.iter().filter(|m| matches!(m, Measure::EntriesOnly(_) | Measure::Untouched(_))).count();
            versions.insert(class.major);
            let mut fields = [class.name.to_vec(), before.clone(), after.unwrap_or_else(|| before.clone())];
            if !root.is_jar() {
                let moved = |bytes: &[u8]| rename(&ClassFile::parse(bytes)?, out_of_java);
                fields = [out_of_java(class.name).into(), moved(&fields[1])?, moved(&fields[2])?];
            }
            for field in fields {
                out.write_all(&(field.len() as u32).to_be_bytes())?;
                out.write_all(&field)?;
            }
        }
    }
    eprint!("versions {versions:?}, {methods} methods, {unmeasured} unmeasured; ");
    Ok(out.flush()?)
}
