//! Turns the work that a change can reach into tests, and adds those that the profile knows nothing good of.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::Normaliser;
use suitescope_classfile::{internal_name, text};
use suitescope_profile::class_names::{enclosing, top_level};
use suitescope_profile::{Build, ModuleIndex, Outcome, Profile, SharedKind, Test, TestId, TestRef};

use crate::code::{Changes, Side};
use crate::declared::{self, Declared, TestKey, Ties};
use crate::modules::{Namesakes, depends_on};
use crate::reach::Reach;
use crate::reason::{Reason, Sweep, Touch};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Impacted {
    pub id: TestId,
    /// In the new build.
    pub module: ModuleIndex,
    pub class: String,
    /// `None` for a test with no method, and for a class whose tests are known only once it runs.
    pub method: Option<String>,
    pub reason: Reason,
}

/// Every test of the new build, selected or not.
#[derive(Default)]
pub(crate) struct Impact {
    tests: BTreeMap<TestKey, Entry>,
    /// By new module: why any of its tests can be reached.
    pub swept: Vec<Option<Reason>>,
}

struct Entry {
    test: Declared,
    /// `None` if it is spared.
    reason: Option<Reason>,
}

pub(crate) struct Findings<'c, 'a> {
    pub profile: &'a Profile,
    pub build: &'c Build,
    pub namesakes: &'c Namesakes,
    pub old: &'c Normaliser<'a>,
    pub new: &'c Normaliser<'a>,
    pub changes: &'c Changes<'a>,
    pub reach: &'c Reach,
}

/// What a recorded class's files say, in both builds.
struct ClassFacts {
    /// The tests that they declare; `None` where the class is not there.
    old_tests: Option<FxHashSet<TestId>>,
    new_tests: Option<FxHashSet<TestId>>,
    is_edited: bool,
    /// Why all its tests are selected.
    reason: Option<Reason>,
}

impl Impact {
    /// `sweeps` are the changes outside the classes, by module of the new build.
    pub fn of(findings: &Findings, declared: BTreeMap<TestKey, Declared>, sweeps: Vec<(ModuleIndex, Reason)>) -> Self {
        let mut impact = Self { swept: findings.swept(sweeps), ..Self::default() };
        impact.add_recorded(findings, &declared);
        impact.add_unrecorded(findings, declared);
        impact.add_tied(findings);
        impact
    }

    /// Sorted by id.
    pub fn selected(&self, build: &Build) -> Vec<Impacted> {
        let mut holders = FxHashMap::<&TestRef, usize>::default();
        for key in self.tests.keys() {
            *holders.entry(&key.id).or_default() += 1;
        }
        let mut selected = Vec::new();
        for (TestKey { id, module }, Entry { test, reason }) in &self.tests {
            let Some(reason) = reason.clone() else { continue };
            let id = if holders[&**id] > 1 { id.in_module(&build.modules[*module as usize].name) } else { id.clone() };
            selected.push(Impacted {
                id,
                module: *module,
                class: test.class.clone(),
                method: test.method.clone(),
                reason,
            });
        }
        selected.sort_by(|a, b| a.id.cmp(&b.id));
        selected
    }

    pub fn chosen(&self) -> impl Iterator<Item = &TestKey> {
        self.tests.iter().filter(|(_, entry)| entry.reason.is_some()).map(|(key, _)| key)
    }

    pub fn spared(&self) -> impl Iterator<Item = &TestKey> {
        self.tests.iter().filter(|(_, entry)| entry.reason.is_none()).map(|(key, _)| key)
    }

    fn add_recorded(&mut self, findings: &Findings, declared: &BTreeMap<TestKey, Declared>) {
        let fixtures = findings.fixtures();
        let mut classes = FxHashMap::<&str, ClassFacts>::default();
        for (row, touch) in findings.profile.tests.iter().zip(&findings.reach.tests) {
            let Some(module) = findings.namesakes.get(row.module) else { continue };
            let key = TestKey { id: findings.profile.unprefixed(row.module, row.method_id()).to_owned(), module };
            let facts = classes.entry(row.holder()).or_insert_with(|| findings.facts_of(row.holder()));
            let was_listed = facts.old_tests.as_ref().is_some_and(|tests| tests.contains(&key.id));
            let is_deleted = match &facts.new_tests {
                Some(tests) => was_listed && !tests.contains(&key.id),
                None => facts.old_tests.is_some(),
            };
            if is_deleted && !declared.contains_key(&key) {
                continue;
            }
            // A reason that takes the whole class comes first, since the class may have gained tests by it.
            let reason = (facts.is_edited && !was_listed).then_some(Reason::Unlisted);
            let reason = reason
                .or_else(|| enclosing(row.holder()).find_map(|class| fixtures.get(&(row.module, class)).cloned()))
                .or_else(|| facts.reason.clone())
                .or_else(|| touch.as_ref().map(|touch| own_reason(&key.id, touch)))
                .or_else(|| self.swept[module as usize].clone())
                .or_else(|| outcome_reason(row));
            let test = Declared { class: row.holder().into(), method: row.method.clone() };
            let entry = self.tests.entry(key).or_insert(Entry { test, reason: None });
            // Of a test's cases, one that touched a change says more than one that did not pass.
            if matches!(entry.reason, None | Some(Reason::Skipped | Reason::Failed)) && reason.is_some() {
                entry.reason = reason;
            }
        }
    }

    fn add_unrecorded(&mut self, findings: &Findings, declared: BTreeMap<TestKey, Declared>) {
        let recorded: FxHashSet<_> = findings.profile.tests.iter().flat_map(|test| enclosing(test.holder())).collect();
        for (key, test) in declared {
            if self.tests.contains_key(&key) {
                continue;
            }
            let ancestry = findings.old.ancestry(&internal_name(&test.class));
            let reason = match &test.method {
                Some(name) if ancestry.iter().flat_map(|it| &it.methods).any(|it| text(it.name) == *name) => {
                    Reason::NeverRan
                }
                Some(_) => Reason::New,
                None if ancestry.is_empty() => Reason::New,
                // One that has rows was judged by those. One that has none may be a suite, or hold no test at all.
                None if !recorded.contains(test.class.as_str()) && findings.is_edited(&test.class) => Reason::Unlisted,
                None => continue,
            };
            self.tests.insert(key, Entry { test, reason: Some(reason) });
        }
    }

    /// A test needs those that are declared to run before it, and those after it may need it.
    fn add_tied(&mut self, findings: &Findings) {
        let mut ties = FxHashMap::default();
        let mut ties_of =
            |class: &str| *ties.entry(class.to_owned()).or_insert_with(|| declared::ties(class, findings.new));
        let has_group_ties = findings.new.classes().any(|class| declared::mentions(&[class], "dependsOnGroups"));
        // Without a class, it stands for all of the module's classes that have groups.
        let mut knot_of = |key: &TestKey, entry: &Entry| match ties_of(&entry.test.class) {
            Ties::None => None,
            Ties::Groups if has_group_ties => Some((key.module, None)),
            Ties::Groups | Ties::WithinClass => Some((key.module, Some(top_level(&entry.test.class).to_owned()))),
        };
        let running = self.tests.iter().filter(|(_, it)| !matches!(it.reason, None | Some(Reason::Skipped)));
        let pulled: BTreeSet<_> = running.filter_map(|(key, entry)| knot_of(key, entry)).collect();
        for (key, entry) in &mut self.tests {
            if entry.reason.is_none()
                && !pulled.is_empty()
                && knot_of(key, entry).is_some_and(|it| pulled.contains(&it))
            {
                entry.reason = Some(Reason::Tied);
            }
        }
    }
}

fn own_reason(id: &TestRef, touch: &Arc<Touch>) -> Reason {
    match &**touch {
        Touch::Ran { method, .. } if TestRef::new(method).without_parameters() == id.without_parameters() => {
            Reason::Edited
        }
        _ => Reason::Own(Arc::clone(touch)),
    }
}

fn outcome_reason(row: &Test) -> Option<Reason> {
    match row.outcome {
        Outcome::Pass => None,
        Outcome::Skip => Some(Reason::Skipped),
        _ => Some(Reason::Failed),
    }
}

impl<'a> Findings<'_, 'a> {
    /// By recorded module and test class.
    fn fixtures(&self) -> FxHashMap<(ModuleIndex, &'a str), Reason> {
        let mut fixtures = FxHashMap::default();
        for (work, touch) in self.profile.shared.iter().zip(&self.reach.shared) {
            let (class, reason) = match (&work.kind, touch.clone()) {
                (SharedKind::Fixture(class), Some(touch)) => (class, Reason::Fixture(touch)),
                (SharedKind::Context(class), Some(touch)) => (class, Reason::Context(touch)),
                _ => continue,
            };
            fixtures.entry((work.module, class.as_str())).or_insert(reason);
        }
        fixtures
    }

    /// By new module, the first change that can reach any of its tests.
    fn swept(&self, outside: Vec<(ModuleIndex, Reason)>) -> Vec<Option<Reason>> {
        let mut swept = vec![None; self.build.modules.len()];
        let outside = outside.into_iter().map(|(module, reason)| (Some(module), reason));
        for (source, reason) in outside.chain(self.sweeps().into_iter().map(|(source, it)| (source, Reason::Sweep(it))))
        {
            let spreads = !matches!(&reason, Reason::Sweep(sweep) if sweep.is_a_setting());
            for (module, known) in (0..).zip(&mut swept) {
                let reaches = |source| source == module || spreads && depends_on(self.build, module, source);
                // Without its module, a change could be anywhere.
                if known.is_none() && source.is_none_or(reaches) {
                    *known = Some(reason.clone());
                }
            }
        }
        swept
    }

    /// Each with the new module that it starts from.
    fn sweeps(&self) -> Vec<(Option<ModuleIndex>, Sweep)> {
        let mut sweeps = Vec::new();
        for (side, change) in &self.changes.sweeps {
            let module = match *side {
                Side::Old(module) => self.namesakes.get(module),
                Side::New(module) => Some(module),
            };
            sweeps.push((module, Sweep::Class(change.clone())));
        }
        for method in self.reach.unmeasured.iter().map(|&index| self.profile.method(index)) {
            let module = self.namesakes.get(self.profile.classes[method.class as usize].module);
            sweeps.push((module, Sweep::Unmeasured { method: method.id.clone() }));
        }
        for (class, touch) in &self.reach.leaking {
            let module = self.profile.class_named(class).and_then(|class| self.namesakes.get(class.module));
            sweeps.push((module, Sweep::Shared { kind: SharedKind::Initializer(class.clone()), touch: touch.clone() }));
        }
        let test_classes: FxHashSet<_> = self.profile.tests.iter().flat_map(|test| enclosing(test.holder())).collect();
        for (work, touch) in self.profile.shared.iter().zip(&self.reach.shared) {
            // A suite's fixture serves tests of other classes.
            let serves_one_class = match &work.kind {
                SharedKind::Fixture(class) | SharedKind::Context(class) => test_classes.contains(class.as_str()),
                _ => false,
            };
            if !serves_one_class && let (Some(touch), Some(module)) = (touch, self.namesakes.get(work.module)) {
                sweeps.push((Some(module), Sweep::Shared { kind: work.kind.clone(), touch: Arc::clone(touch) }));
            }
        }
        sweeps
    }

    fn facts_of(&self, class: &str) -> ClassFacts {
        let surroundings = declared::surroundings(class, self.old);
        let as_a_whole = surroundings.iter().find_map(|class| self.changes.test_classes.get(class.name));
        // ArchUnit keeps the classes that it has read, so only its first test is seen to read them.
        let scans = !self.changes.files.is_empty() && declared::mentions(&surroundings, "com/tngtech/archunit/");
        ClassFacts {
            old_tests: declared::in_class(class, self.old),
            new_tests: declared::in_class(class, self.new),
            is_edited: self.is_edited(class),
            reason: as_a_whole.cloned().map(Reason::Class).or(scans.then_some(Reason::ScansClasses)),
        }
    }

    /// Whether any byte differs in the class, in what surrounds it, or in the classes within those.
    fn is_edited(&self, class: &str) -> bool {
        declared::surroundings(class, self.old).iter().any(|class| {
            let stem = text(class.name).into_owned();
            let mut later = self.changes.files.range(stem.clone()..).map_while(|(file, _)| file.strip_prefix(&stem));
            later.any(|rest| rest.starts_with(['.', '$']))
        })
    }
}
