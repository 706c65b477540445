//! Leaves out recordings of a build that a later one replaced, since their lines and methods no longer add up.

use std::fs;
use std::ops::Range;
use std::path::Path;
use std::time::{Duration, SystemTime};

use rustc_hash::FxHashMap;
use suitescope_classfile::Root;

use crate::jvm::{JvmClass, RecordedJvm};
use crate::modules::project_folder;
use crate::recorded::RecordedClass;

/// Keeps the JVMs that agree with all later ones, and returns a notice for each of the others.
pub fn drop_superseded(jvms: &mut Vec<RecordedJvm>) -> Vec<String> {
    let mut notices = Vec::new();
    let last_start = jvms.iter().map(start_of).max().unwrap_or(SystemTime::UNIX_EPOCH);
    let mut later = FxHashMap::<Place, &[u8]>::default();
    let mut is_current = vec![true; jvms.len()];
    for (index, jvm) in jvms.iter().enumerate().rev() {
        let changed = jvm.classes.iter().find(|class| {
            let differs = later.get(&Place::of(jvm, class)).is_some_and(|bytes| **bytes != *class.recorded.bytes);
            // No later JVM need have loaded the class that changed.
            differs || was_rebuilt(&jvm.root_of(class).path, &class.recorded, start_of(jvm)..last_start)
        });
        if let Some(class) = changed {
            let (file, entry) = (&jvm.file_name, &class.recorded.entry);
            notices.push(format!("{file} is left out: {entry} was rebuilt before a later run"));
            is_current[index] = false;
        } else {
            later.extend(jvm.classes.iter().map(|class| (Place::of(jvm, class), &*class.recorded.bytes)));
        }
    }
    let mut is_current = is_current.into_iter();
    jvms.retain(|_| is_current.next().unwrap_or(true));
    notices
}

fn start_of(jvm: &RecordedJvm) -> SystemTime {
    SystemTime::UNIX_EPOCH + Duration::from_millis(jvm.header.started_ms)
}

/// What makes two loaded classes the same one. Two modules may each have a class of one name.
#[derive(PartialEq, Eq, Hash)]
struct Place<'a> {
    project: &'a Path,
    is_test: bool,
    entry: &'a str,
}

impl<'a> Place<'a> {
    fn of(jvm: &'a RecordedJvm, class: &'a JvmClass) -> Self {
        let root = jvm.root_of(class);
        let project = project_folder(&root.path).unwrap_or(Path::new(&jvm.header.workdir));
        Self { project, is_test: root.is_tests, entry: &class.recorded.entry }
    }
}

/// Whether the class's file was replaced with another in this span of time.
fn was_rebuilt(root: &Path, class: &RecordedClass, span: Range<SystemTime>) -> bool {
    if span.is_empty() {
        return false;
    }
    let file = if root.is_dir() { root.join(&class.entry) } else { root.into() };
    let modified = fs::metadata(file).and_then(|file| file.modified());
    if !modified.is_ok_and(|modified| span.contains(&modified)) {
        return false;
    }
    let now = Root::open(root).and_then(|root| root.read(&class.entry));
    now.is_ok_and(|now| now.as_deref() != Some(&*class.bytes))
}
