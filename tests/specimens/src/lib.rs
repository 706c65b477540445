//! Class files for the quick tests, compiled from the Java that stands in those tests.
//!
//! ```ignore
//! let compiled = java(r#"class Cart { int size() { return 0; } }"#);
//! let bytes = compiled.class("Cart");
//! ```
//!
//! The build script finds each raw string that directly follows `java(`, and compiles it once. So a test starts no JVM.
//!
//! - A specimen is one file, `Specimen.java`, that starts at line 1. Its classes may be public under any name.
//! - A line `//- a/Cart.java` starts another file, whose line 1 is the next one.
//! - A first line `//- release 8` picks the class files' version in place of 17.
//! - It may use the frameworks' types in `stand-ins/`, which are not part of its output.

mod name;

use std::fs;
use std::path::{Path, PathBuf};

/// The class files of one specimen.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// A class path entry with just these classes.
    pub folder: PathBuf,
    /// A source root with its files.
    pub sources: PathBuf,
}

#[derive(Clone, Debug)]
pub struct Class {
    /// The binary name.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Panics with javac's message if the specimen does not compile.
#[track_caller]
pub fn java(source: &str) -> Compiled {
    let home = Path::new(env!("OUT_DIR")).join(name::of(source));
    if let Ok(errors) = fs::read_to_string(home.join("errors")) {
        panic!("the specimen does not compile:\n{errors}");
    }
    assert!(home.join("done").exists(), "the build did not find this specimen; write it as a raw string with one #");
    Compiled { folder: home.join("classes"), sources: home.join("sources") }
}

/// A class path entry with the stand-ins for the test frameworks.
pub fn frameworks() -> PathBuf {
    Path::new(env!("OUT_DIR")).join("frameworks")
}

/// The JDK that compiled the specimens.
pub fn jdk_home() -> PathBuf {
    include_str!(concat!(env!("OUT_DIR"), "/jdk-home")).into()
}

impl Compiled {
    /// By binary name.
    #[track_caller]
    pub fn class(&self, name: &str) -> Vec<u8> {
        let file = self.folder.join(format!("{}.class", name.replace('.', "/")));
        fs::read(file).unwrap_or_else(|error| panic!("the specimen has no class {name}: {error}"))
    }

    /// Sorted by name.
    pub fn classes(&self) -> Vec<Class> {
        let mut classes = Vec::new();
        for entry in walkdir::WalkDir::new(&self.folder).into_iter().flatten().filter(|it| it.file_type().is_file()) {
            let relative = entry.path().strip_prefix(&self.folder).expect("the walk stays inside");
            let name = relative.with_extension("").to_string_lossy().replace('/', ".");
            classes.push(Class { bytes: self.class(&name), name });
        }
        classes.sort_by(|a, b| a.name.cmp(&b.name));
        classes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_specimen_holds_its_own_classes_alone() {
        let compiled = java(
            r#"
            //- a/B.java
            package a; public class B { class C {} }
            //- T.java
            class T extends a.B { @org.junit.Test public void t() {} }
        "#,
        );
        let names: Vec<_> = compiled.classes().into_iter().map(|class| class.name).collect();
        assert_eq!(names, ["T", "a.B", "a.B$C"]);
    }
}
