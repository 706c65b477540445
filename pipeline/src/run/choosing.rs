//! Answers a build's questions about which tests to run, module by module as each is compiled.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use suitescope_builds::Options;
use suitescope_builds::project::Choice;
use suitescope_classfile::ClassFilter;
use suitescope_profile::class_names::enclosing;
use suitescope_profile::{Build, ModuleIndex, Profile, Selected, Test};
use suitescope_selection::{Reason, Selection};

use super::version::{Event, Request};
use crate::select::select_so_far;

pub(super) struct Chooser<'a> {
    old: &'a Profile,
    request: &'a Request<'a>,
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
    pub fn new(old: &'a Profile, request: &'a Request<'a>, options: &Options) -> Self {
        let filter = ClassFilter::new(&options.test_include, &options.test_exclude);
        Self { old, request, filter, state: Mutex::default() }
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

    /// Some runners give their tests names that no filter on methods matches. Notes the classes of the chosen tests
    /// that did not run, and says whether there are any, so that they can run whole.
    pub fn finds_unfilterable(&self, fresh: &Profile) -> bool {
        let methods = |profile: &'_ Profile| -> HashSet<(String, String)> {
            profile.tests.iter().filter_map(|test| Some((test.class.clone(), test.method.clone()?))).collect()
        };
        let (before, now, mut state) = (methods(self.old), methods(fresh), self.state());
        let mut missed = BTreeSet::new();
        for answer in state.answers.values() {
            let Choice::Only(tests) = &answer.choice else { continue };
            for Selected { class, methods } in tests.iter() {
                let mut chosen = methods.iter().flatten().map(|method| (class.clone(), method.clone()));
                if chosen.any(|test| before.contains(&test) && !now.contains(&test)) {
                    missed.insert(class.clone());
                }
            }
        }
        state.unfilterable = missed;
        !state.unfilterable.is_empty()
    }

    /// A class that had to run whole, and still has no test in `fresh`.
    pub fn lost_class(&self, fresh: &Profile) -> Option<String> {
        self.state().unfilterable.iter().find(|&class| fresh.tests.iter().all(|test| test.class != *class)).cloned()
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
        }
        reasons
    }

    fn selection_for(&self, build: &Build, state: &mut State) -> Result<Arc<Selection>, suitescope_builds::Error> {
        if let Some((compared, selection)) = &state.latest
            && compared == build
        {
            return Ok(Arc::clone(selection));
        }
        let selection = Arc::new(select_so_far(self.old, build, self.request.ignore)?);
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
