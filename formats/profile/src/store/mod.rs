//! Stores a profile as tables in one file, and maps it for queries. `docs/formats.md` gives the bytes.

mod directory;
mod error;
mod format_1;
mod lookup;
mod table;
#[cfg(test)]
mod tests;

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use directory::Directory;
use error::FORMAT;
pub use error::StoreError;
pub use lookup::Found;
use serde::de::DeserializeOwned;
pub use table::Table;
use table::{Mapped, append};

use crate::{
    Call, Class, Helper, Method, MethodIndex, Overhead, Profile, Read, ReadIndex, Run, SharedWork, SourceFile, Test,
    TestIndex, Timing, Trace, TraceIndex, Turn, write_whole,
};

const MAGIC: &[u8; 8] = b"SSCOPEPF";

/// A stored profile. Its tables are those of [`Profile`], plus indexes.
pub struct ProfileFile {
    pub run: Run,
    /// How many tests ran program code.
    pub tests_with_calls: u32,
    pub classes: Table<Class>,
    pub files: Table<SourceFile>,
    pub methods: Table<Method>,
    pub helpers: Table<Helper>,
    pub traces: Table<Trace>,
    pub tests: Table<Test>,
    pub shared: Table<SharedWork>,
    /// By test. Empty in a profile of format 1.
    pub turns: Table<Option<Turn>>,
    /// By test. This and the next are empty in older profiles.
    pub timings: Table<Option<Timing>>,
    pub overheads: Table<Overhead>,
    pub reads: Table<Read>,
    /// By test, and by shared work.
    pub test_reads: Table<Vec<ReadIndex>>,
    pub shared_reads: Table<Vec<ReadIndex>>,
    /// By method: the tests that ran it, ascending, each with what it covered.
    pub callers: Table<Vec<(TestIndex, TraceIndex)>>,
    test_names: Table<lookup::Name>,
    method_names: Table<lookup::Name>,
}

impl Profile {
    /// Writes the profile beside `path` and renames it into place, so that a reader sees the old one or the new.
    pub fn save(&self, path: &Path) -> Result<(), StoreError> {
        let written = write_whole(path, |out| out.write_all(&self.encode()));
        written.map_err(|source| StoreError::Write { path: path.to_owned(), source })
    }

    fn encode(&self) -> Vec<u8> {
        let mut callers = vec![Vec::new(); self.methods.len()];
        for (index, test) in (0u32..).zip(&self.tests) {
            for call in &test.calls {
                callers[call.method as usize].push((index, call.trace));
            }
        }
        let mut out = [MAGIC.as_slice(), &FORMAT.to_le_bytes()].concat();
        let test_names = lookup::names(self.tests.iter().map(|test| test.id.as_str()));
        let method_names = lookup::names(self.methods.iter().map(|method| method.id.as_str()));
        let turns: Vec<_> = self.tests.iter().map(|test| test.turn).collect();
        let timings: Vec<_> = self.tests.iter().map(|test| test.timing).collect();
        let test_reads: Vec<_> = self.tests.iter().map(|test| &test.reads).collect();
        let shared_reads: Vec<_> = self.shared.iter().map(|work| &work.reads).collect();
        // The figures are rows per block: few where rows are large, or are read one by one.
        let tables = [
            ("classes", append(&mut out, &self.classes, 4)),
            ("files", append(&mut out, &self.files, 32)),
            ("methods", append(&mut out, &self.methods, 32)),
            ("helpers", append(&mut out, &self.helpers, 128)),
            ("traces", append(&mut out, &self.traces, 64)),
            ("tests", append(&mut out, &self.tests, 16)),
            ("shared", append(&mut out, &self.shared, 64)),
            ("turns", append(&mut out, &turns, 1024)),
            ("timings", append(&mut out, &timings, 1024)),
            ("overheads", append(&mut out, &self.overheads, 256)),
            ("reads", append(&mut out, &self.reads, 256)),
            ("test_reads", append(&mut out, &test_reads, 256)),
            ("shared_reads", append(&mut out, &shared_reads, 256)),
            // One method can have every test for a caller, which a query about its neighbour should not pay for.
            ("callers", append(&mut out, &callers, 1)),
            ("test_names", append(&mut out, &test_names, 128)),
            ("method_names", append(&mut out, &method_names, 128)),
        ];
        let directory = Directory {
            run: self.run.clone(),
            tests_with_calls: self.tests.iter().filter(|test| !test.calls.is_empty()).count() as u32,
            tables: tables.into_iter().map(|(name, extent)| (name.into(), extent)).collect(),
        };
        let start = out.len() as u64;
        out.extend(directory.seal());
        out.extend(start.to_le_bytes());
        out
    }
}

impl ProfileFile {
    /// Reads only the directory. A table is checked as it is read.
    pub fn open(path: &Path) -> Result<Self, StoreError> {
        let bytes = suitescope_os::files::map_replaceable(path)
            .map_err(|source| StoreError::Read { path: path.to_owned(), source })?;
        let file = Arc::new(Mapped { path: path.to_owned(), bytes });
        let format = file.bytes.strip_prefix(MAGIC).and_then(<[u8]>::first_chunk).ok_or_else(|| file.damaged())?;
        let found = u32::from_le_bytes(*format);
        if found > FORMAT {
            return Err(StoreError::Newer { path: path.to_owned(), found });
        }
        let unseal = if found == 1 { format_1::unseal_directory } else { Directory::unseal };
        let directory = sealed_directory(&file.bytes).and_then(unseal).ok_or_else(|| file.damaged())?;
        Ok(Self {
            classes: table(&file, &directory, "classes")?,
            files: table(&file, &directory, "files")?,
            methods: table(&file, &directory, "methods")?,
            helpers: table(&file, &directory, "helpers")?,
            traces: table(&file, &directory, "traces")?,
            tests: table(&file, &directory, "tests")?,
            shared: table(&file, &directory, "shared")?,
            turns: table(&file, &directory, "turns")?,
            timings: table(&file, &directory, "timings")?,
            overheads: table(&file, &directory, "overheads")?,
            reads: table(&file, &directory, "reads")?,
            test_reads: table(&file, &directory, "test_reads")?,
            shared_reads: table(&file, &directory, "shared_reads")?,
            callers: table(&file, &directory, "callers")?,
            test_names: table(&file, &directory, "test_names")?,
            method_names: table(&file, &directory, "method_names")?,
            tests_with_calls: directory.tests_with_calls,
            run: directory.run,
        })
    }

    /// A test has several rows where the ending leaves out its `[n]`.
    pub fn find_test(&self, ending: &str) -> Result<Found<TestIndex>, StoreError> {
        lookup::find(&self.test_names, ending)
    }

    /// Unlike [`Self::find_test`], it reads every test's id.
    pub fn find_test_class(&self, ending: &str) -> Result<Found<TestIndex>, StoreError> {
        lookup::find_class(&self.test_names, ending)
    }

    /// A method has several rows only where two modules hold different classes of one name.
    pub fn find_method(&self, ending: &str) -> Result<Found<MethodIndex>, StoreError> {
        lookup::find(&self.method_names, ending)
    }

    /// What these rows did, by method: one call for each row that ran it.
    pub fn calls_of(&self, rows: &[TestIndex]) -> Result<BTreeMap<MethodIndex, Vec<Call>>, StoreError> {
        let mut by_method = BTreeMap::<_, Vec<_>>::new();
        for &row in rows {
            for call in &self.tests.get(row)?.calls {
                by_method.entry(call.method).or_default().push(*call);
            }
        }
        Ok(by_method)
    }

    /// The tests with their timings, and without their turns and reads.
    pub fn timed_tests(&self) -> Result<Vec<Test>, StoreError> {
        let mut tests = self.tests.all()?;
        for (test, timing) in tests.iter_mut().zip(self.timings.all()?) {
            test.timing = timing;
        }
        Ok(tests)
    }

    /// Decodes the whole profile.
    pub fn load(&self) -> Result<Profile, StoreError> {
        let mut tests = self.timed_tests()?;
        for (test, turn) in tests.iter_mut().zip(self.turns.all()?) {
            test.turn = turn;
        }
        for (test, reads) in tests.iter_mut().zip(self.test_reads.all()?) {
            test.reads = reads;
        }
        let mut shared = self.shared.all()?;
        for (work, reads) in shared.iter_mut().zip(self.shared_reads.all()?) {
            work.reads = reads;
        }
        Ok(Profile {
            run: self.run.clone(),
            classes: self.classes.all()?,
            files: self.files.all()?,
            methods: self.methods.all()?,
            helpers: self.helpers.all()?,
            traces: self.traces.all()?,
            tests,
            shared,
            reads: self.reads.all()?,
            overheads: self.overheads.all()?,
        })
    }
}

/// The file's last eight bytes say where its directory starts.
fn sealed_directory(bytes: &[u8]) -> Option<&[u8]> {
    let (body, start) = bytes.split_last_chunk()?;
    body.get(usize::try_from(u64::from_le_bytes(*start)).ok()?..)
}

/// A table that the file lacks is empty.
fn table<T>(file: &Arc<Mapped>, directory: &Directory, name: &str) -> Result<Table<T>, StoreError>
where
    T: DeserializeOwned + Send + Sync,
{
    Table::new(file, directory.tables.get(name).copied().unwrap_or(table::Extent::EMPTY))
}
