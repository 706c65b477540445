//! What happened in one JVM: its tests' events in order, and its work by scope. This is the bulk of a recording.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use suitescope_recording::{
    Access, Ending, Place, Reach, Record, ScopeId, ScopeKind, Series, Span, TestName, Thrown, work_entries,
};

#[derive(Default)]
pub struct Activity {
    pub events: Vec<Event>,
    /// The scopes that are not tests.
    pub shared: BTreeMap<ScopeId, SharedScope>,
    pub work: FxHashMap<ScopeId, Vec<Count>>,
    /// Each once, as most tests cover a method as some other test does.
    pub hits: Vec<Hit>,
    pub reads: Vec<RecordedRead>,
    /// By start-up scope, the Spring context that it got.
    pub contexts: FxHashMap<ScopeId, ContextUse>,
    /// In the order in which they ended.
    pub spans: Vec<Span>,
    /// In the order in which they failed.
    pub failed_initializers: Vec<FailedInitializer>,
}

pub enum Event {
    Test(Attempt),
    Group(Group),
    /// From here on, the build retries failed tests within this series.
    Reruns(Series),
}

/// One start of a test case. Whether it is a retry or a repeat is decided later.
pub struct Attempt {
    pub scope: ScopeId,
    pub name: TestName,
    /// Each is a tree of throwables.
    pub failures: Vec<Vec<Thrown>>,
    /// `None` if it never finished.
    pub ending: Option<Ending>,
    pub duration_ns: u64,
}

/// Several tests that failed or were skipped as a whole.
pub struct Group {
    pub class: String,
    pub reach: Reach,
    /// Empty if the tests were skipped.
    pub failures: Vec<Vec<Thrown>>,
    pub members: Vec<TestName>,
}

pub struct SharedScope {
    pub kind: ScopeKind,
    /// Empty where it belongs to none.
    pub class: String,
}

/// One way in which a method was covered.
pub struct Hit {
    /// The JVM's own id for the method.
    pub method: u32,
    /// A bit for each of its probes.
    pub bits: Vec<u64>,
}

/// What one thread did with one method, in one stretch of a scope.
#[derive(Clone, Copy)]
pub struct Count {
    /// A position in [`Activity::hits`].
    pub hit: u32,
    pub receivers: u32,
    pub calls: u64,
    pub calls_before_assertion: u64,
}

pub struct RecordedRead {
    /// `None` where a library keeps the result for all tests.
    pub scope: Option<ScopeId>,
    pub place: Place,
    pub access: Access,
}

pub struct ContextUse {
    /// The test class that asked; empty if that is not known.
    pub class: String,
    /// The JVM's own numbers for the context, and then for its ancestors.
    pub contexts: Vec<u32>,
}

pub struct FailedInitializer {
    pub class: String,
    pub thrown: Vec<Thrown>,
}

/// Sorts records into an [`Activity`]. Those of tests that ran in parallel come interleaved.
#[derive(Default)]
pub struct ActivityReader {
    activity: Activity,
    event_of: FxHashMap<ScopeId, usize>,
    /// By method and then by bits, so that looking one up copies nothing.
    hit_of: FxHashMap<u64, FxHashMap<Vec<u64>, u32>>,
}

impl ActivityReader {
    pub fn add(&mut self, record: Record) {
        match record {
            Record::Scope { scope, kind, class } => {
                self.activity.shared.insert(scope, SharedScope { kind, class });
            }
            Record::Work { scope, words } => self.add_work(scope, &words),
            Record::Started { scope, name } => {
                // The building of a test's instance looks like a fixture until the test starts.
                self.activity.shared.remove(&scope);
                let attempt = Attempt { scope, name, failures: Vec::new(), ending: None, duration_ns: 0 };
                self.open(scope, Event::Test(attempt));
            }
            Record::Failed { scope, thrown } => {
                if let Some(Event::Test(attempt)) = self.event(scope) {
                    attempt.failures.push(thrown);
                }
            }
            Record::Finished { scope, duration_ns, ending } => {
                if let Some(Event::Test(attempt)) = self.event(scope) {
                    attempt.duration_ns = duration_ns;
                    attempt.ending = Some(ending);
                }
            }
            Record::Group { scope, class, reach, failure } => {
                let group = Group { class, reach, failures: Vec::from_iter(failure), members: Vec::new() };
                self.open(scope, Event::Group(group));
            }
            Record::Member { scope, name } => {
                if let Some(Event::Group(group)) = self.event(scope) {
                    group.members.push(name);
                }
            }
            Record::InitializerFailed { class, thrown } => {
                self.activity.failed_initializers.push(FailedInitializer { class, thrown });
            }
            Record::Reruns(series) => self.activity.events.push(Event::Reruns(series)),
            Record::Read { scope, place, access } => self.activity.reads.push(RecordedRead { scope, place, access }),
            Record::Context { scope, class, contexts } => {
                self.activity.contexts.insert(scope, ContextUse { class, contexts });
            }
            Record::Ended(span) => self.activity.spans.push(span),
            // These make up the outline.
            Record::Jvm(_)
            | Record::Root { .. }
            | Record::Class(_)
            | Record::Bypassed { .. }
            | Record::Notice(_)
            | Record::Extent(_)
            | Record::WatchesReads(_)
            | Record::End => {}
        }
    }

    pub fn finish(self) -> Activity {
        self.activity
    }

    fn open(&mut self, scope: ScopeId, event: Event) {
        self.event_of.insert(scope, self.activity.events.len());
        self.activity.events.push(event);
    }

    fn event(&mut self, scope: ScopeId) -> Option<&mut Event> {
        self.activity.events.get_mut(*self.event_of.get(&scope)?)
    }

    fn add_work(&mut self, scope: ScopeId, words: &[u64]) {
        let Activity { work, hits, .. } = &mut self.activity;
        let counts = work.entry(scope).or_default();
        counts.reserve(work_entries(words).count());
        for entry in work_entries(words) {
            let known = self.hit_of.entry(entry.method).or_default();
            let hit = match known.get(entry.probes) {
                Some(&hit) => hit,
                None => {
                    let next = hits.len() as u32;
                    known.insert(entry.probes.to_vec(), next);
                    hits.push(Hit { method: entry.method as u32, bits: entry.probes.to_vec() });
                    next
                }
            };
            counts.push(Count {
                hit,
                receivers: entry.receivers as u32,
                calls: entry.calls,
                calls_before_assertion: entry.calls_before_assertion,
            });
        }
    }
}
