//! Gets each module's choice of tests while its build goes on, and answers the module's tasks with it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use suitescope_classfile::ClassFilter;
use suitescope_notes::Note;
use suitescope_profile::Build;

use super::answer::Answer;
use super::report::{Report, Task};
use super::share::{Choice, Share};
use crate::{Options, Result, Version};

/// Is asked about each module with tests, by its position in the build, when it and all that it needs are compiled.
///
/// The build may lack every other module, so a module may count as the program's that the whole build counts as test
/// code, or the reverse. Under Gradle, another module whose tests have not begun has only its folders, and no libraries
/// or settings. Names are the same. A module is asked about again if a later task brings more classes.
pub type Choose<'a> = &'a (dyn Fn(&Build, usize) -> Choice + Sync);

pub(super) struct Chooser<'a> {
    /// `None` where only the user's globs narrow the tests.
    choose: Option<Choose<'a>>,
    options: &'a Options,
    version: &'a Version,
    /// By the module's name.
    chosen: HashMap<String, Chosen>,
}

/// A choice, with what its maker had before it.
struct Chosen {
    choice: Choice,
    test_classes: Vec<String>,
    class_path: Vec<PathBuf>,
}

impl<'a> Chooser<'a> {
    pub fn new(choose: Option<Choose<'a>>, options: &'a Options, version: &'a Version) -> Self {
        Self { choose, options, version, chosen: HashMap::new() }
    }

    /// `notes` are all that the build has left so far. The files that the answer names are written to `scratch`.
    pub fn answer(&mut self, question: &Note, notes: &[Note], scratch: &Path) -> Result<Answer> {
        let report = Report::up_to(question.folder(), notes)?;
        let is_asking =
            |task: &&Task| task.note.folder() == question.folder() && question.one("task") == Some(task.name());
        // With no class that we know of, there is nothing to leave out.
        let Some(task) = report.tasks.iter().rfind(is_asking).filter(|task| !task.classes.is_empty()) else {
            return Ok(Answer::default());
        };
        let filter = ClassFilter::new(&self.options.test_include, &self.options.test_exclude);
        let share = Share::of(task, &report, self.choice(&report, task.module)?, &filter)?;
        Answer::of(task, &share, scratch)
    }

    fn choice(&mut self, report: &Report, position: usize) -> Result<&Choice> {
        let Some(choose) = self.choose else { return Ok(&Choice::All) };
        let module = &report.build.modules[position];
        let class_path = module.class_path();
        let has_seen_all =
            |chosen: &Chosen| chosen.test_classes == module.test_include && chosen.class_path == class_path;
        if !self.chosen.get(&module.name).is_some_and(has_seen_all) {
            let choice = choose(&self.options.apply(self.version, report.build.clone())?, position);
            let chosen = Chosen { choice, test_classes: module.test_include.clone(), class_path };
            self.chosen.insert(module.name.clone(), chosen);
        }
        Ok(&self.chosen[&module.name].choice)
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Mutex;

    use suitescope_specimens::java;

    use super::*;

    /// `tasks` are the plugins that ask in turn. `expected` has the module's test classes at each call of the callback.
    #[track_caller]
    fn check(tasks: &[&str], expected: &[&str]) {
        let classes = java(r#"class CartTest {} class CartIT {}"#).folder;
        let calls = Mutex::new(Vec::new());
        let choose = |build: &Build, module: usize| {
            calls.lock().unwrap().push(build.modules[module].test_include.join(" "));
            Choice::All
        };
        let (options, version) = (Options::default(), Version::parse("mvn:a:b:1").unwrap());
        let mut chooser = Chooser::new(Some(&choose), &options, &version);
        let mut notes = vec![Note::parse("kind\tproject\nfolder\t/shop")];
        for (number, tool) in tasks.iter().enumerate() {
            let task =
                format!("kind\ttests\nfolder\t/shop\ntask\t{number}\ntool\t{tool}\ntests\t{}", classes.display());
            notes.push(Note::parse(&task));
            chooser.answer(&Note::parse(&task), &notes, Path::new("unused")).unwrap();
        }
        assert_eq!(*calls.lock().unwrap(), expected);
    }

    #[test]
    fn tasks_with_the_same_classes_share_one_choice() {
        check(&["surefire", "surefire"], &["CartTest"]);
    }

    #[test]
    fn a_task_with_more_classes_has_the_choice_made_again() {
        check(&["surefire", "failsafe"], &["CartTest", "CartIT CartTest"]);
    }
}
