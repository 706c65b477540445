//! Removes what suitescope wrote in a results folder, file by file, so that whatever else is there stays.

use std::fs;
use std::io;
use std::path::Path;

use suitescope_recording::FOLDER as RECORDINGS;

use super::names::{BUILDS, EVOLUTION, EVOLVE_CACHE, GIT_IGNORE, KEPT, PROFILE, REPLACED, REPORT, file_name};
use super::ours::Kind;
use super::scratch::{self, is_of_a_run, subfolders};

/// The files that have one name.
const NAMED: [(&str, Kind); 6] = [
    (PROFILE, Kind::Profile),
    (REPLACED, Kind::Replaced),
    (EVOLUTION, Kind::Evolution),
    (REPORT, Kind::Report),
    (".suitescope-files", Kind::NameList),
    (GIT_IGNORE, Kind::GitIgnore),
];

/// What else each folder may hold; inner folders first.
const UNNAMED: [(&str, Kind); 4] = [
    (RECORDINGS, Kind::Recording),
    (EVOLVE_CACHE, Kind::CacheEntry),
    (EVOLVE_CACHE, Kind::Draft),
    ("evolve", Kind::Draft),
];

/// Leaves `dir` itself.
pub(super) fn remove_ours(dir: &Path) -> io::Result<()> {
    scratch::candidates(dir).iter().try_for_each(|folder| sweep(folder))?;
    remove_if_empty(&dir.join(scratch::FOLDER));
    suitescope_builds::remove_kept(&dir.join(BUILDS), &|file| Kind::Draft.is_at(file))?;
    for (name, kind) in NAMED {
        remove_if(kind, &dir.join(name))?;
    }
    for (name, kind) in UNNAMED {
        remove_all(kind, &dir.join(name))?;
        remove_if_empty(&dir.join(name));
    }
    for folder in KEPT.map(|name| dir.join(name)) {
        remove_all(Kind::Kept, &folder)?;
        remove_all(Kind::Draft, &folder)?;
        remove_if_empty(&folder);
    }
    remove_all(Kind::Draft, dir)
}

/// Removes what a command left in a scratch folder, and the folder if that was all.
pub(super) fn sweep(folder: &Path) -> io::Result<()> {
    let parts = subfolders(folder);
    for part in &parts {
        let is_notes = is_of_a_run(folder) && part.ends_with(suitescope_notes::FOLDER);
        let is_patched_module = file_name(part).parse::<usize>().is_ok() && holds_only_classes(part);
        if is_notes || is_patched_module {
            fs::remove_dir_all(part)?;
        }
    }
    // Only a killed run's folder ever gets a profile. Any other with one is a results folder that a user keeps here.
    let is_kept = !is_of_a_run(folder) && folder.join(PROFILE).exists();
    if !is_kept && parts.iter().any(|part| part.ends_with(RECORDINGS)) {
        remove_ours(folder)?;
    }
    remove_if_empty(folder);
    Ok(())
}

fn holds_only_classes(folder: &Path) -> bool {
    let fits = |entry: fs::DirEntry| match entry.file_type() {
        Ok(kind) if kind.is_dir() => holds_only_classes(&entry.path()),
        Ok(kind) => kind.is_file() && file_name(&entry.path()).ends_with(".class"),
        Err(_) => false,
    };
    fs::read_dir(folder).is_ok_and(|mut entries| entries.all(|entry| entry.is_ok_and(fits)))
}

/// This fails, rightly, on a link and where the user keeps something.
pub(super) fn remove_if_empty(folder: &Path) {
    let _ = fs::remove_dir(folder);
}

fn remove_all(kind: Kind, folder: &Path) -> io::Result<()> {
    if !folder.is_dir() {
        return Ok(());
    }
    fs::read_dir(folder)?.try_for_each(|entry| remove_if(kind, &entry?.path()))
}

fn remove_if(kind: Kind, file: &Path) -> io::Result<()> {
    if kind.is_at(file) { fs::remove_file(file) } else { Ok(()) }
}

#[cfg(test)]
mod tests {
    use super::*;

    const RECORDING: &str = "1798226675537661678-26339.rec";

    /// Each file is a path and its contents. The user's stay, and nothing else does.
    #[track_caller]
    fn check(ours: &[(&str, &str)], users: &[(&str, &str)]) {
        let dir = tempfile::tempdir().unwrap();
        for (name, contents) in ours.iter().chain(users) {
            let path = dir.path().join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, contents).unwrap();
        }
        remove_ours(dir.path()).unwrap();
        for (name, contents) in users {
            assert_eq!(fs::read_to_string(dir.path().join(name)).ok().as_deref(), Some(*contents), "{name}");
        }
        for (name, _) in ours {
            assert!(!dir.path().join(name).exists(), "{name}");
        }
        assert_eq!(fs::read_dir(dir.path()).unwrap().next().is_none(), users.is_empty());
    }

    #[test]
    fn a_users_files_stay_under_each_of_our_names() {
        let names = "profile/notes.txt replaced report.html .gitignore .suitescope-files .draft-letter .scratch/keep \
                     .scratch/drafts/one.txt .scratch/drafts/notes/two.txt .scratch/backup/1/three.txt recordings/x.rec \
                     builds/logs/tests.log builds/tools/20240101-saw builds/versions/one/lock evolve/result.json \
                     evolve/cache/mine.json";
        check(&[], &names.split_whitespace().map(|name| (name, "mine")).collect::<Vec<_>>());
    }

    #[test]
    fn a_users_copy_of_results_stays() {
        check(&[], &[(".scratch/backup/profile", "SSCOPEPF"), (".scratch/backup/recordings/a.rec", "SSCOPERC")]);
    }

    #[test]
    fn what_killed_commands_left_goes_unless_a_user_added_to_it() {
        let recording = format!(".scratch/run-a1B2c3/recordings/{RECORDING}");
        let note = format!(".scratch/run-a1B2c3/{}/1", suitescope_notes::FOLDER);
        let ours = [
            (recording.as_str(), ""),
            (note.as_str(), ""),
            (".scratch/d4E5f6/0/p/ATest.class", ""),
            (".suitescope-draft-a1B2c3", ""),
            ("evolve/.draft-a1B2c3", r#"{"pairs":[]}"#),
            ("builds/logs/runner.log", "# DO NOT EDIT THIS FILE - it is machine generated\n"),
            ("builds/tools/0123abcd-runner.jar", ""),
            ("builds/versions/0123456789abcdef/lock", ""),
            ("builds/versions/0123456789abcdef/shop/pom.xml", ""),
            ("replaced", RECORDING),
            (".suitescope-files", "builds\nevolve\n"),
        ];
        check(&ours, &[]);
        check(&ours, &[(".scratch/run-a1B2c3/why.txt", "mine"), ("builds/versions/0123456789abcdef/why.txt", "mine")]);
    }
}
