//! Leaves out recordings of a build that a later one replaced, since their lines and methods no longer add up.

use std::fs;
use std::path::Path;
use std::time::{Duration, SystemTime};

use rustc_hash::FxHashMap;
use suitescope_classfile::Root;

use crate::jvm::{JvmClass, JvmRun};
use crate::modules::project_folder;
use crate::recorded::RecordedClass;

/// Keeps the runs that agree with all later ones, and returns a notice for each of the others.
pub fn drop_superseded(runs: &mut Vec<JvmRun>) -> Vec<String> {
    let mut notices = Vec::new();
    let last_start =
        SystemTime::UNIX_EPOCH + Duration::from_millis(runs.iter().map(|run| run.jvm.started_ms).max().unwrap_or(0));
    let mut later = FxHashMap::<_, &[u8]>::default();
    let mut is_current = vec![true; runs.len()];
    for (index, run) in runs.iter().enumerate().rev() {
        let started = SystemTime::UNIX_EPOCH + Duration::from_millis(run.jvm.started_ms);
        let changed = run.classes.iter().find(|class| {
            later.get(&place(run, class)).is_some_and(|bytes| **bytes != *class.recorded.bytes)
                || started < last_start
                    && was_rebuilt(&run.roots[class.root as usize].0, &class.recorded, started..last_start)
        });
        match changed {
            Some(class) => {
                notices.push(format!(
                    "{} is left out: {} was rebuilt before a later run",
                    run.file_name, class.recorded.entry
                ));
                is_current[index] = false;
            }
            None => later.extend(run.classes.iter().map(|class| (place(run, class), &*class.recorded.bytes))),
        }
    }
    let mut is_current = is_current.into_iter();
    runs.retain(|_| is_current.next().unwrap_or(true));
    notices
}

/// Two modules may each have a class of one name.
fn place<'a>(run: &'a JvmRun, class: &'a JvmClass) -> (&'a Path, bool, &'a str) {
    let (root, is_tests) = &run.roots[class.root as usize];
    (project_folder(root).unwrap_or(Path::new(&run.jvm.workdir)), *is_tests, &class.recorded.entry)
}

/// Whether the class's file was replaced with another in this span of time.
fn was_rebuilt(root: &Path, class: &RecordedClass, span: std::ops::Range<SystemTime>) -> bool {
    let file = if root.is_dir() { root.join(&class.entry) } else { root.into() };
    fs::metadata(file).and_then(|file| file.modified()).is_ok_and(|modified| span.contains(&modified))
        && Root::open(root)
            .and_then(|root| root.read(&class.entry))
            .is_ok_and(|now| now.as_deref() != Some(&*class.bytes))
}
