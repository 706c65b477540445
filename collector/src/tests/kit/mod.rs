//! Writes the recordings that the agent would write for a specimen, from a script, so that no test needs a JVM.
//!
//! Each line is an event, with clauses after `|`:
//!
//! ```text
//! test CartTest#adds | ran Cart.add 3 4 | calls 2 | throws AssertionError: too few
//! ```
//!
//! | event | clauses |
//! |---|---|
//! | `jvm` starts another recording | `started MS`, `module NAME`, `cap N`, `exclude GLOB`, `unseen CLASS`, `killed`, `watches FOLDER`, `unhooked` |
//! | `test CLASS#NAME`, by default JUnit 4's | `id UNIQUE_ID`, `takes TYPES`, `round N`, `instance N`, `row N` (TestNG's), `skipped`, `retried`, `hangs`, work, failures |
//! | `fixture CLASS`, `initializer CLASS`, `startup`, `unowned` | work; failures, for an initialiser; `context NUMBERS`, for start-up, whose CLASS asked for it |
//! | `class CLASS`, `after CLASS`, `members CLASS` | `member CLASS#NAME`, failures; with none, the tests are skipped |
//! | `reruns`, `reruns NAME` | |
//! | `unprobed CLASS.METHOD`, `early CLASS` | |
//!
//! Work is `ran CLASS.METHOD LINES`, and then any of `calls N`, `before N` and `receivers N`. The lines are those that
//! the call passed, in order; a last `!` says that a call on the last line threw. Failures are `throws TYPE: MESSAGE`,
//! and then any of `cause` and `suppressed`. `A<B` is a type with its superclass.
//!
//! Work is also `opened PATH` and `cached PATH`, from the module's folder; `!NAME` is an entry of the project's jar.
//!
//! A test or other scope may have `open START END`, in milliseconds, and `within N`, where N counts its JVM's events
//! from 0. Such events must come in the order in which they end. A test that reached an assertion `asserts`.
//!
//! A class is a test class if its outermost class's name ends in `Test`. A JVM loads the classes that its lines name.

mod path;
mod recorder;
mod script;
pub mod show;

use std::fs;
use std::path::PathBuf;

use suitescope_profile::Profile;
use suitescope_specimens::{Compiled, java};
use tempfile::TempDir;

use crate::{Known, collect};

/// A project's folder, with its classes and recordings.
pub struct Recorded {
    folder: TempDir,
    files: Vec<PathBuf>,
}

impl Recorded {
    pub fn of(specimen: &Compiled, script: &str) -> Self {
        let mut recorded = Self { folder: TempDir::new().unwrap(), files: Vec::new() };
        recorded.add(specimen, script);
        recorded
    }

    /// Builds the specimen in the project's folder, and runs more JVMs.
    pub fn add(&mut self, specimen: &Compiled, script: &str) {
        let folder = dunce::canonicalize(self.folder.path()).unwrap();
        for jvm in script::parse(script) {
            let number = self.files.len() + 1;
            let file = folder.join(format!("{number}.rec"));
            fs::rename(recorder::record(specimen, &jvm, number as u64, &folder), &file).unwrap();
            self.files.push(file);
        }
    }

    /// Makes the project's folder, which holds the modules' folders, the top of a repository.
    pub fn mark_as_repository(&self) {
        fs::create_dir(self.folder.path().join(".git")).unwrap();
    }

    pub fn collect(&self, known: Known) -> Profile {
        collect(&self.files, known).unwrap()
    }
}

/// The profile of a script about [`cart`].
pub fn profile(script: &str) -> Profile {
    Recorded::of(&cart(), script).collect(Known::Nothing)
}

/// The specimen of most tests. The comments give the numbers of its lines.
pub fn cart() -> Compiled {
    java(
        r#"
        class Cart {
            static int limit = Integer.getInteger("limit", 9); // 2
            int add(int count) {
                if (count < 0)                                 // 4
                    return 0;                                  // 5
                log();                                         // 6
                return count;                                  // 7
            }
            static void log() {}                               // 9
        }
        class CartTest {
            @org.junit.Test public void adds() {}
            @org.junit.Test public void removes() {}
            void adds(int count) {}
            void fill() {}
        }
        class PriceTest {
            @org.junit.jupiter.params.ParameterizedTest void rounds(int cents) {}
            @org.junit.jupiter.api.Nested class Tax { @org.junit.jupiter.api.Test void applies() {} }
        }
    "#,
    )
}
