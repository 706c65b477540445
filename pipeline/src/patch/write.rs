//! Writes edits to the user's files: all of them, or none.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use suitescope_patch::FileChange;
use tempfile::NamedTempFile;

use super::error::Error;

/// One file's two states, each on disk beside it, so that all that is left to do is to rename.
struct Staged {
    /// Past any link, which is to stay one.
    path: PathBuf,
    edited: NamedTempFile,
    original: NamedTempFile,
}

/// Each file must still be as the edit found it.
pub fn write_all_or_none(changes: &[FileChange]) -> Result<(), Error> {
    let staged: Vec<Staged> = changes.iter().map(stage).collect::<Result<_, _>>()?;
    let mut written = Vec::new();
    for Staged { path, edited, original } in staged {
        if let Err(failure) = edited.persist(&path) {
            return Err(undo(written, path, failure.error));
        }
        written.push((path, original));
    }
    Ok(())
}

fn stage(change: &FileChange) -> Result<Staged, Error> {
    let unwritable = |source| Error::Unwritable { path: change.file.clone(), source };
    let path = dunce::canonicalize(&change.file).map_err(unwritable)?;
    if fs::read(&path).map_err(unwritable)? != change.before.bytes() {
        return Err(Error::EditedMeanwhile(change.file.clone()));
    }
    let edited = draft_beside(&path, change.after.bytes()).map_err(unwritable)?;
    let original = draft_beside(&path, change.before.bytes()).map_err(unwritable)?;
    Ok(Staged { path, edited, original })
}

fn draft_beside(path: &Path, bytes: &[u8]) -> io::Result<NamedTempFile> {
    let permissions = fs::metadata(path)?.permissions();
    // A rename would replace even a file that the user may not write.
    fs::File::options().append(true).open(path)?;
    let mut draft = NamedTempFile::with_prefix_in(".suitescope-draft-", path.parent().unwrap_or(path))?;
    draft.write_all(bytes)?;
    draft.as_file().set_permissions(permissions)?;
    draft.as_file().sync_data()?;
    Ok(draft)
}

fn undo(written: Vec<(PathBuf, NamedTempFile)>, path: PathBuf, source: io::Error) -> Error {
    let stuck = written.into_iter().filter_map(|(path, original)| original.persist(&path).is_err().then_some(path));
    let edited: Vec<String> = stuck.map(|path| path.display().to_string()).collect();
    if edited.is_empty() {
        Error::Unwritable { path, source }
    } else {
        Error::HalfWritten { path, source, edited: edited.join(", ") }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use suitescope_source::Document;

    use super::*;

    const BEFORE: &str = "class A { int x; }";
    const AFTER: &str = "class A {}";

    /// Edits two files after `meddle` has had the second, and gives the outcome with all that the folder then holds.
    fn write(meddle: impl Fn(&Path)) -> (Result<(), Error>, Vec<String>) {
        let folder = tempfile::tempdir().unwrap();
        let document = |text: &str| Arc::new(Document::new("A.java", text.into(), None).unwrap());
        let changes = ["A.java", "B.java"].map(|name| {
            fs::write(folder.path().join(name), BEFORE).unwrap();
            FileChange { file: folder.path().join(name), before: document(BEFORE), after: document(AFTER) }
        });
        meddle(&changes[1].file);
        let outcome = write_all_or_none(&changes);
        let mut files: Vec<_> = fs::read_dir(folder.path()).unwrap().map(|entry| entry.unwrap().path()).collect();
        files.sort();
        (outcome, files.iter().map(|file| fs::read_to_string(file).unwrap()).collect())
    }

    #[test]
    fn all_files_are_written_and_no_draft_stays() {
        assert!(matches!(write(|_| {}), (Ok(()), texts) if texts == [AFTER, AFTER]));
    }

    #[test]
    fn one_file_that_was_edited_meanwhile_keeps_all_as_they_are() {
        let (outcome, texts) = write(|file| fs::write(file, "class B {}").unwrap());
        assert!(matches!(outcome, Err(Error::EditedMeanwhile(file)) if file.ends_with("B.java")));
        assert_eq!(texts, [BEFORE, "class B {}"]);
    }

    #[test]
    fn one_file_that_is_gone_keeps_all_as_they_are() {
        let (outcome, texts) = write(|file| fs::remove_file(file).unwrap());
        assert!(outcome.unwrap_err().to_string().contains("B.java, so no file was changed"));
        assert_eq!(texts, [BEFORE]);
    }

    #[test]
    fn a_link_is_written_through() {
        let (_, texts) = write(|file| {
            fs::rename(file, file.with_file_name("C.java")).unwrap();
            suitescope_os::files::symlink(&file.with_file_name("C.java"), file).unwrap();
        });
        assert_eq!(texts, [AFTER; 3]);
    }
}
