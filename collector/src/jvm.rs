//! One recording, sorted into its classes, its work by scope, and its events in order.
//!
//! The outlines of all runs are needed at once, and are small, as runs share their classes. A run's work is needed only
//! while it is replayed, so where there are several it is read then.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use suitescope_recording::{
    Bypass, Ending, Jvm, Reach, ReadError, Record, Recording, ScopeId, ScopeKind, Selection, Series, TestName, Thrown,
    work_entries,
};

use crate::recorded::{RecordedClass, RecordedClasses};

#[derive(Default)]
pub struct JvmRun {
    pub file: PathBuf,
    pub file_name: String,
    /// How much of the file was written when it was first read.
    pub committed: u64,
    pub jvm: Jvm,
    /// Each with whether it holds tests.
    pub roots: Vec<(PathBuf, bool)>,
    pub classes: Vec<JvmClass>,
    pub bypassed: Vec<Bypassed>,
    pub notices: Vec<String>,
    pub ended: bool,
    pub lost_records: bool,

    /// Whether the fields below are filled.
    has_activity: bool,
    /// Each distinct method id with probe bits that some work had.
    pub hits: Vec<(u32, Vec<u64>)>,
    pub work: FxHashMap<ScopeId, Vec<Work>>,
    /// The scopes that are not tests.
    pub shared: FxHashMap<ScopeId, (ScopeKind, String)>,
    pub events: Vec<Event>,
    /// By class, the first failure of its static initialiser.
    pub failed_initializers: Vec<(String, Vec<Thrown>)>,
}

/// A class as one JVM loaded it.
pub struct JvmClass {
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

/// What is looked up while a recording's activity is read.
#[derive(Default)]
struct Positions {
    event_of: FxHashMap<ScopeId, usize>,
    hit_of: FxHashMap<u64, FxHashMap<Vec<u64>, u32>>,
}

#[derive(Clone, Copy)]
pub struct Work {
    /// A position in [`JvmRun::hits`].
    pub hit: u32,
    pub receivers: u32,
    pub calls: u64,
    pub calls_before_assertion: u64,
}

pub enum Event {
    Test(Attempt),
    Group(Group),
    Reruns(Series),
}

pub struct Attempt {
    pub scope: ScopeId,
    pub name: TestName,
    pub failures: Vec<Vec<Thrown>>,
    /// `None` if it never finished.
    pub ending: Option<Ending>,
    pub duration_ns: u64,
}

pub struct Group {
    pub class: String,
    pub reach: Reach,
    /// `None` if the tests were skipped.
    pub failure: Option<Vec<Thrown>>,
    pub members: Vec<TestName>,
}

impl JvmRun {
    /// Reads the outline, and the activity too if it is `with_activity`.
    pub fn read(file: &Path, classes: &RecordedClasses, with_activity: bool) -> Result<Self, ReadError> {
        let recording = Recording::open(file)?;
        let mut run = Self {
            file: file.into(),
            file_name: file.file_name().unwrap_or_default().to_string_lossy().into_owned(),
            committed: recording.committed(),
            lost_records: recording.lost_records(),
            has_activity: with_activity,
            ..Self::default()
        };
        let mut positions = Positions::default();
        for record in recording.select(if with_activity { Selection::All } else { Selection::WithoutWork }) {
            let has_root = |root: u32| (root as usize) < run.roots.len();
            match record {
                Record::Jvm(jvm) => run.jvm = jvm,
                Record::Root { path, is_tests } => run.roots.push((path.into(), is_tests)),
                Record::Class(class) if has_root(class.root) => {
                    let (root, first_method) = (class.root, class.first_method);
                    run.classes.push(JvmClass { root, first_method, recorded: classes.share(class) });
                }
                Record::Bypassed { root, class, bypass } if has_root(root) => {
                    run.bypassed.push(Bypassed { root, class, bypass });
                }
                Record::Notice(notice) => run.notices.push(notice.into_owned()),
                Record::End => run.ended = true,
                activity if with_activity => run.add_activity(activity, &mut positions),
                _ => {}
            }
        }
        Ok(run)
    }

    /// Reads the events and the work, unless they are there. What a running JVM has added since the outline is left out.
    pub fn load_activity(&mut self) -> Result<(), ReadError> {
        if !self.has_activity {
            let mut recording = Recording::open(&self.file)?;
            recording.rewind_to(self.committed);
            let mut positions = Positions::default();
            recording.select(Selection::WithoutClasses).for_each(|record| self.add_activity(record, &mut positions));
            self.has_activity = true;
        }
        Ok(())
    }

    pub fn drop_activity(&mut self) {
        (self.has_activity, self.hits, self.work, self.shared, self.events, self.failed_initializers) =
            Default::default();
    }

    fn add_activity(&mut self, record: Record, positions: &mut Positions) {
        match record {
            Record::Scope { scope, kind, class } => drop(self.shared.insert(scope, (kind, class))),
            Record::Work { scope, words } => self.add_work(scope, &words, &mut positions.hit_of),
            Record::Started { scope, name } => {
                self.shared.remove(&scope);
                positions.event_of.insert(scope, self.events.len());
                self.events.push(Event::Test(Attempt { scope, name, failures: vec![], ending: None, duration_ns: 0 }));
            }
            Record::Group { scope, class, reach, failure } => {
                positions.event_of.insert(scope, self.events.len());
                self.events.push(Event::Group(Group { class, reach, failure, members: Vec::new() }));
            }
            Record::Failed { scope, .. } | Record::Finished { scope, .. } | Record::Member { scope, .. } => {
                match (positions.event_of.get(&scope).map(|&event| &mut self.events[event]), record) {
                    (Some(Event::Test(test)), Record::Failed { thrown, .. }) => test.failures.push(thrown),
                    (Some(Event::Test(test)), Record::Finished { duration_ns, ending, .. }) => {
                        (test.duration_ns, test.ending) = (duration_ns, Some(ending));
                    }
                    (Some(Event::Group(group)), Record::Member { name, .. }) => group.members.push(name),
                    _ => {}
                }
            }
            Record::InitializerFailed { class, thrown } => self.failed_initializers.push((class, thrown)),
            Record::Reruns(series) => self.events.push(Event::Reruns(series)),
            Record::Jvm(_)
            | Record::Root { .. }
            | Record::Class(_)
            | Record::Bypassed { .. }
            | Record::Notice(_)
            | Record::End => {}
        }
    }

    fn add_work(&mut self, scope: ScopeId, words: &[u64], hit_of: &mut FxHashMap<u64, FxHashMap<Vec<u64>, u32>>) {
        let work = self.work.entry(scope).or_default();
        work.reserve(work_entries(words).count());
        for entry in work_entries(words) {
            let known = hit_of.entry(entry.method).or_default();
            let hit = known.get(entry.probes).copied().unwrap_or_else(|| {
                known.insert(entry.probes.to_vec(), self.hits.len() as u32);
                self.hits.push((entry.method as u32, entry.probes.to_vec()));
                self.hits.len() as u32 - 1
            });
            let (calls, calls_before_assertion) = (entry.calls, entry.calls_before_assertion);
            work.push(Work { hit, receivers: entry.receivers as u32, calls, calls_before_assertion });
        }
    }

    /// Why this recording is not the whole story, if it is not.
    pub fn shortfall(&self, is_watched: bool) -> Option<String> {
        if self.lost_records {
            Some(format!("the agent could not write all of {}; the disk may be full", self.file_name))
        } else {
            (!self.ended && !is_watched).then(|| {
                format!("{} has no end: its JVM was killed or is still running, or the file was cut", self.file_name)
            })
        }
    }
}
