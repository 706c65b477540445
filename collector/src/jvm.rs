//! The outline of one recording: its JVM, its roots and its classes.
//!
//! The outlines of all JVMs are needed at once, and are small, as JVMs share their classes. A JVM's [`Activity`] is
//! needed only while it is replayed, so where there are several it is read then.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use suitescope_recording::{Bypass, Jvm, ReadError, Record, Recording, Selection};

use crate::activity::{Activity, ActivityReader};
use crate::recorded::{RecordedClass, RecordedClasses};

#[derive(Default)]
pub struct RecordedJvm {
    file: PathBuf,
    pub file_name: String,
    /// How much of the file was written when it was first read.
    pub committed: u64,
    pub header: Jvm,
    pub roots: Vec<JvmRoot>,
    pub classes: Vec<JvmClass>,
    pub bypassed: Vec<Bypassed>,
    pub notices: Vec<String>,
    /// The folder below which it recorded reads.
    extent: Option<PathBuf>,
    /// `None` if it never said.
    watches_reads: Option<bool>,
    has_ended: bool,
    lost_records: bool,
    /// If it was read along with the outline.
    activity: Option<Activity>,
}

/// A root as the agent took it, which the build may overrule.
pub struct JvmRoot {
    pub path: PathBuf,
    pub is_tests: bool,
}

/// A class as one JVM loaded it.
pub struct JvmClass {
    /// A position in [`RecordedJvm::roots`].
    pub root: u32,
    /// The id of its first method in this JVM's work.
    pub first_method: u32,
    pub recorded: Arc<RecordedClass>,
}

/// A class of the program whose code may have run without probes.
pub struct Bypassed {
    pub root: u32,
    pub class: String,
    pub bypass: Bypass,
}

impl RecordedJvm {
    /// Reads the outline, and the activity too if it is `with_activity`.
    pub fn read(file: &Path, classes: &RecordedClasses, with_activity: bool) -> Result<Self, ReadError> {
        let recording = Recording::open(file)?;
        let mut jvm = Self {
            file: file.into(),
            file_name: file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            committed: recording.committed(),
            lost_records: recording.lost_records(),
            ..Self::default()
        };
        let mut activity = ActivityReader::default();
        for record in recording.select(if with_activity { Selection::All } else { Selection::WithoutWork }) {
            match record {
                Record::Jvm(header) => jvm.header = header,
                Record::Root { path, is_tests } => jvm.roots.push(JvmRoot { path: path.into(), is_tests }),
                Record::Class(class) if jvm.has_root(class.root) => {
                    let (root, first_method) = (class.root, class.first_method);
                    jvm.classes.push(JvmClass { root, first_method, recorded: classes.share(class) });
                }
                Record::Bypassed { root, class, bypass } if jvm.has_root(root) => {
                    jvm.bypassed.push(Bypassed { root, class, bypass });
                }
                Record::Notice(notice) => jvm.notices.push(notice.into_owned()),
                Record::Extent(folder) => jvm.extent = Some(folder.into()),
                Record::WatchesReads(watches) => jvm.watches_reads = Some(watches && jvm.watches_reads != Some(false)),
                Record::End => jvm.has_ended = true,
                other if with_activity => activity.add(other),
                _ => {}
            }
        }
        jvm.activity = with_activity.then(|| activity.finish());
        Ok(jvm)
    }

    /// What a running JVM has added since the outline was read is left out.
    pub fn take_activity(&mut self) -> Result<Activity, ReadError> {
        if let Some(activity) = self.activity.take() {
            return Ok(activity);
        }
        let mut recording = Recording::open(&self.file)?;
        recording.rewind_to(self.committed);
        let mut activity = ActivityReader::default();
        for record in recording.select(Selection::WithoutClasses) {
            activity.add(record);
        }
        Ok(activity.finish())
    }

    pub fn root_of(&self, class: &JvmClass) -> &JvmRoot {
        &self.roots[class.root as usize]
    }

    /// Why this recording is not the whole story, if it is not.
    pub fn shortfall(&self, is_watched: bool) -> Option<String> {
        let name = &self.file_name;
        if self.lost_records {
            Some(format!("the agent could not write all of {name}; the disk may be full"))
        } else if !self.has_ended && !is_watched {
            Some(format!("{name} has no end: its JVM was killed or is still running, or the file was cut"))
        } else {
            None
        }
    }

    /// Whether it has every read at or below this path.
    pub fn has_reads_of(&self, path: &Path) -> bool {
        let is_within = self.extent.as_ref().is_some_and(|extent| path.starts_with(extent));
        is_within && self.watches_reads == Some(true) && !self.lost_records
    }

    fn has_root(&self, root: u32) -> bool {
        (root as usize) < self.roots.len()
    }
}
