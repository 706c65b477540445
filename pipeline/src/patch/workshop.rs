//! Builds and runs the tests with some edits, apart from the user's files.
//!
//! A Maven or Gradle project is copied, and built by its own tool. Any other build is not ours to start in another place, so
//! there `javac` compiles the edited files into a folder ahead of the old test classes, and our runner runs them.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::{env, fs};

use suitescope_builds::{self as builds, At, Builder, JavaHome, Options, Version, jdk};
use suitescope_os::process::Group;
use suitescope_patch::FileChange;
use suitescope_profile::class_names::top_level;
use suitescope_profile::{Build, Module, Origin, Profile, Run};
use tempfile::TempDir;

use super::copy::{ProjectCopy, has_build};
use super::error::Error;
use crate::mutate;
use crate::record::AgentOptions;
use crate::results::Results;
use crate::run::{self, DEFAULT_TIMEOUT, Suite, Tools};

/// What a proof is doing.
pub enum Event {
    /// The tests of a copy run, with the edits of this many rows.
    Testing {
        rows: usize,
    },
    /// The edited tests run, each in a JVM of its own.
    Alone {
        tests: usize,
    },
    Mutating(mutate::Progress),
}

pub(super) struct Workshop<'a> {
    recorded: &'a Profile,
    agent: &'a Path,
    /// The user's, which keeps the logs.
    pub results: &'a Results,
    pub builder: Builder,
    /// `None` where `javac` does the building.
    project: Option<Project>,
    /// The files that the copy has edits in.
    edited: Vec<FileChange>,
    scratch: TempDir,
}

struct Project {
    copy: ProjectCopy,
    version: Version,
}

impl<'a> Workshop<'a> {
    pub fn new(recorded: &'a Profile, results: &'a Results, agent: &'a Path) -> Result<Self, Error> {
        // Not in the results folder: that often lies in the project, whose build would take the copy for a part of itself.
        let temporary = dunce::canonicalize(env::temp_dir()).at(&env::temp_dir())?;
        let scratch = TempDir::with_prefix_in("suitescope-patch-", &temporary).at(&temporary)?;
        let builder = run::builder(results, recorded.run.origin.as_ref().map(options).unwrap_or_default())?;
        let project = match project_folder(&recorded.run) {
            Some(folder) => {
                let copy = ProjectCopy::new(folder, &scratch.path().join("copy"), results.dir())?;
                let place = copy.place_of(folder).expect("the project is what was copied");
                Some(Project { version: Version::parse(&place.to_string_lossy())?, copy })
            }
            None => None,
        };
        Ok(Self { recorded, agent, results, builder, project, edited: Vec::new(), scratch })
    }

    /// Whether an edit to this file would reach the tests that run here.
    pub fn has(&self, file: &Path) -> bool {
        self.project.as_ref().is_none_or(|project| project.copy.place_of(file).is_some_and(|place| place.is_file()))
    }

    /// The whole suite, with these changes and no earlier ones.
    pub fn run(&mut self, changes: &[FileChange]) -> Result<Profile, run::Error> {
        let Some(project) = &self.project else { return self.run_with_javac(changes) };
        let undone = self.edited.iter().map(|change| (&change.file, &change.before));
        for (file, document) in undone.chain(changes.iter().map(|change| (&change.file, &change.after))) {
            let place = project.copy.place_of(file).expect("rows with other files were left");
            // The copy of a read-only file is read-only too.
            fs::remove_file(&place).and_then(|()| fs::write(&place, document.bytes())).at(&place)?;
        }
        self.edited = changes.to_vec();

        let results = Results::open(&self.scratch.path().join("results"), || {})?;
        let (include, exclude) =
            self.recorded.run.origin.clone().map(|it| (it.include, it.exclude)).unwrap_or_default();
        let request = run::Request {
            version: &project.version,
            options: AgentOptions { include, exclude, receivers: 0, ..AgentOptions::default() },
            ignore: &[],
            timeout: Some(DEFAULT_TIMEOUT),
            forks: 1,
            on_event: &|_| {},
        };
        Ok(run::run_version(&request, &self.tools(&results))?.profile)
    }

    /// A line of a build's log, without the folders of the copy.
    pub fn without_scratch(&self, line: &str) -> String {
        let prefix = self.scratch.path().to_string_lossy();
        let shortened = line.split(' ').map(|word| match word.contains(&*prefix) {
            true => word.rsplit(['/', '\\']).next().unwrap_or(word),
            false => word,
        });
        shortened.collect::<Vec<_>>().join(" ")
    }

    fn tools<'t>(&'t self, results: &'t Results) -> Tools<'t> {
        Tools { agent: self.agent, results, builder: &self.builder, receivers: 0 }
    }

    /// Only the classes that ran before run again, as a user's own command may have left others out.
    fn run_with_javac(&self, changes: &[FileChange]) -> Result<Profile, run::Error> {
        let mut suite = Suite::whole(self.compiled(changes)?, DEFAULT_TIMEOUT)?;
        let ran: BTreeSet<&str> = self.recorded.tests.iter().map(|test| top_level(&test.class)).collect();
        for tests in suite.parts.iter_mut().flat_map(|part| &mut part.batches) {
            tests.retain(|selected| ran.contains(top_level(&selected.class)));
        }
        run::run_suite(&suite, &self.tools(self.results), &|_| {})
    }

    fn compiled(&self, changes: &[FileChange]) -> builds::Result<Build> {
        let mut build = self.recorded.run.build.clone();
        for module in &mut build.modules {
            let is_own = |change: &&FileChange| module.test_sources.iter().any(|root| change.file.starts_with(root));
            let own: Vec<_> = changes.iter().filter(is_own).collect();
            if !own.is_empty() {
                let folder = TempDir::new_in(self.scratch.path()).at(self.scratch.path())?.keep();
                module.tests.insert(0, self.compile(module, &own, &folder)?);
            }
        }
        Ok(build)
    }

    /// Gives the folder of the new classes.
    fn compile(&self, module: &Module, changes: &[&FileChange], folder: &Path) -> builds::Result<PathBuf> {
        let classes = folder.join("classes");
        fs::create_dir(&classes).at(&classes)?;
        let java = jdk::java(module.java_home.as_deref())?;
        let mut javac = Command::new(java.with_file_name("javac").with_extension(env::consts::EXE_EXTENSION));
        javac.args(["-g", "-nowarn", "-implicit:none", "-encoding", module.encoding.as_deref().unwrap_or("UTF-8")]);
        let class_path = env::join_paths(module.class_path()).map_err(std::io::Error::other).at(folder)?;
        javac.arg("-d").arg(&classes).env("CLASSPATH", class_path);
        for change in changes {
            let source = folder.join("sources").join(change.after.path());
            fs::create_dir_all(source.parent().unwrap_or(folder)).at(&source)?;
            fs::write(&source, change.after.bytes()).at(&source)?;
            javac.arg(source);
        }
        let log = self.builder.runner_log()?;
        javac.stdin(Stdio::null()).stdout(log.handle()?).stderr(log.handle()?);
        if Group::start(&mut javac, "a proof needs a JDK, with its compiler")?.wait()?.success() {
            Ok(classes)
        } else {
            Err(log.failure("the edited tests do not compile".into()))
        }
    }
}

/// The folder that Maven or Gradle built for the run, if one did.
fn project_folder(run: &Run) -> Option<&Path> {
    let folder = &run.origin.as_ref()?.path;
    has_build(folder).then_some(folder)
}

fn options(origin: &Origin) -> Options {
    let Origin { build_args, jvm_args, test_include, test_exclude, build_tool, java_home, .. } = origin.clone();
    let java_homes = Vec::from_iter(java_home.map(|folder| JavaHome { version: None, folder }));
    Options { build_args, jvm_args, test_include, test_exclude, build_tool, java_homes }
}
