//! Copies a project, without what its builds have made, so that it can be built and edited apart from the user's files.

use std::fs;
use std::path::{Path, PathBuf};

use suitescope_builds::{At, Result};
use suitescope_os::interrupt;
use walkdir::{DirEntry, WalkDir};

const MAVEN_FILES: [&str; 1] = ["pom.xml"];
const GRADLE_FILES: [&str; 4] = ["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"];

pub(super) struct ProjectCopy {
    /// The project, or the outermost build that it is a module of.
    original: PathBuf,
    copy: PathBuf,
}

impl ProjectCopy {
    /// `into` is an empty folder, and `results` one that is left out. Folders keep their names, which builds may use.
    pub fn new(project: &Path, into: &Path, results: &Path) -> Result<Self> {
        let original = project.ancestors().take_while(|folder| has_build(folder)).last().unwrap_or(project);
        let repository = original.ancestors().find(|folder| folder.join(".git").exists());
        let top = repository.unwrap_or(original);
        let copy_of_top = into.join(top.file_name().unwrap_or("project".as_ref()));
        let copy = copy_of_top.join(original.strip_prefix(top).unwrap_or(Path::new("")));
        copy_tree(original, &copy, |entry| entry.path() != results && entry.path() != into && !is_made(entry))?;
        if let Some(repository) = repository {
            borrow_repository(&repository.join(".git"), &copy_of_top.join(".git"))?;
        }
        Ok(Self { original: original.into(), copy })
    }

    /// `None` for a path outside what was copied.
    pub fn place_of(&self, original: &Path) -> Option<PathBuf> {
        Some(self.copy.join(original.strip_prefix(&self.original).ok()?))
    }
}

/// Whether Maven or Gradle builds the folder.
pub(super) fn has_build(folder: &Path) -> bool {
    has_any(folder, &MAVEN_FILES) || has_any(folder, &GRADLE_FILES)
}

fn has_any(folder: &Path, files: &[&str]) -> bool {
    files.iter().any(|file| folder.join(file).is_file())
}

/// A folder that only has the name of a build's output, such as a package `build`, is not made by one.
fn is_made(entry: &DirEntry) -> bool {
    let parent = entry.path().parent().unwrap_or(Path::new(""));
    let is_module = has_build(parent) || parent.join("src").is_dir();
    match entry.file_name().to_str() {
        _ if entry.depth() == 0 => false,
        Some(".git" | ".gradle" | ".suitescope") => true,
        Some("target") => has_any(parent, &MAVEN_FILES),
        Some("build") => is_module && parent.ancestors().any(|folder| has_any(folder, &GRADLE_FILES)),
        _ => false,
    }
}

/// Links are followed, since an edit through one would reach the user's files. One that leads nowhere is left out.
fn copy_tree(from: &Path, to: &Path, is_wanted: impl Fn(&DirEntry) -> bool) -> Result<()> {
    for entry in WalkDir::new(from).follow_links(true).into_iter().filter_entry(is_wanted) {
        interrupt::check()?;
        let entry = match entry {
            Ok(entry) => entry,
            Err(error) if error.path().is_some_and(Path::is_symlink) => continue,
            Err(error) => {
                let path = error.path().unwrap_or(from).to_owned();
                return Err(error.into()).at(&path);
            }
        };
        let place = to.join(entry.path().strip_prefix(from).expect("a walk stays below its start"));
        if entry.file_type().is_dir() {
            fs::create_dir_all(&place).at(&place)?;
        } else if entry.file_type().is_file() {
            fs::copy(entry.path(), &place).at(entry.path())?;
        }
    }
    Ok(())
}

/// Builds ask git for versions and dates. The copy gets the references, and reads the objects where they are.
fn borrow_repository(git: &Path, copy: &Path) -> Result<()> {
    if git.is_file() {
        // That of a linked work tree, which says where the repository is.
        return fs::copy(git, copy).map(drop).at(git);
    }
    let is_bulk =
        |entry: &DirEntry| ["objects", "lfs", "modules", "worktrees"].map(Some).contains(&entry.file_name().to_str());
    copy_tree(git, copy, |entry| entry.depth() != 1 || !is_bulk(entry))?;
    let info = copy.join("objects/info");
    fs::create_dir_all(&info).at(&info)?;
    fs::write(info.join("alternates"), git.join("objects").as_os_str().as_encoded_bytes()).at(&info)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_is_copied_with_its_parent_and_without_output_or_links() {
        let (project, into) = (tempfile::tempdir().unwrap(), tempfile::tempdir().unwrap());
        let root = project.path().join("shop");
        for file in
            ["pom.xml", "core/pom.xml", "core/target/A.class", "core/src/target/A.java", "out/profile", "real/B.java"]
        {
            fs::create_dir_all(root.join(file).parent().unwrap()).unwrap();
            fs::write(root.join(file), "").unwrap();
        }
        suitescope_os::files::symlink(&root.join("real"), &root.join("core/linked")).unwrap();
        suitescope_os::files::symlink(&root.join("gone"), &root.join("broken")).unwrap();

        let copy = ProjectCopy::new(&root.join("core"), into.path(), &root.join("out")).unwrap();
        let entries = WalkDir::new(into.path()).sort_by_file_name().into_iter().map(|entry| entry.unwrap());
        let files = entries.filter(|entry| !entry.file_type().is_dir());
        let files: Vec<_> =
            files.map(|it| it.path().strip_prefix(into.path().join("shop")).unwrap().to_owned()).collect();
        let expected = ["core/linked/B.java", "core/pom.xml", "core/src/target/A.java", "pom.xml", "real/B.java"];
        assert_eq!(files, expected.map(PathBuf::from));
        assert_eq!(copy.place_of(&root.join("core")), Some(into.path().join("shop/core")));
        assert_eq!(copy.place_of(project.path()), None);
    }
}
