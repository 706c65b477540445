//! A scratch copy of the project's folder for mutated tests to run in, which is put back as it was when they change it.

use std::collections::{BTreeMap, VecDeque};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use suitescope_builds::{At, Result};
use tempfile::TempDir;

/// Beyond these, a copy has links to the project's own files and folders.
const MOST_ENTRIES: usize = 10_000;
const MOST_BYTES: u64 = 64 << 20;
/// A test that needs one of these fails in the copy, and then runs in the project itself.
const LEFT_OUT: [&str; 5] = [".git", ".gradle", ".hg", ".suitescope", ".svn"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Folder,
    Copy,
    Link,
}

/// What a copy holds.
pub(super) struct Plan {
    root: PathBuf,
    /// By path below the root. A folder comes before what it holds.
    entries: BTreeMap<PathBuf, Kind>,
    /// Below the root.
    workdir: PathBuf,
}

/// What to copy.
pub(super) struct Original<'a> {
    pub root: &'a Path,
    /// It lies in the root, and has the first claim on the copy's room.
    pub workdir: &'a Path,
    pub results: &'a Path,
    /// Classes are loaded from where they are, so they are copied only if tests read them by path.
    pub with_classes: bool,
}

impl Plan {
    pub fn of(original: &Original) -> Self {
        let root = if original.workdir.starts_with(original.root) { original.root } else { original.workdir };
        let below = |path: &Path| path.strip_prefix(root).unwrap_or(path).to_owned();
        let workdir = below(original.workdir);
        let mut entries: BTreeMap<_, _> = workdir.ancestors().map(|folder| (folder.to_owned(), Kind::Folder)).collect();
        let mut bytes = 0;
        for start in workdir.ancestors() {
            let mut pending = VecDeque::from([root.join(start)]);
            while let Some(folder) = pending.pop_front() {
                for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
                    let path = entry.path();
                    let Ok(file) = entry.metadata() else { continue };
                    if entries.contains_key(&below(&path)) || original.leaves_out(&path) {
                        continue;
                    }
                    let has_room = entries.len() < MOST_ENTRIES;
                    let kind = if file.is_dir() && has_room {
                        pending.push_back(path.clone());
                        Kind::Folder
                    } else if file.is_file() && has_room && bytes + file.len() <= MOST_BYTES {
                        bytes += file.len();
                        Kind::Copy
                    } else {
                        Kind::Link
                    };
                    entries.insert(below(&path), kind);
                }
            }
        }
        Self { root: root.into(), entries, workdir }
    }
}

impl Original<'_> {
    fn leaves_out(&self, path: &Path) -> bool {
        let is_class = path.extension().is_some_and(|ending| ending == "class");
        path == self.results || LEFT_OUT.iter().any(|name| path.ends_with(name)) || is_class && !self.with_classes
    }
}

/// Dropping it removes it.
pub(super) struct Mirror<'a> {
    plan: &'a Plan,
    scratch: TempDir,
    /// By absolute path: what each entry was like when it was made.
    stamps: BTreeMap<PathBuf, Stamp>,
}

#[derive(PartialEq, Eq)]
enum Stamp {
    Folder { is_read_only: bool },
    File { length: u64, written: Option<SystemTime>, is_read_only: bool },
}

impl Stamp {
    fn of(file: &fs::Metadata) -> Self {
        let is_read_only = file.permissions().readonly();
        match file.is_dir() {
            true => Self::Folder { is_read_only },
            false => Self::File { length: file.len(), written: file.modified().ok(), is_read_only },
        }
    }
}

impl<'a> Mirror<'a> {
    pub fn new(plan: &'a Plan) -> Result<Self> {
        let mut mirror = Self { plan, scratch: suitescope_builds::scratch()?, stamps: BTreeMap::new() };
        mirror.restore()?;
        Ok(mirror)
    }

    pub fn workdir(&self) -> PathBuf {
        self.root().join(&self.plan.workdir)
    }

    /// For `java.io.tmpdir`.
    pub fn temporary(&self) -> PathBuf {
        self.scratch.path().join("tmp")
    }

    /// It has the original's name, which a test may know.
    fn root(&self) -> PathBuf {
        self.scratch.path().join("project").join(self.plan.root.file_name().unwrap_or_default())
    }

    /// Removes what is new or changed, and makes what is missing. Says whether the working folder is still the same one.
    pub fn restore(&mut self) -> Result<bool> {
        let mut intact = BTreeMap::new();
        self.sweep(self.scratch.path(), &mut intact);
        let has_workdir = intact.contains_key(&self.workdir());
        let ours = [self.temporary(), self.scratch.path().join("project")]
            .map(|folder| (folder, PathBuf::new(), Kind::Folder));
        let (root, original) = (self.root(), &self.plan.root);
        let copies = self.plan.entries.iter().map(|(path, &kind)| (root.join(path), original.join(path), kind));
        for (path, original, kind) in ours.into_iter().chain(copies) {
            if !intact.contains_key(&path) {
                make(&path, &original, kind).at(&path)?;
                intact.extend(fs::symlink_metadata(&path).ok().map(|file| (path, Stamp::of(&file))));
            }
        }
        self.stamps = intact;
        Ok(has_workdir)
    }

    fn sweep(&self, folder: &Path, intact: &mut BTreeMap<PathBuf, Stamp>) {
        for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
            let (path, Ok(file)) = (entry.path(), entry.metadata()) else { continue };
            let stamp = Stamp::of(&file);
            if self.stamps.get(&path) != Some(&stamp) {
                // What a test made impossible to remove stays, and a test that it disturbs is found out by its control.
                let _ = if file.is_dir() { fs::remove_dir_all(&path) } else { fs::remove_file(&path) };
                continue;
            }
            if file.is_dir() {
                self.sweep(&path, intact);
            }
            intact.insert(path, stamp);
        }
    }
}

fn make(path: &Path, original: &Path, kind: Kind) -> io::Result<()> {
    let made = match kind {
        Kind::Folder => fs::create_dir_all(path),
        // The old time also shows a write within the same tick of the clock.
        Kind::Copy => fs::copy(original, path)
            .and_then(|_| filetime::set_file_mtime(path, fs::metadata(original)?.modified()?.into())),
        Kind::Link => suitescope_os::files::symlink(original, path),
    };
    // A file that is gone by now, or that we may not read, is of no use to a test either.
    let is_harmless = |error: &io::Error| {
        matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::PermissionDenied | io::ErrorKind::AlreadyExists)
    };
    made.or_else(|error| if is_harmless(&error) { Ok(()) } else { Err(error) })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn listing(folder: &Path) -> Vec<String> {
        let files = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
        let line = |file: walkdir::DirEntry| {
            let name = file.path().strip_prefix(folder).unwrap().display().to_string();
            format!("{name}={}", fs::read_to_string(file.path()).unwrap())
        };
        files.filter(|file| file.file_type().is_file()).map(line).collect()
    }

    #[test]
    fn what_a_test_writes_or_deletes_is_undone_and_never_reaches_the_project() {
        let project = tempfile::tempdir().unwrap();
        let root = project.path();
        for file in ["app/data/a.txt", "app/data/b.txt", "app/A.class", "core/c.txt", ".git/HEAD", "out/profile"] {
            fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
            fs::write(root.join(file), "old").unwrap();
        }
        let before = listing(root);
        let plan =
            Plan::of(&Original { root, workdir: &root.join("app"), results: &root.join("out"), with_classes: false });
        let mut mirror = Mirror::new(&plan).unwrap();
        let copied = ["app/data/a.txt=old", "app/data/b.txt=old", "core/c.txt=old"];
        assert_eq!(listing(&mirror.root()), copied);

        fs::write(mirror.workdir().join("data/a.txt"), "new").unwrap();
        fs::write(mirror.workdir().join("data/d.txt"), "new").unwrap();
        fs::write(mirror.temporary().join("e.txt"), "new").unwrap();
        fs::remove_dir_all(mirror.workdir().join("../core")).unwrap();
        assert!(mirror.restore().unwrap());
        assert_eq!(listing(&mirror.root()), copied);
        assert_eq!((listing(&mirror.temporary()), listing(root)), (vec![], before));

        fs::remove_dir_all(mirror.workdir()).unwrap();
        assert!(!mirror.restore().unwrap());
    }
}
