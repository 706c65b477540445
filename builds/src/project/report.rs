//! Puts a build tool's notes together as a build, with the tasks that run each module's tests.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use suitescope_notes::Note;
use suitescope_profile::{Build, Module};

use super::patterns::Patterns;
use super::{left_out, module, siblings};
use crate::{Result, filter};

/// Globs for the classes that Failsafe runs by default.
const INTEGRATION_TESTS: [&str; 4] = ["*.IT*", "IT*", "*IT", "*ITCase"];

/// One execution of Surefire or Failsafe, or one of Gradle's test tasks.
pub(crate) struct Task {
    /// Its position in the build.
    pub module: usize,
    pub note: Note,
    /// The classes that its filters let through.
    pub classes: Vec<String>,
}

impl Task {
    /// `test@default-test` or `:core:test`.
    pub fn name(&self) -> &str {
        self.note.one("task").unwrap_or_default()
    }

    pub fn is_gradle(&self) -> bool {
        self.note.one("tool") == Some("gradle")
    }

    fn is_failsafe(&self) -> bool {
        self.note.one("tool") == Some("failsafe")
    }
}

/// What one start of a build tool has told so far.
pub(crate) struct Report {
    pub build: Build,
    /// A note for each module, in the same order.
    pub projects: Vec<Note>,
    pub tasks: Vec<Task>,
}

impl Report {
    pub fn new(notes: &[Note]) -> Result<Self> {
        Self::of_projects(projects(notes), notes)
    }

    /// Just the project in `folder` and those that its tests need. While the build goes on, others may be half compiled.
    pub fn up_to(folder: &Path, notes: &[Note]) -> Result<Self> {
        let class_path: BTreeSet<PathBuf> = (of_project(notes, "tests", folder))
            .flat_map(|task| [task.paths("library"), task.paths("test-library")].concat())
            .collect();
        let mut projects = projects(notes);
        projects.retain(|project| {
            project.folder() == folder || siblings::outputs(project).any(|output| class_path.contains(&output))
        });
        Self::of_projects(projects, notes)
    }

    fn of_projects(projects: Vec<Note>, notes: &[Note]) -> Result<Self> {
        let folders = all_folders(notes);
        let (mut modules, mut tasks) = (Vec::new(), Vec::new());
        for project in &projects {
            let mut task_notes: Vec<&Note> = of_project(notes, "tests", project.folder()).collect();
            // The first task's settings become the module's.
            task_notes.sort_by_key(|note| (note.is("skipped"), !note.one("task").is_some_and(is_main_task)));
            let mut module = module::from_notes(project, &task_notes);
            module.name = module::name(project.folder(), &folders);
            let mut encodings = of_project(notes, "compiler", project.folder()).chain([project]);
            module.encoding = encodings.find_map(|note| note.one("encoding")).map(String::from);

            let own_tasks = apply_filters(&mut module, modules.len(), &task_notes)?;
            if project.is("has-failsafe") && !own_tasks.iter().any(Task::is_failsafe) {
                // They are for a later phase, as the notice about Failsafe says.
                module.left_out.extend(INTEGRATION_TESTS.map(String::from));
            }
            tasks.extend(own_tasks);
            modules.push(module);
        }
        siblings::unpack_jars(&mut modules, &projects);
        siblings::mark_test_support(&mut modules);
        Ok(Self { build: Build { name: String::new(), modules }, projects, tasks })
    }

    /// A notice, if the build is set to skip tests that it has.
    pub fn skipping(&self) -> Option<String> {
        let skipping = self.tasks.iter().filter(|task| task.note.is("skipped") && self.has_tests(task));
        let mut names: Vec<&str> = skipping.map(|task| self.build.modules[task.module].name.as_str()).collect();
        names.dedup();
        let advice = "look for skipTests or maven.test.skip";
        (!names.is_empty()).then(|| format!("the build skips tests in {}: {advice}", names.join(", ")))
    }

    /// Sources count too, as `maven.test.skip` compiles none.
    fn has_tests(&self, task: &Task) -> bool {
        !task.note.paths("tests").is_empty() || !self.projects[task.module].paths("test-source").is_empty()
    }

    /// A notice, if the build has tests in a phase that it did not reach.
    pub fn left_out(&self) -> Option<String> {
        let ran_failsafe = self.tasks.iter().any(Task::is_failsafe);
        (!ran_failsafe && self.projects.iter().any(|project| project.is("has-failsafe")))
            .then(|| "Failsafe's integration tests were not run: add `--build-arg verify` to record them".into())
    }
}

fn of_kind<'a>(notes: &'a [Note], kind: &str) -> impl DoubleEndedIterator<Item = &'a Note> {
    notes.iter().filter(move |note| note.one("kind") == Some(kind))
}

fn of_project<'a>(notes: &'a [Note], kind: &str, folder: &Path) -> impl Iterator<Item = &'a Note> {
    of_kind(notes, kind).filter(move |note| note.folder() == folder)
}

/// The latest note of each project that holds code, by folder.
fn projects(notes: &[Note]) -> Vec<Note> {
    let mut projects: Vec<&Note> = of_kind(notes, "project").rev().collect();
    projects.sort_by_key(|project| project.folder());
    projects.dedup_by_key(|project| project.folder());
    // A parent POM holds no code.
    projects.retain(|project| project.one("packaging") != Some("pom") || project.is("failed"));
    projects.into_iter().cloned().collect()
}

/// With the folders of the modules that are still to come, so that a module has one name throughout the build.
fn all_folders(notes: &[Note]) -> BTreeSet<PathBuf> {
    let announced = of_kind(notes, "build").flat_map(|note| note.all("member")).map(PathBuf::from);
    projects(notes).iter().map(|project| project.folder().to_owned()).chain(announced).collect()
}

fn is_main_task(task: &str) -> bool {
    task.ends_with(":test") || task == "test@default-test"
}

/// Limits the module to the classes that any of its tasks runs, and gives those tasks.
fn apply_filters(module: &mut Module, position: usize, task_notes: &[&Note]) -> Result<Vec<Task>> {
    let mut tasks = Vec::new();
    for &note in task_notes {
        let patterns = Patterns::of(note)?;
        let classes = patterns.classes(&note.paths("tests"))?;
        if tasks.is_empty() {
            let methods = patterns.method_globs(&classes);
            module.method_include = methods.include;
            module.method_exclude = methods.exclude;
        }
        module.left_out.extend(left_out::by_task(note, &patterns)?);
        tasks.push(Task { module: position, note: note.clone(), classes });
    }
    let classes: BTreeSet<String> = tasks.iter().flat_map(|task| task.classes.clone()).collect();
    filter::include_exactly(module, classes.into_iter().collect());
    Ok(tasks)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use tempfile::{TempDir, tempdir};

    use super::*;

    /// Each note is `KIND FOLDER` and then `KEY=VALUE` words. `@` stands for `scratch`, in which each module has `classes`.
    fn report(scratch: &TempDir, notes: &[&str], up_to: Option<&str>) -> Report {
        let root = dunce::canonicalize(scratch.path()).unwrap();
        let mut parsed = Vec::new();
        for note in notes {
            let [kind, folder, facts @ ..] = &note.split(' ').collect::<Vec<_>>()[..] else { unreachable!() };
            fs::create_dir_all(root.join(folder).join("classes")).unwrap();
            let text = format!("kind={kind}\nfolder=@/{folder}\nprogram=classes\n{}", facts.join("\n"));
            parsed.push(Note::parse(&text.replace('=', "\t").replace('@', root.to_str().unwrap())));
        }
        match up_to {
            Some(folder) => Report::up_to(&root.join(folder), &parsed).unwrap(),
            None => Report::new(&parsed).unwrap(),
        }
    }

    #[track_caller]
    fn check_names(notes: &[&str], up_to: Option<&str>, expected: &[&str]) {
        let modules = report(&tempdir().unwrap(), notes, up_to).build.modules;
        assert_eq!(modules.iter().map(|module| &module.name).collect::<Vec<_>>(), expected);
    }

    #[test]
    fn a_parent_pom_is_no_module() {
        check_names(&["project parent packaging=pom", "project core", "project core"], None, &["core"]);
    }

    #[test]
    fn a_name_has_as_much_of_the_path_as_tells_it_apart() {
        check_names(&["project b/core", "project a/core", "project b/app"], None, &["a/core", "app", "b/core"]);
    }

    #[test]
    fn a_name_allows_for_the_modules_that_are_still_to_come() {
        check_names(&["build . member=@/a/core member=@/b/core", "project a/core"], Some("a/core"), &["a/core"]);
    }

    #[test]
    fn a_build_up_to_a_module_has_only_what_its_tests_need() {
        let notes = ["project core", "project other", "project app", "tests app library=@/core/classes"];
        check_names(&notes, Some("app"), &["app", "core"]);
        check_names(&notes, Some("core"), &["core"]);
    }

    #[test]
    fn a_releases_classes_on_the_class_path_are_the_programs() {
        let (scratch, variants) = (tempdir().unwrap(), "a/classes/META-INF/versions/11");
        fs::create_dir_all(scratch.path().join(variants)).unwrap();
        let notes = ["project a", &format!("tests a test-library=@/{variants}")];
        let module = &report(&scratch, &notes, None).build.modules[0];
        assert!(module.program[1].ends_with(variants) && module.test_libraries.is_empty());
    }

    #[test]
    fn the_main_task_gives_the_module_its_settings() {
        let notes = ["project a", "tests a task=:a:slow tag-include=slow", "tests a task=:a:test tag-include=quick"];
        assert_eq!(report(&tempdir().unwrap(), &notes, None).build.modules[0].tag_include, ["quick"]);
    }

    #[test]
    fn skipping_is_told_only_where_there_are_tests() {
        let skipping = |task| report(&tempdir().unwrap(), &["project a", task], None).skipping();
        assert!(skipping("tests a skipped=true tests=classes").unwrap().contains("skips tests in a"));
        assert_eq!(skipping("tests a skipped=true tests=missing"), None);
    }

    #[test]
    fn failsafe_is_missed_only_where_it_did_not_run() {
        let is_missed =
            |task| report(&tempdir().unwrap(), &["project a has-failsafe=true", task], None).left_out().is_some();
        assert!(is_missed("tests a tool=surefire") && !is_missed("tests a tool=failsafe"));
    }
}
