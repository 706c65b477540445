//! The lines of a work tree that differ from its merge base with a revision, uncommitted edits included.

mod diff;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use diff::Entry;
use suitescope_profile::{Build, SourceFile};

use crate::error::At;
use crate::git::{advice_if_shallow, ask, finish, git, resolve};

const SOURCE_ENDINGS: [&str; 6] = ["java", "kt", "groovy", "scala", "clj", "aj"];

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error("{} is in no git repository, so nothing can be compared with `{revision}`", folder.display())]
    NoRepository { folder: PathBuf, revision: String },
    #[error(
        "this repository has no revision `{revision}`{advice}\nhint: in CI a branch is often known only as origin/NAME"
    )]
    NoRevision { revision: String, advice: &'static str },
    #[error("`{revision}` and HEAD have no commit in common{advice}")]
    NoMergeBase { revision: String, advice: &'static str },
    #[error(transparent)]
    Git(#[from] crate::Error),
}

#[derive(Clone, Debug, Default)]
pub struct Changes {
    /// The merge base's commit id.
    pub base: String,
    /// By absolute path, with the links in the repository's own path resolved.
    pub files: BTreeMap<PathBuf, ChangedFile>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct ChangedFile {
    pub status: Status,
    /// The added and edited lines, by their numbers now. See [`Self::has_line`].
    pub lines: BTreeSet<u32>,
    /// Whether any line was deleted or edited.
    pub lost_lines: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Status {
    #[default]
    Edited,
    /// All its lines are new, whether or not they are listed.
    New,
    Deleted,
    /// From this path, perhaps with edits.
    Renamed(PathBuf),
}

impl ChangedFile {
    pub fn has_line(&self, number: u32) -> bool {
        self.status == Status::New || self.lines.contains(&number)
    }
}

impl Changes {
    /// Compares the repository that holds `folder`. It writes nothing there.
    pub fn since(folder: &Path, revision: &str) -> Result<Self, Error> {
        let way_up = match ask(folder, &["rev-parse", "--show-cdup"]) {
            Err(crate::Error::Git { message, .. }) if message.contains("not a git repository") => {
                return Err(Error::NoRepository { folder: folder.into(), revision: revision.into() });
            }
            other => other?,
        };
        let root = dunce::canonicalize(folder.join(way_up)).at(folder)?;
        let Ok(commit) = resolve(&root, revision, "commit") else {
            return Err(Error::NoRevision { revision: revision.into(), advice: advice_if_shallow(&root)? });
        };
        let Ok(base) = ask(&root, &["merge-base", &commit, "HEAD"]) else {
            return Err(Error::NoMergeBase { revision: revision.into(), advice: advice_if_shallow(&root)? });
        };
        Ok(Self { files: changed_files(&root, &base)?, base })
    }

    /// As [`Self::since`], in the repository of a build's sources. Where those are not known, it is the one we are in.
    pub fn of_build(build: &Build, revision: &str) -> Result<Self, Error> {
        let sources = build.modules.iter().flat_map(|module| &module.program_sources);
        let sources: Vec<PathBuf> =
            sources.filter(|it| it.is_dir()).filter_map(|it| dunce::canonicalize(it).ok()).collect();
        let holders = [Path::new("."), &build.root()].map(dunce::canonicalize).into_iter().flatten();
        let mut holders = holders.filter(|folder| sources.iter().any(|source| source.starts_with(folder)));
        // We may be above the project and outside its repository.
        let in_repository = holders.find(|folder| ask(folder, &["rev-parse", "--git-dir"]).is_ok());
        Self::since(&in_repository.or(sources.first().cloned()).unwrap_or(".".into()), revision)
    }

    /// The changed file, with its path, that a profile's source file is.
    pub fn of_source(&self, file: &SourceFile) -> Option<(&Path, &ChangedFile)> {
        let found = file.place().filter(|place| place.root.is_dir());
        if let Some(path) = found.and_then(|place| dunce::canonicalize(place.root.join(place.name)).ok()) {
            return self.files.get_key_value(&path).map(|(path, change)| (path.as_path(), change));
        }
        // The profile may come from another checkout, or from a command whose sources are not known.
        let present = || self.files.iter().filter(|(_, change)| change.status != Status::Deleted);
        let by_package = present().find(|(path, _)| path.ends_with(&file.path));
        // Only Java's files must lie in the folders of their packages.
        let name = Path::new(&file.path).file_name().filter(|_| file.found.is_none() && !file.path.ends_with(".java"));
        let found = by_package.or_else(|| present().find(|(path, _)| name.is_some() && path.file_name() == name));
        found.map(|(path, change)| (path.as_path(), change))
    }
}

fn changed_files(root: &Path, base: &str) -> crate::Result<BTreeMap<PathBuf, ChangedFile>> {
    let untracked = ask(root, &["ls-files", "--others", "--exclude-standard", "-z"])?;
    let untracked: Vec<&str> = untracked.split_terminator('\0').collect();
    let index = PrivateIndex::of(root)?;
    // Only these matter as renames, and the others may be many and large.
    index.intend_to_add(untracked.iter().copied().filter(|path| is_source(Path::new(path))))?;

    let new = ChangedFile { status: Status::New, ..ChangedFile::default() };
    let mut files: BTreeMap<_, _> = untracked.iter().map(|path| (root.join(path), new.clone())).collect();
    for entry in diff::parse(&finish(index.git().args(diff::ARGUMENTS).args([base, "--"]), "diff")?) {
        let path = root.join(entry.path);
        match entry.old_submodule_commit {
            Some(commit) if path.join(".git").exists() => files.extend(changed_files(&path, commit)?),
            _ => drop(files.insert(path, changed_file(root, entry))),
        }
    }
    Ok(files)
}

fn changed_file(root: &Path, entry: Entry) -> ChangedFile {
    let status = match (entry.status, entry.renamed_from) {
        (_, Some(old)) => Status::Renamed(root.join(old)),
        ('A', _) => Status::New,
        ('D', _) => Status::Deleted,
        _ => Status::Edited,
    };
    ChangedFile { status, lines: entry.lines, lost_lines: entry.lost_lines }
}

/// Whether it is named like a source file of a JVM language.
pub fn is_source(path: &Path) -> bool {
    path.extension().is_some_and(|ending| SOURCE_ENDINGS.iter().any(|source| ending == *source))
}

/// A copy of the user's index. Git follows a rename only between files that its index knows.
struct PrivateIndex<'r> {
    root: &'r Path,
    /// It also takes the objects that git writes, and borrows the user's.
    scratch: tempfile::TempDir,
}

impl<'r> PrivateIndex<'r> {
    fn of(root: &'r Path) -> crate::Result<Self> {
        let place_of = |name: &str| ask(root, &["rev-parse", "--git-path", name]).map(|path| root.join(path));
        let scratch = tempfile::tempdir().at(&std::env::temp_dir())?;
        let (original, copy) = (place_of("index")?, scratch.path().join("index"));
        if let Ok(modified) = original.metadata().and_then(|metadata| metadata.modified()) {
            fs::copy(&original, &copy).at(&original)?;
            // By this time git tells which files were edited too soon after it for their own times to show that.
            fs::File::options().write(true).open(&copy).and_then(|file| file.set_modified(modified)).at(&copy)?;
        }
        let (info, objects) = (scratch.path().join("info"), format!("{}\n", place_of("objects")?.display()));
        fs::create_dir(&info).and_then(|()| fs::write(info.join("alternates"), objects)).at(&info)?;
        Ok(Self { root, scratch })
    }

    fn git(&self) -> Command {
        let mut command = git(self.root);
        command.env("GIT_INDEX_FILE", self.scratch.path().join("index"));
        command.env("GIT_OBJECT_DIRECTORY", self.scratch.path()).env_remove("GIT_DIFF_OPTS");
        for setting in ["core.splitIndex=false", "core.fsmonitor=false", "core.safecrlf=false"] {
            command.args(["-c", setting]);
        }
        // Without it, a file that was only touched is listed and has no patch.
        command.args(["-c", "diff.autoRefreshIndex=true", "--literal-pathspecs"]);
        command
    }

    fn intend_to_add<'p>(&self, paths: impl Iterator<Item = &'p str>) -> crate::Result<()> {
        let list: String = paths.flat_map(|path| [path, "\0"]).collect();
        if !list.is_empty() {
            let file = self.scratch.path().join("paths");
            fs::write(&file, list).at(&file)?;
            let arguments = ["add", "--intent-to-add", "--pathspec-file-nul", "--pathspec-from-file"];
            finish(self.git().args(arguments).arg(&file), "add")?;
        }
        Ok(())
    }
}
