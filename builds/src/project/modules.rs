//! Puts a build tool's notes together as modules, and tells which of them are only there to support tests.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use suitescope_profile::{Build, Module, SurefireVersion};

use super::patterns::Patterns;
use super::{frameworks, left_out, properties};
use crate::{Result, filter};
use suitescope_notes::Note;

/// One execution of Surefire or Failsafe, or one of Gradle's test tasks.
pub(crate) struct Task {
    pub module: usize,
    pub note: Note,
    /// The classes that its filters let through.
    pub classes: Vec<String>,
}

impl Task {
    fn is_failsafe(&self) -> bool {
        self.note.one("tool") == Some("failsafe")
    }
}

pub(crate) struct Report {
    pub build: Build,
    /// A note for each module, in the same order.
    pub projects: Vec<Note>,
    pub tasks: Vec<Task>,
}

impl Report {
    pub fn new(notes: Vec<Note>) -> Result<Self> {
        let of_kind = |kind| notes.iter().filter(move |note| note.one("kind") == Some(kind));
        let mut projects: Vec<Note> = of_kind("project").rev().cloned().collect();
        projects.sort_by(|a, b| a.folder().cmp(b.folder()));
        projects.dedup_by(|a, b| a.folder() == b.folder());
        // A parent POM holds no code.
        projects.retain(|project| project.one("packaging") != Some("pom") || project.is("failed"));

        let (mut modules, mut tasks) = (Vec::new(), Vec::new());
        for project in &projects {
            let own = |kind| of_kind(kind).filter(|note| note.folder() == project.folder());
            let mut runs: Vec<&Note> = own("tests").collect();
            runs.sort_by_key(|note| (note.is("skipped"), !note.one("task").is_some_and(is_main_task)));
            let mut module = module(project, &runs, &projects);
            module.encoding = own("compiler").chain([project]).find_map(|note| note.one("encoding")).map(String::from);
            let first_task = tasks.len();
            for note in runs {
                let patterns = Patterns::of(note)?;
                let classes = patterns.classes(&note.paths("tests"))?;
                if tasks.len() == first_task {
                    (module.method_include, module.method_exclude) = patterns.method_globs(&classes);
                }
                module.left_out.extend(left_out::by_task(note, &patterns)?);
                tasks.push(Task { module: modules.len(), note: note.clone(), classes });
            }
            let mut classes: Vec<String> = tasks[first_task..].iter().flat_map(|task| task.classes.clone()).collect();
            classes.sort_unstable();
            classes.dedup();
            filter::include_exactly(&mut module, classes);
            if project.is("has-failsafe") && !tasks[first_task..].iter().any(Task::is_failsafe) {
                // They are for a later phase, as the notice about Failsafe says.
                module.left_out.extend(["*.IT*", "IT*", "*IT", "*ITCase"].map(String::from));
            }
            modules.push(module);
        }
        unpack_siblings(&mut modules, &projects);
        mark_test_support(&mut modules);
        Ok(Self { build: Build { name: String::new(), modules }, projects, tasks })
    }

    pub fn skipping(&self) -> Option<String> {
        let has_tests = |task: &&Task| {
            !task.note.paths("tests").is_empty() || !self.projects[task.module].paths("test-source").is_empty()
        };
        let skipping = self.tasks.iter().filter(|task| task.note.is("skipped")).filter(has_tests);
        let mut names: Vec<&str> = skipping.map(|task| self.build.modules[task.module].name.as_str()).collect();
        names.dedup();
        let advice = "look for skipTests or maven.test.skip";
        (!names.is_empty()).then(|| format!("the build skips tests in {}: {advice}", names.join(", ")))
    }

    pub fn left_out(&self) -> Option<String> {
        let ran_failsafe = self.tasks.iter().any(Task::is_failsafe);
        (!ran_failsafe && self.projects.iter().any(|project| project.is("has-failsafe")))
            .then(|| "Failsafe's integration tests were not run: add `--build-arg verify` to record them".into())
    }
}

fn is_main_task(task: &str) -> bool {
    task.ends_with(":test") || task == "test@default-test"
}

/// Where tasks disagree on a setting, the first one's holds.
fn module(project: &Note, runs: &[&Note], all: &[Note]) -> Module {
    let main = runs.first().copied().unwrap_or(project);
    let gathered = |key: &str, notes: &[&Note]| unique(notes.iter().flat_map(|note| note.paths(key)));
    let program = project.paths("program");
    let tests = gathered("tests", &[&[project], runs].concat());
    let users = if runs.is_empty() { &[project] } else { runs };
    let foreign =
        |key| gathered(key, users).into_iter().filter(|path| !program.contains(path) && !tests.contains(path));
    let libraries: Vec<PathBuf> = foreign("library").collect();
    let java = main.paths("java").into_iter().find_map(|java| Some(java.parent()?.parent()?.to_owned()));
    let setting = |text: &str| text.split_once('=').map(|(name, value)| (name.into(), value.into()));
    let engines = frameworks::engines(main);
    Module {
        name: name(project.folder(), all),
        workdir: main.paths("workdir").pop().unwrap_or_else(|| project.folder().into()),
        test_libraries: foreign("test-library").filter(|path| !libraries.contains(path)).collect(),
        libraries,
        program_sources: project.paths("program-source"),
        test_sources: project.paths("test-source"),
        java_home: java.or_else(|| main.paths("java-home").pop()),
        jvm_args: jvm_args(main),
        environment: main.all("environment").filter_map(setting).collect(),
        tag_include: main.texts("tag-include"),
        tag_exclude: main.texts("tag-exclude"),
        engine_include: engines.include,
        engine_exclude: engines.exclude,
        // Surefire drops the suite files when it is told which tests to run.
        suite_files: if main.one("only").is_some() { Vec::new() } else { main.paths("testng-suite") },
        forks_per_class: main.is("forks-per-class"),
        unfollowed: unfollowed(runs),
        surefire: oldest_surefire(runs),
        program,
        tests,
        ..Module::default()
    }
}

fn oldest_surefire(runs: &[&Note]) -> Option<String> {
    let versions = runs.iter().filter_map(|note| note.one("version"));
    versions.min_by_key(|version| SurefireVersion::parse(version)).map(String::from)
}

/// What our own runner will do otherwise than these tasks, of which the first is the main one.
fn unfollowed(runs: &[&Note]) -> Vec<String> {
    const SHARED_SETTINGS: [&str; 9] = [
        "tag-include",
        "tag-exclude",
        "engine-include",
        "engine-exclude",
        "framework",
        "testng-suite",
        "environment",
        "workdir",
        "java",
    ];
    let running: Vec<&Note> = runs.iter().copied().filter(|note| !note.is("skipped")).collect();
    let mut settings: Vec<String> = running.iter().flat_map(|note| note.texts("unfollowed")).collect();
    if running.iter().any(|note| note.one("testng-listener").is_some()) {
        settings.push("TestNG's listeners".into());
    }
    if let [main, others @ ..] = &running[..] {
        for other in others {
            let differs = |key: &&str| !main.all(key).eq(other.all(key));
            if SHARED_SETTINGS.iter().any(differs) || own_arguments(main) != own_arguments(other) {
                let [main, other] = [main, other].map(|note| note.one("task").unwrap_or_default());
                settings.push(format!("the settings of {other}, whose classes it runs with those of {main}"));
            }
        }
    }
    settings.sort_unstable();
    settings.dedup();
    settings
}

/// Without what Gradle makes up for each task.
fn own_arguments(note: &Note) -> Vec<String> {
    jvm_args(note).into_iter().filter(|argument| !argument.starts_with("-Dorg.gradle.")).collect()
}

/// The folder's name, with as much of its path as tells it from the others.
fn name(folder: &Path, all: &[Note]) -> String {
    let parts: Vec<_> = folder.iter().collect();
    let mut endings = (0..parts.len()).rev().map(|start| parts[start..].iter().collect::<PathBuf>());
    let ending = endings.find(|ending| all.iter().filter(|other| other.folder().ends_with(ending)).count() == 1);
    ending.unwrap_or_default().to_string_lossy().into()
}

fn jvm_args(note: &Note) -> Vec<String> {
    let line = note.one("arg-line").unwrap_or_default();
    let mut arguments = shlex::split(line).unwrap_or_else(|| line.split_whitespace().map(String::from).collect());
    // A placeholder that no plugin filled would be taken for a class's name or a file of arguments.
    arguments.retain(|argument| !argument.starts_with("${") && !argument.starts_with("@{"));
    arguments.extend(note.texts("jvm-arg"));
    arguments.iter_mut().for_each(|argument| *argument = argument.replace("${surefire.forkNumber}", "1"));
    // Under our runner JaCoCo would only cost time, and write over the project's own coverage.
    let is_jacoco = |argument: &str| {
        let jar = argument.strip_prefix("-javaagent:").and_then(|rest| rest.split('=').next()?.rsplit('/').next());
        jar.is_some_and(|jar| jar.contains("jacoco"))
    };
    // Each of our JVMs gets a folder of its own for temporary files.
    let is_replaced =
        |argument: &str| argument.starts_with("-Djava.io.tmpdir=") || properties::is_our_property(argument);
    arguments.retain(|argument| !is_jacoco(argument) && !is_replaced(argument));
    arguments
}

/// Modules meet each other as jars, but are measured as the folders that went into those.
fn unpack_siblings(modules: &mut [Module], projects: &[Note]) {
    let mut contents = HashMap::new();
    for project in projects {
        for (jar, folders) in [("program-jar", "program"), ("tests-jar", "tests"), ("fixtures-jar", "fixtures")] {
            contents.extend(project.paths(jar).into_iter().map(|jar| (jar, project.paths(folders))));
        }
    }
    for module in modules {
        let own = [&module.program[..], &module.tests].concat();
        for paths in [&mut module.libraries, &mut module.test_libraries] {
            let unpacked = paths.iter().flat_map(|path| contents.get(path).cloned().unwrap_or(vec![path.clone()]));
            *paths = unique(unpacked.filter(|path| !own.contains(path)));
        }
    }
}

/// A module that others use only in test scope is test code.
fn mark_test_support(modules: &mut [Module]) {
    let holds = |paths: &[PathBuf], module: &Module| module.program.iter().any(|path| paths.contains(path));
    let is_test_scoped = |module: &Module| {
        let mut testers = modules.iter().filter(|other| holds(&other.test_libraries, module));
        // A module of nothing but tests has the program itself in test scope, so alone it proves nothing.
        testers.any(|other| !other.program.is_empty() || is_built_on_a_framework(module))
    };
    // Libraries are listed with all that they need in turn, so one look finds every module that the program needs.
    let is_support = |module: &Module| {
        let mut users = modules.iter().filter(|other| holds(&other.libraries, module));
        is_test_scoped(module) && users.all(|user| is_test_scoped(user) && is_built_on_a_framework(module))
    };
    let support: Vec<bool> = modules.iter().map(is_support).collect();
    for (module, _) in modules.iter_mut().zip(support).filter(|&(_, is_support)| is_support) {
        module.tests.append(&mut module.program);
        module.test_sources.append(&mut module.program_sources);
    }
}

fn is_built_on_a_framework(module: &Module) -> bool {
    let frameworks = ["junit", "testng", "assertj", "hamcrest", "mockito"];
    let mut names = module.libraries.iter().filter_map(|path| path.file_name()?.to_str());
    names.any(|name| frameworks.iter().any(|framework| name.starts_with(framework)))
}

fn unique(paths: impl Iterator<Item = PathBuf>) -> Vec<PathBuf> {
    let mut seen = HashSet::new();
    paths.filter(|path| seen.insert(path.clone())).collect()
}
