//! Charges each stretch of a JVM's time to a test, to a class's fixtures or to shared start-up.
//!
//! A scope's own time is its span less the spans within it. Time outside every test class, such as the JVM's start, is
//! left out, as the build leaves it out of its classes' times.

mod stretches;

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::{FxHashMap, FxHashSet};
use stretches::{Stretch, length_of, without};
use suitescope_profile::class_names::top_level;
use suitescope_profile::{ModuleIndex, Overhead, OverheadKind, Timing};
use suitescope_recording::{ScopeId, ScopeKind, Span};

use crate::activity::{Activity, Attempt, Event};
use crate::contexts::Contexts;
use crate::replay::Replay;

/// A quicker initialiser is not worth naming, nor finding the users of.
const SLOW_INITIALIZER_NS: i64 = 20_000_000;

/// Those of all JVMs, added up.
#[derive(Default)]
pub struct Overheads(BTreeMap<(ModuleIndex, String, OverheadKind), u64>);

/// By test scope.
pub type Timings = FxHashMap<ScopeId, Timing>;

impl Overheads {
    /// Takes in one JVM, and gives the timings of its attempts.
    pub fn add(&mut self, activity: &Activity, replay: &Replay) -> Timings {
        let mut books = Books::open(activity);
        let mut timings = Timings::default();
        for (class, time) in books.charge() {
            let members = books.members.remove(class).unwrap_or_default();
            let has_tests = !members.is_empty() || books.tested.contains(top_level(class));
            let mut charge = |kind, duration_ns| {
                if !class.is_empty() {
                    *self.0.entry((replay.module(class), class.into(), kind)).or_default() += duration_ns;
                }
            };
            // Where tests run in parallel, their class only waits for them, and they overlap.
            let in_shared = length_of(time.shared_stretches());
            let busy = length_of(time.shared_stretches().chain(time.test_stretches()));
            let all = length_of(time.shared_stretches().chain(time.test_stretches()).chain(&time.fixtures));
            if has_tests && !time.fixtures.is_empty() {
                charge(OverheadKind::Fixture { members: members.into_iter().map(String::from).collect() }, all - busy);
            }
            for (kind, stretches) in &time.shared {
                charge(kind.clone(), length_of(stretches));
            }
            let one_by_one: u64 = time.tests.values().map(length_of).sum();
            for (&scope, stretches) in &time.tests {
                let own_ns =
                    u128::from(length_of(stretches)) * u128::from(busy - in_shared) / u128::from(one_by_one.max(1));
                timings.insert(scope, Timing { own_ns: own_ns as u64, asserts: Some(books.asserted.contains(&scope)) });
            }
        }
        timings
    }

    pub fn into_sorted(self) -> Vec<Overhead> {
        let overhead = |((module, class, kind), duration_ns)| Overhead { module, class, kind, duration_ns };
        self.0.into_iter().map(overhead).collect()
    }
}

/// What a scope's own time is charged to.
#[derive(Clone)]
struct Account<'a> {
    class: &'a str,
    purpose: Purpose,
}

#[derive(Clone)]
enum Purpose {
    Test(ScopeId),
    Fixture,
    Shared(OverheadKind),
}

/// The stretches that were charged to one class.
#[derive(Default)]
struct ClassTime {
    tests: FxHashMap<ScopeId, Vec<Stretch>>,
    fixtures: Vec<Stretch>,
    shared: BTreeMap<OverheadKind, Vec<Stretch>>,
}

impl ClassTime {
    fn test_stretches(&self) -> impl Iterator<Item = &Stretch> {
        self.tests.values().flatten()
    }

    fn shared_stretches(&self) -> impl Iterator<Item = &Stretch> {
        self.shared.values().flatten()
    }
}

/// What is known of one JVM's scopes.
struct Books<'a> {
    activity: &'a Activity,
    contexts: Contexts<'a>,
    attempts: FxHashMap<ScopeId, &'a Attempt>,
    /// The outermost classes that have tests.
    tested: FxHashSet<&'a str>,
    asserted: FxHashSet<ScopeId>,
    /// By scope: the spans directly within it.
    inner: FxHashMap<ScopeId, Vec<Stretch>>,
    /// The scopes within which a test or a fixture ran, at any depth.
    hosts: FxHashSet<ScopeId>,
    /// By suite: the outermost classes that ran within it.
    members: FxHashMap<&'a str, BTreeSet<&'a str>>,
}

impl<'a> Books<'a> {
    fn open(activity: &'a Activity) -> Self {
        let (mut attempts, mut tested) = (FxHashMap::default(), FxHashSet::default());
        for event in &activity.events {
            match event {
                Event::Test(attempt) => {
                    attempts.insert(attempt.scope, attempt);
                    tested.insert(top_level(&attempt.name.class));
                }
                Event::Group(group) => tested.extend([top_level(&group.class)]),
                Event::Reruns(_) => {}
            }
        }
        let (mut inner, mut hosts) = (FxHashMap::<_, Vec<_>>::default(), FxHashSet::default());
        for span in &activity.spans {
            let Some(outer) = span.within else { continue };
            inner.entry(outer).or_default().push(span.start_ns..span.end_ns);
            let is_fixture = activity.shared.get(&span.scope).is_some_and(|scope| scope.kind == ScopeKind::Fixture);
            if is_fixture || attempts.contains_key(&span.scope) || hosts.contains(&span.scope) {
                hosts.insert(outer);
            }
        }
        let asserted = activity.spans.iter().filter(|span| span.asserted).map(|span| span.scope).collect();
        let (contexts, members) = (Contexts::of(activity), FxHashMap::default());
        Self { activity, contexts, attempts, tested, asserted, inner, hosts, members }
    }

    /// By class.
    fn charge(&mut self) -> FxHashMap<&'a str, ClassTime> {
        let mut accounts = FxHashMap::<ScopeId, Account>::default();
        let mut classes = FxHashMap::<_, ClassTime>::default();
        // Spans are recorded as they end, so backwards each comes before those within it.
        for span in self.activity.spans.iter().rev() {
            let outer = span.within.and_then(|scope| accounts.get(&scope));
            let Some(account) = self.account_of(span, outer) else { continue };
            if let Some(outer) = outer {
                self.note_member(outer, &account);
            }
            // What follows a test's duration is our own bookkeeping, which the build counts toward its class.
            let duration_ns = self.attempts.get(&span.scope).map(|attempt| attempt.duration_ns as i64);
            let end_ns = duration_ns.map_or(span.end_ns, |it| span.start_ns.saturating_add(it).min(span.end_ns));
            let time = classes.entry(account.class).or_default();
            if outer.is_some() && end_ns < span.end_ns {
                time.fixtures.push(end_ns..span.end_ns);
            }
            let stretches = match &account.purpose {
                Purpose::Test(scope) => time.tests.entry(*scope).or_default(),
                Purpose::Fixture => &mut time.fixtures,
                Purpose::Shared(kind) => time.shared.entry(kind.clone()).or_default(),
            };
            stretches.extend(without(span.start_ns..end_ns, self.inner.remove(&span.scope).unwrap_or_default()));
            accounts.insert(span.scope, account);
        }
        classes
    }

    /// `outer` is that of the scope that it is within.
    fn account_of(&self, span: &Span, outer: Option<&Account<'a>>) -> Option<Account<'a>> {
        if let Some(attempt) = self.attempts.get(&span.scope) {
            return Some(Account { class: &attempt.name.class, purpose: Purpose::Test(span.scope) });
        }
        let scope = self.activity.shared.get(&span.scope)?;
        let named = Some(scope.class.as_str()).filter(|class| !class.is_empty());
        let shared = |class, kind| Some(Account { class, purpose: Purpose::Shared(kind) });
        match (scope.kind, outer) {
            (ScopeKind::Fixture, _) if named.is_some() => Some(Account { class: named?, purpose: Purpose::Fixture }),
            // An engine is start-up by its kind, but it only holds the classes.
            _ if self.hosts.contains(&span.scope) => outer.cloned(),
            (_, Some(Account { purpose: Purpose::Shared(_), .. })) => outer.cloned(),
            (ScopeKind::Startup, _) => shared(named.or(outer.map(|it| it.class))?, self.kind_of_startup(span.scope)),
            (ScopeKind::Initializer, Some(outer)) if top_level(outer.class) != top_level(&scope.class) => {
                let is_slow = span.end_ns.saturating_sub(span.start_ns) >= SLOW_INITIALIZER_NS;
                let kind = if is_slow { OverheadKind::Initializer(scope.class.clone()) } else { OverheadKind::Startup };
                shared(outer.class, kind)
            }
            // Some frameworks build a class's instances before they announce it.
            (ScopeKind::Initializer, None) if self.tested.contains(named?) => {
                Some(Account { class: named?, purpose: Purpose::Fixture })
            }
            _ => outer.cloned(),
        }
    }

    fn kind_of_startup(&self, scope: ScopeId) -> OverheadKind {
        match self.contexts.users(scope) {
            Some(users) => OverheadKind::Context { users: users.iter().map(|&user| user.into()).collect() },
            None => OverheadKind::Startup,
        }
    }

    /// A class with tests of its own is no suite: in a parallel run it may take on another's work while it waits.
    fn note_member(&mut self, outer: &Account<'a>, account: &Account<'a>) {
        let (suite, member) = (top_level(outer.class), top_level(account.class));
        if suite != member && !member.is_empty() && !self.tested.contains(suite) {
            self.members.entry(outer.class).or_default().insert(member);
        }
    }
}
