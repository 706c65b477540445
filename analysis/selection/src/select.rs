//! Compares a profile with a new build, to pick the tests that must run and to update the profile after they have.

use std::cell::OnceCell;
use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::OnceLock;
use std::time::Duration;

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use suitescope_bytecode::discover::test_classes;
use suitescope_bytecode::link::{JdkClasses, Resolver};
use suitescope_bytecode::normal::Normaliser;
use suitescope_classfile::{MemberRef, RootError, class_in};
use suitescope_profile::class_names::is_within;
use suitescope_profile::{Build, Class, Costs, InputKind, Module, ModuleIndex, Profile, Role, Selected, Test, TestRef};

use crate::carry::Carry;
use crate::code::{Changes, Comparison};
use crate::declared::{self, TestKey};
use crate::impact::{Findings, Impact, Impacted};
use crate::inputs::{self, Ignored, InputChanges, JdkHome};
use crate::modules::Namesakes;
use crate::reach::{Spread, touched_reads};
use crate::reason::{Reason, Unguided};

#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// Globs on the files whose changes are no change.
    pub ignore: &'a [String],
    pub jdk_home: JdkHome<'a>,
    /// Whether the build is still being compiled, so that a module which it lacks is not gone.
    pub is_partial: bool,
}

pub struct Selection {
    /// Sorted by id.
    pub tests: Vec<Impacted>,
    /// Why the profile is no guide, so that `tests` holds every test.
    pub unguided: Option<Unguided>,
    /// The new build's, sorted by name.
    pub classes: Vec<Class>,
    namesakes: Namesakes,
    /// By new module: whether any test can be reached, even one that is not known yet.
    swept: Vec<bool>,
    chosen: HashSet<TestKey>,
    spared: HashSet<TestKey>,
    /// Positions among the profile's tests. Only a run of the selection asks for them.
    stale: OnceLock<Vec<usize>>,
    carry: Carry,
    precedences: Vec<Precedence>,
}

/// One class has to run before another.
struct Precedence {
    first: String,
    then: String,
}

pub fn select(profile: &Profile, build: &Build, options: Options) -> Result<Selection, RootError> {
    let namesakes = Namesakes::of(&profile.run.build, build);
    let unmeasured = profile.run.inputs.iter().filter(|input| input.kind == InputKind::UnmeasuredClass);
    let unmeasured: HashSet<&str> = unmeasured.map(|input| input.name.as_str()).collect();
    let is_measured = |file: &str| class_in(file).is_some() && !unmeasured.contains(file);
    let mut classes = inputs::read_classes(build, is_measured)?;
    classes.extend(inputs::loaded_variants(build, &profile.classes)?);
    classes.sort_by(|a, b| a.name.cmp(&b.name));
    let mut new_inputs = inputs::of_build(build, is_measured, options.jdk_home)?;
    new_inputs.extend(inputs::of_project_files(&profile.reads, &namesakes.root(&profile.run.build, build)));
    let input_changes = InputChanges::between(profile, &new_inputs, &namesakes, &Ignored::new(options.ignore));

    let is_compared = |class: &&Class| !options.is_partial || namesakes.get(class.module).is_some();
    let old_classes: Vec<&Class> = profile.classes.iter().filter(is_compared).collect();
    let old = Normaliser::new(old_classes.iter().map(|class| &class.bytes[..]));
    let new = Normaliser::new(classes.iter().map(|class| &class.bytes[..]));
    let runnable: Vec<_> = build.modules.par_iter().map(test_classes).collect::<Result<_, _>>()?;
    let declared = declared::in_build(&runnable, &new);

    let mut test_holders = FxHashSet::default();
    let recorded: BTreeSet<&str> = profile.tests.iter().map(Test::holder).collect();
    for class in declared.values().map(|test| test.class.as_str()).chain(recorded).collect::<BTreeSet<_>>() {
        let surroundings = [declared::surroundings(class, &old), declared::surroundings(class, &new)].concat();
        test_holders.extend(surroundings.iter().map(|class| class.name));
    }
    let (jdk, libraries) = (OnceCell::new(), OnceCell::new());
    let library_has = |method: MemberRef| {
        let jdk = jdk.get_or_init(|| JdkClasses::open(&(options.jdk_home)(build.modules.first()?)?).ok());
        let entries = || Vec::from_iter(build.modules.iter().flat_map(Module::class_path).collect::<BTreeSet<_>>());
        let path = libraries.get_or_init(|| Resolver::open(jdk.as_ref()?, &entries()).ok());
        path.as_ref().is_none_or(|path| path.has(method))
    };
    let comparison = Comparison {
        old: &old,
        new: &new,
        test_holders: &test_holders,
        library_has: &library_has,
        changes: Changes::default(),
    };
    let changes = comparison.run(&old_classes, &classes);
    let reads = touched_reads(profile, &input_changes, &changes);
    let reach = Spread { profile, old: &old, new: &new, changes: &changes, reads: &reads }.reach();

    let unguided = Unguided::of(profile).or_else(|| is_foreign(&old_classes, &classes).then_some(Unguided::Foreign));
    let sweeps = match &unguided {
        Some(why) => (0..).zip(&build.modules).map(|(module, _)| (module, Reason::Unguided(why.clone()))).collect(),
        None => input_changes.sweeps.into_iter().map(|(module, sweep)| (module, Reason::Sweep(sweep))).collect(),
    };
    let findings =
        Findings { profile, build, namesakes: &namesakes, old: &old, new: &new, changes: &changes, reach: &reach };
    let impact = Impact::of(&findings, declared, sweeps);
    let carry = Carry::new(profile, &old, &new, &changes, namesakes.clone());
    Ok(Selection {
        tests: impact.selected(build),
        unguided,
        swept: impact.swept.iter().map(Option::is_some).collect(),
        chosen: impact.chosen().cloned().collect(),
        spared: impact.spared().cloned().collect(),
        namesakes,
        stale: OnceLock::new(),
        carry,
        precedences: Vec::new(),
        classes,
    })
}

fn rows_named<'p>(profile: &'p Profile, test: &TestRef) -> impl Iterator<Item = &'p Test> {
    profile.tests.iter().filter(move |row| row.method_id() == test || row.id.without_parameters() == test)
}

fn is_foreign(old: &[&Class], new: &[Class]) -> bool {
    let mut test_classes = old.iter().filter(|class| class.role == Role::Test).peekable();
    let is_there = |class: &&Class| new.binary_search_by(|other| other.name.cmp(&class.name)).is_ok();
    test_classes.peek().is_some() && !test_classes.any(is_there)
}

impl Unguided {
    /// What the profile alone shows.
    pub fn of(profile: &Profile) -> Option<Self> {
        match profile.run.incomplete.first() {
            Some(gap) => Some(Self::Incomplete(gap.clone())),
            None => profile.run.inputs.is_empty().then_some(Self::NoInputs),
        }
    }
}

impl Selection {
    /// How many test methods the new build has.
    pub fn total(&self) -> usize {
        self.tests.len() + self.spared.len()
    }

    /// Whether this row of the profile holds for the new build too.
    pub fn spares(&self, profile: &Profile, row: &Test) -> bool {
        self.key_of(profile, row).is_some_and(|key| self.spared.contains(&key))
    }

    /// Whether a test of a run of the new build is among the selected ones, also if it was not known before it ran.
    pub fn takes(&self, fresh: &Profile, row: &Test) -> bool {
        let id = fresh.unprefixed(row.module, row.method_id());
        let covers = |test: &Impacted| {
            let is_whole = test.reason.takes_whole_class() || test.id.member().is_empty();
            fresh.unprefixed(test.module, &test.id) == id || is_whole && is_within(row.holder(), &test.class)
        };
        self.swept[row.module as usize] || self.tests.iter().any(|test| test.module == row.module && covers(test))
    }

    /// A recorded test's module in the new build.
    pub fn module_of(&self, row: &Test) -> Option<ModuleIndex> {
        self.namesakes.get(row.module)
    }

    /// The classes with a selected test of this module that `old` has and that a run of the selection, `fresh`, lacks.
    pub fn classes_missing_from(&self, fresh: &Profile, old: &Profile, module: ModuleIndex) -> BTreeSet<String> {
        let fresh_module = Namesakes::of(&old.run.build, &fresh.run.build);
        let (mut ids, mut classes) = (HashSet::new(), HashSet::new());
        for row in &fresh.tests {
            ids.insert((row.module, fresh.unprefixed(row.module, row.method_id())));
            classes.insert((row.module, row.holder()));
        }
        let unlisted = self.tests.iter().filter(|test| test.reason == Reason::Unlisted);
        let unlisted: HashSet<&str> = unlisted.map(|test| test.class.as_str()).collect();
        let mut missing = BTreeSet::new();
        for row in old.tests.iter().filter(|row| self.module_of(row) == Some(module)) {
            let key = TestKey { id: old.unprefixed(row.module, row.method_id()).to_owned(), module };
            let has_run = fresh_module.get(row.module).is_some_and(|module| {
                // A class that shows its tests only when it runs may have lost or renamed this one.
                ids.contains(&(module, &*key.id))
                    || unlisted.contains(row.holder()) && classes.contains(&(module, row.holder()))
            });
            if self.chosen.contains(&key) && !has_run {
                missing.insert(row.holder().to_owned());
            }
        }
        missing
    }

    /// What the spared tests took when they were recorded, with the fixtures and start-up that only they need.
    pub fn spared_time(&self, profile: &Profile) -> Duration {
        Costs::of(profile).spared(|row| self.spares(profile, row))
    }

    /// What a module has to run, with the classes that failed last time first; `None` for all that it has.
    ///
    /// Those are its [`Self::tests`], and those [`Self::with_stale_lines`].
    pub fn to_run(&self, profile: &Profile, module: ModuleIndex) -> Option<Vec<Selected>> {
        if self.swept[module as usize] {
            return None;
        }
        // Without names, the class runs whole.
        let mut classes = BTreeMap::<&str, Option<BTreeSet<&str>>>::new();
        let impacted = self.tests.iter().filter(|test| test.module == module);
        let impacted = impacted
            .map(|test| (test.class.as_str(), if test.reason.takes_whole_class() { &None } else { &test.method }));
        let stale = self.with_stale_lines(profile, module).into_iter();
        for (class, method) in impacted.chain(stale.map(|row| (row.holder(), &row.method))) {
            match (classes.entry(class).or_insert(Some(BTreeSet::new())), method) {
                (Some(names), Some(name)) => names.extend([name.as_str()]),
                (names, _) => *names = None,
            }
        }
        let failed: HashSet<&str> =
            profile.tests.iter().filter(|row| row.outcome.is_failure()).map(Test::holder).collect();
        let mut selected = Vec::new();
        for (class, names) in classes {
            let methods = names.map(|names| names.into_iter().map(String::from).collect());
            selected.push(Selected { class: class.into(), methods });
        }
        selected.sort_by_key(|it| !failed.contains(it.class.as_str()));
        self.put_needed_first(&mut selected);
        Some(selected)
    }

    /// A row of each test method that no change reaches, but whose recorded lines no longer fit code that was reformatted.
    pub fn with_stale_lines<'p>(&self, profile: &'p Profile, module: ModuleIndex) -> Vec<&'p Test> {
        let mut seen = HashSet::new();
        let stale = self.stale.get_or_init(|| self.carry.tests_with_stale_lines(profile));
        let rows = stale.iter().map(|&position| &profile.tests[position]);
        rows.filter(|row| {
            self.module_of(row) == Some(module) && self.spares(profile, row) && seen.insert(row.method_id())
        })
        .collect()
    }

    fn put_needed_first(&self, classes: &mut [Selected]) {
        // A move can undo an earlier one, but each round settles one more link of every chain.
        for _ in &self.precedences {
            for Precedence { first, then } in &self.precedences {
                let position = |class: &String| classes.iter().position(|it| it.class == *class);
                if let (Some(first), Some(then)) = (position(first), position(then))
                    && then < first
                {
                    classes[then..=first].rotate_right(1);
                }
            }
        }
    }

    /// Whether a recorded test of this name is selected. A name without parameters means all its overloads.
    pub fn has(&self, profile: &Profile, test: &TestRef) -> bool {
        rows_named(profile, test).any(|row| self.key_of(profile, row).is_some_and(|key| self.chosen.contains(&key)))
    }

    /// Selects a recorded test for the sake of one that fails without it, and has its class run first.
    pub fn add_needed(&mut self, profile: &Profile, test: &TestRef, by: &TestRef) {
        for row in rows_named(profile, test) {
            let dependents = rows_named(profile, by).take(1);
            self.precedences
                .extend(dependents.map(|it| Precedence { first: row.holder().into(), then: it.holder().into() }));
            let Some(key) = self.key_of(profile, row).and_then(|key| self.spared.take(&key)) else { continue };
            self.tests.push(Impacted {
                id: row.method_id().to_owned(),
                module: key.module,
                class: row.holder().into(),
                method: row.method.clone(),
                reason: Reason::NeededBy(by.to_owned()),
            });
            self.chosen.insert(key);
        }
        self.tests.sort_by(|a, b| a.id.cmp(&b.id));
    }

    fn key_of(&self, profile: &Profile, row: &Test) -> Option<TestKey> {
        Some(TestKey { id: profile.unprefixed(row.module, row.method_id()).to_owned(), module: self.module_of(row)? })
    }

    /// The profile of the new build. `fresh` is a run that lists all its classes, and `spares` picks the rows to keep.
    pub fn update(&self, old: &Profile, fresh: Profile, spares: impl Fn(&Test) -> bool) -> Profile {
        self.carry.update(old, fresh, spares)
    }
}
