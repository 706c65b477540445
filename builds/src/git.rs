//! Finds a revision of the repository that we are in, and copies it out without writing to that repository.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use suitescope_os::{interrupt, process};

use crate::error::{At, Error, Result};

/// Git sets these for its hooks, and they would point our commands at the user's own index and work tree.
pub(crate) const HOOK_VARIABLES: [&str; 4] = ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_PREFIX"];

/// How `git ls-files --stage` starts a submodule's line.
const SUBMODULE_MODE: &str = "160000 ";

/// A commit of the repository that we are in.
#[derive(Clone, Debug)]
pub(crate) struct Revision {
    /// The root of the work tree, or a bare repository.
    repository: PathBuf,
    commit: String,
    /// Names the content, which several commits may share.
    pub tree: String,
    /// Where we are below the root.
    pub prefix: PathBuf,
}

impl Revision {
    /// The inner error says why there is no such revision.
    pub fn find(name: &str) -> Result<std::result::Result<Self, String>> {
        Self::find_in(Path::new("."), name)
    }

    /// As [`Self::find`], in the repository that holds another folder.
    pub fn find_in(here: &Path, name: &str) -> Result<std::result::Result<Self, String>> {
        let prefix = match ask(here, &["rev-parse", "--show-prefix"]) {
            Err(Error::Git { message, .. }) if message.contains("not a git repository") => {
                return Ok(Err("this folder is in no git repository".into()));
            }
            other => other?,
        };
        let Ok(commit) = resolve(here, name, "commit") else {
            return Ok(Err(format!("this repository has no such revision{}", advice_if_shallow(here)?)));
        };
        let root = here.join(ask(here, &["rev-parse", "--show-cdup"])?);
        let (repository, tree) = (dunce::canonicalize(&root).at(&root)?, resolve(here, &commit, "tree")?);
        Ok(Ok(Self { repository, commit, tree, prefix: prefix.into() }))
    }

    /// The copy is named as the original is, since the root module takes its name from its folder.
    pub fn folder_name(&self) -> PathBuf {
        Path::new("tree").join(self.repository.file_name().unwrap_or_default())
    }

    pub fn check_out(&self, into: &Path) -> Result<()> {
        check_out(&self.repository, &self.commit, into)
    }
}

/// The id of the object of this kind that a name leads to.
pub(crate) fn resolve(folder: &Path, name: &str, kind: &str) -> Result<String> {
    ask(folder, &["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{{kind}}}")])
}

/// Words to add where a commit is missing; empty unless the clone is shallow.
pub(crate) fn advice_if_shallow(folder: &Path) -> Result<&'static str> {
    let is_shallow = ask(folder, &["rev-parse", "--is-shallow-repository"])? == "true";
    Ok(if is_shallow { " (it is a shallow clone: try `git fetch --unshallow --tags`)" } else { "" })
}

/// The copy is a repository that borrows the original's objects, since many builds ask git for their own version.
fn check_out(repository: &Path, commit: &str, into: &Path) -> Result<()> {
    let original = repository.join(ask(repository, &["rev-parse", "--git-common-dir"])?);
    create_borrower(repository, &original, commit, into)?;
    write_files(&original, commit, into)?;
    check_out_submodules(repository, into)
}

/// Makes `into` a repository with no files yet, whose head is `commit`. `original` is the `.git` of `repository`.
fn create_borrower(repository: &Path, original: &Path, commit: &str, into: &Path) -> Result<()> {
    let format = format!("--object-format={}", ask(repository, &["rev-parse", "--show-object-format"])?);
    // The references are written as files below, which is also the only form that the Java libraries for git all read.
    finish(git(into).env("GIT_DEFAULT_REF_FORMAT", "files").args(["init", "--quiet", "--template=", &format]), "init")?;
    let copy = into.join(".git");
    let write = |name: &str, text: String| fs::write(copy.join(name), text).at(&copy);
    write("objects/info/alternates", format!("{}\n", original.join("objects").display()))?;
    if let Ok(shallow) = fs::read_to_string(original.join("shallow")) {
        write("shallow", shallow)?;
    }
    // Builds describe themselves by tags, and some check only what differs from a branch.
    let listing = ["for-each-ref", "--format=%(objectname) %(refname)", "refs/tags", "refs/heads", "refs/remotes"];
    write("packed-refs", ask(repository, &listing)?.lines().map(|reference| format!("{reference}\n")).collect())?;
    write("HEAD", format!("{commit}\n"))
}

/// The original writes the files, as only it has the filters and remotes of large files and partial clones.
fn write_files(original: &Path, commit: &str, into: &Path) -> Result<()> {
    let mut command = git(into);
    command.env("GIT_INDEX_FILE", into.join(".git/index")).arg("--git-dir").arg(original).arg("--work-tree=.");
    for setting in ["core.sparseCheckout", "core.splitIndex", "core.fsmonitor", "core.bare", "submodule.recurse"] {
        command.args(["-c", &format!("{setting}=false")]);
    }
    finish(command.args(["read-tree", "--reset", "-u", commit]), "read-tree")?;
    Ok(())
}

fn check_out_submodules(repository: &Path, into: &Path) -> Result<()> {
    for entry in ask(into, &["ls-files", "--stage", "-z"])?.split('\0') {
        let submodule = entry.strip_prefix(SUBMODULE_MODE).and_then(|rest| rest.split_once(" 0\t"));
        let Some((pinned, path)) = submodule else { continue };
        let source = repository.join(path);
        // One that the user has not fetched stays empty, as it is in their own work tree.
        if source.join(".git").exists() && ask(&source, &["cat-file", "-e", pinned]).is_ok() {
            check_out(&source, pinned, &into.join(path))?;
        }
    }
    Ok(())
}

pub(crate) fn git(folder: &Path) -> Command {
    let mut command = Command::new("git");
    for variable in HOOK_VARIABLES {
        command.env_remove(variable);
    }
    // One of its messages is matched, in `Revision::find`.
    command.current_dir(folder).env("LANGUAGE", "en");
    command
}

pub(crate) fn ask(folder: &Path, arguments: &[&str]) -> Result<String> {
    finish(git(folder).args(arguments), arguments[0])
}

/// Runs it, and gives what it printed.
pub(crate) fn finish(command: &mut Command, name: &str) -> Result<String> {
    command.stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let output = process::spawn(command, "install git to use revisions")?.wait_with_output().at(Path::new("git"))?;
    interrupt::check()?;
    if !output.status.success() {
        let message = String::from_utf8_lossy(&output.stderr).trim().into();
        return Err(Error::Git { command: name.into(), message });
    }
    Ok(String::from_utf8_lossy(&output.stdout).trim_end_matches('\n').into())
}
