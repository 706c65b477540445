//! Answers a build's questions about which tests to run, module by module as each is compiled.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use suitescope_builds::Options;
use suitescope_builds::project::Choice;
use suitescope_classfile::ClassFilter;
use suitescope_profile::class_names::enclosing;
use suitescope_profile::{Build, ModuleIndex, Profile, Selected, Test};
use suitescope_selection::{Reason, Selection};

use super::version::{Event, Request};
use crate::select::Rules;

pub(super) struct Chooser<'a> {
    old: &'a Profile,
    request: &'a Request<'a>,
    rules: &'a Rules<'a>,
    /// `--test-include` and `--test-exclude`.
    filter: ClassFilter,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    /// The latest selection, with the build that it is for.
    latest: Option<(Build, Arc<Selection>)>,
    /// By the name of the module.
    answers: BTreeMap<String, Answer>,
    /// The classes that have to run whole, as no filter on their methods matched.
    unfilterable: BTreeSet<String>,
    has_said_why_all_run: bool,
}

struct Answer {
    selection: Arc<Selection>,
    /// The module's position in that selection's build.
    module: ModuleIndex,
    choice: Choice,
}

impl<'a> Chooser<'a> {
    pub fn new(old: &'a Profile, request: &'a Request<'a>, rules: &'a Rules<'a>, options: &Options) -> Self {
        let filter = ClassFilter::new(&options.test_include, &options.test_exclude);
        Self { old, request, rules, filter, state: Mutex::default() }
    }

    pub fn choose(&self, build: &Build, module: usize) -> Choice {
        let (mut state, name) = (self.state(), &build.modules[module].name);
        let selection = match self.selection_for(build, &mut state) {
            Ok(selection) => selection,
            Err(error) => {
                self.say_why_all_run(&mut state, format!("the build cannot be compared with the profile: {error}"));
                state.answers.remove(name);
                return Choice::All;
            }
        };
        if let Some(why) = &selection.unguided {
            self.say_why_all_run(&mut state, why.to_string());
        }
        let module = module as ModuleIndex;
        let choice = match selection.to_run(self.old, module) {
            Some(mut tests) => {
                tests.retain(|selected| self.admits(&selected.class));
                for selected in tests.iter_mut().filter(|selected| state.unfilterable.contains(&selected.class)) {
                    selected.methods = None;
                }
                if tests.is_empty() {
                    tests.extend(self.test_that_shows_the_filters(&selection, module));
                }
                Choice::Only(tests)
            }
            None => Choice::All,
        };
        state.answers.insert(name.clone(), Answer { selection, module, choice: choice.clone() });
        choice
    }

    /// The classes with a chosen test that has run before, and that `fresh` lacks.
    pub fn lost_classes(&self, fresh: &Profile) -> BTreeSet<String> {
        // A run that was cut short says so itself.
        if !fresh.run.incomplete.is_empty() {
            return BTreeSet::new();
        }
        let state = self.state();
        let narrowed = state.answers.values().filter(|answer| answer.choice != Choice::All);
        let lost = narrowed.flat_map(|answer| answer.selection.classes_missing_from(fresh, self.old, answer.module));
        lost.filter(|class| self.admits(class)).collect()
    }

    /// From now on, these classes are chosen whole.
    pub fn choose_whole(&self, classes: BTreeSet<String>) {
        self.state().unfilterable = classes;
    }

    /// The latest selection, if it was made for all these modules.
    pub fn selection_of(&self, build: &Build) -> Option<Arc<Selection>> {
        let names = |build: &Build| build.modules.iter().map(|module| module.name.clone()).collect::<Vec<_>>();
        let state = self.state();
        let (compared, selection) = state.latest.as_ref()?;
        // One for a part of the recorded modules has passed over the classes of the others.
        let is_whole = names(compared) == names(build) && build.modules.len() >= self.old.run.build.modules.len();
        is_whole.then(|| Arc::clone(selection))
    }

    /// Whether a recorded test was left out by an answer, so that its row still holds.
    pub fn spared(&self, row: &Test) -> bool {
        let is_spared_by =
            |it: &Answer| it.selection.module_of(row) == Some(it.module) && it.selection.spares(self.old, row);
        self.state().answers.values().any(is_spared_by)
    }

    /// One for each test method that an answer selected.
    pub fn reasons(&self) -> Vec<Reason> {
        let mut reasons = Vec::new();
        for Answer { selection, module, .. } in self.state().answers.values() {
            let own = selection.tests.iter().filter(|test| test.module == *module && self.admits(&test.class));
            reasons.extend(own.map(|test| test.reason.clone()));
            let stale = selection.with_stale_lines(self.old, *module);
            reasons.extend(stale.iter().filter(|row| self.admits(row.holder())).map(|_| Reason::StaleLines));
        }
        reasons
    }

    fn selection_for(&self, build: &Build, state: &mut State) -> Result<Arc<Selection>, suitescope_builds::Error> {
        if let Some((compared, selection)) = &state.latest
            && compared == build
        {
            return Ok(Arc::clone(selection));
        }
        let selection = Arc::new(self.rules.select_so_far(self.old, build)?);
        state.latest = Some((build.clone(), Arc::clone(&selection)));
        Ok(selection)
    }

    /// Only a recording says which classes `--include` and `--exclude` leave out, so then one test has to run.
    fn test_that_shows_the_filters(&self, selection: &Selection, module: ModuleIndex) -> Option<Selected> {
        let options = &self.request.options;
        if options.include.is_empty() && options.exclude.is_empty() {
            return None;
        }
        let own = self.old.tests.iter().filter(|row| selection.module_of(row) == Some(module));
        let quickest = own.filter(|row| selection.spares(self.old, row)).min_by_key(|row| row.duration_ns)?;
        Some(Selected { class: quickest.holder().into(), methods: quickest.method.clone().map(|name| vec![name]) })
    }

    /// An inner class runs with its outer one.
    fn admits(&self, class: &str) -> bool {
        enclosing(class).any(|class| self.filter.admits(class))
    }

    fn say_why_all_run(&self, state: &mut State, reason: String) {
        if !std::mem::replace(&mut state.has_said_why_all_run, true) {
            (self.request.on_event)(Event::Everything(reason));
        }
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
