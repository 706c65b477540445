//! One recording, sorted into its classes, its work by scope, and its events in order.

use rustc_hash::FxHashMap;
use std::path::PathBuf;
use suitescope_recording::{
    Ending, Jvm, LoadedClass, Reach, Record, Recording, ScopeId, ScopeKind, Series, TestName, Thrown, work_entries,
};

#[derive(Default)]
pub struct JvmRun<'r> {
    pub file_name: String,
    pub jvm: Jvm,
    /// Each with whether it holds tests.
    pub roots: Vec<(PathBuf, bool)>,
    pub classes: Vec<LoadedClass<'r>>,
    /// Each distinct method id with probe bits that some work had.
    pub hits: Vec<(u32, Vec<u64>)>,
    pub work: FxHashMap<ScopeId, Vec<Work>>,
    /// The scopes that are not tests.
    pub shared: FxHashMap<ScopeId, (ScopeKind, String)>,
    pub events: Vec<Event>,
    /// By class, the first failure of its static initialiser.
    pub failed_initializers: Vec<(String, Vec<Thrown>)>,
    pub notices: Vec<String>,
    pub ended: bool,
    pub lost_records: bool,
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

impl<'r> JvmRun<'r> {
    pub fn read(file_name: String, recording: &'r Recording) -> Self {
        let mut run = Self { file_name, lost_records: recording.lost_records(), ..Self::default() };
        let mut event_of = FxHashMap::<ScopeId, usize>::default();
        let mut hit_of = FxHashMap::<u64, FxHashMap<Vec<u64>, u32>>::default();
        for record in recording.records() {
            match record {
                Record::Jvm(jvm) => run.jvm = jvm,
                Record::Root { path, is_tests } => run.roots.push((path.into(), is_tests)),
                Record::Class(class) => run.classes.extend(((class.root as usize) < run.roots.len()).then_some(class)),
                Record::Scope { scope, kind, class } => drop(run.shared.insert(scope, (kind, class))),
                Record::Work { scope, words } => run.add_work(scope, &words, &mut hit_of),
                Record::Started { scope, name } => {
                    run.shared.remove(&scope);
                    event_of.insert(scope, run.events.len());
                    run.events.push(Event::Test(Attempt {
                        scope,
                        name,
                        failures: vec![],
                        ending: None,
                        duration_ns: 0,
                    }));
                }
                Record::Group { scope, class, reach, failure } => {
                    event_of.insert(scope, run.events.len());
                    run.events.push(Event::Group(Group { class, reach, failure, members: Vec::new() }));
                }
                Record::Failed { scope, .. } | Record::Finished { scope, .. } | Record::Member { scope, .. } => {
                    match (event_of.get(&scope).map(|&event| &mut run.events[event]), record) {
                        (Some(Event::Test(test)), Record::Failed { thrown, .. }) => test.failures.push(thrown),
                        (Some(Event::Test(test)), Record::Finished { duration_ns, ending, .. }) => {
                            (test.duration_ns, test.ending) = (duration_ns, Some(ending));
                        }
                        (Some(Event::Group(group)), Record::Member { name, .. }) => group.members.push(name),
                        _ => {}
                    }
                }
                Record::InitializerFailed { class, thrown } => run.failed_initializers.push((class, thrown)),
                Record::Notice(notice) => run.notices.push(notice.into_owned()),
                Record::Reruns(series) => run.events.push(Event::Reruns(series)),
                Record::End => run.ended = true,
            }
        }
        run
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
