//! Turns a version into a build, and keeps those that cannot change.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use suitescope_classfile::class_names;
use suitescope_os::java;
use suitescope_profile::{Build, Module};

use crate::downloads::Downloads;
use crate::error::{Error, Result};
use crate::git::Revision;
use crate::log::Log;
use crate::manifest::Manifest;
use crate::options::Options;
use crate::project::{Agent, Choose, Errand, Project, Session, Tested, Wrapped};
use crate::release::Release;
use crate::step::Step;
use crate::store::{Entry, Store};
use crate::version::{Form, Version};
use crate::{jdk, kept, key, settings};

/// Serves one command, with that command's options.
pub struct Builder {
    store: Store,
    options: Options,
    runner_log: Mutex<Option<Arc<Log>>>,
}

/// What describes the code in a folder.
enum Recipe {
    Project(Project),
    Manifest(PathBuf),
}

impl Builder {
    /// `folder` is for logs and finished builds.
    pub fn new(folder: PathBuf, options: Options) -> Self {
        Self { store: Store::new(folder), options, runner_log: Mutex::default() }
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// The one log of all JVMs that run our runner in this command.
    pub fn runner_log(&self) -> Result<Arc<Log>> {
        let mut shared = self.runner_log.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(log) = &*shared {
            return Ok(Arc::clone(log));
        }
        let log = Arc::new(self.store.log("runner")?);
        *shared = Some(Arc::clone(&log));
        Ok(log)
    }

    /// Writes an embedded file out, and gives its path.
    pub fn tool(&self, name: &str, bytes: &[u8]) -> Result<PathBuf> {
        self.store.tool(name, bytes)
    }

    /// The user's own command, set up so that its test JVMs get the agent.
    pub fn wrap(&self, program: &Path, arguments: &[OsString], agent: Agent) -> Result<Wrapped<'_>> {
        Wrapped::new(Session::noting_in(&self.store, agent.notes)?, program, arguments, agent.jvm_option)
    }

    fn errand<'a>(&'a self, version: &'a Version, on_step: &'a dyn Fn(Step)) -> Errand<'a> {
        Errand { store: &self.store, options: &self.options, version, on_step }
    }

    /// Compiles the program and its tests, and runs none.
    pub fn build(&self, version: &Version, on_step: &dyn Fn(Step)) -> Result<Build> {
        let build = match &version.form {
            Form::Manifest(file) => self.compile(&Recipe::Manifest(file.clone()), version, on_step)?,
            Form::Folder(folder) => self.compile(&self.recipe(folder, version)?, version, on_step)?,
            Form::Revision(revision) => {
                let entry = self.revision_entry(revision, version)?;
                cached(&entry, || self.compile(&self.check_out(revision, version, &entry, on_step)?, version, on_step))?
            }
            Form::Release(release) => self.fetch_release(release, version, on_step)?,
        };
        let build = self.options.apply(version, build)?;
        // Said now, as a version without tests starts no JVM that would show it.
        for home in build.modules.iter().filter_map(|module| module.java_home.as_deref()) {
            jdk::java(Some(home))?;
        }
        Ok(build)
    }

    /// Has Maven or Gradle compile the version and run its tests, or just the chosen ones, under the agent. The tool
    /// starts once. `None` if the version is not built by either.
    pub fn test(
        &self,
        version: &Version,
        agent: Agent,
        choose: Option<Choose>,
        on_step: &dyn Fn(Step),
    ) -> Result<Option<Tested>> {
        // The entry keeps other commands out of the checkout while its tests run.
        let (recipe, _entry) = match &version.form {
            Form::Manifest(_) | Form::Release(_) => return Ok(None),
            Form::Folder(folder) => (self.recipe(folder, version)?, None),
            Form::Revision(revision) => {
                let entry = self.revision_entry(revision, version)?;
                (self.check_out(revision, version, &entry, on_step)?, Some(entry))
            }
        };
        let Recipe::Project(project) = recipe else { return Ok(None) };
        let mut tested = project.test(&self.errand(version, on_step), agent, choose)?;
        tested.build = self.options.apply(version, tested.build)?;
        Ok(Some(tested))
    }

    /// These artifacts and their dependencies, through Maven the first time.
    pub fn fetch(&self, artifacts: &[Release]) -> Result<Vec<PathBuf>> {
        let entry = self.store.entry(&key::short(&artifacts))?;
        if let Some(jars) = kept::load(&entry) {
            return Ok(jars);
        }
        let log = self.store.log("fetch")?;
        let jars = self.downloads(&entry, &log).jars(artifacts)?;
        kept::save(&entry, &jars, &jars)?;
        Ok(jars)
    }

    fn fetch_release(&self, release: &Release, version: &Version, on_step: &dyn Fn(Step)) -> Result<Build> {
        let entry = self.store.entry(&key::short(&(release, &self.options.build_args)))?;
        let fetch = || {
            on_step(Step::Fetching { what: release.to_string() });
            let log = self.store.build_log(version.typed())?;
            Ok(with_one_module(self.downloads(&entry, &log).release(release)?))
        };
        // A snapshot may be published again under the same name.
        if release.version.ends_with("-SNAPSHOT") { fetch() } else { cached(&entry, fetch) }
    }

    fn downloads<'a>(&'a self, entry: &'a Entry, log: &'a Log) -> Downloads<'a> {
        Downloads { store: &self.store, options: &self.options, entry, log }
    }

    fn compile(&self, recipe: &Recipe, version: &Version, on_step: &dyn Fn(Step)) -> Result<Build> {
        let manifest = match recipe {
            Recipe::Project(project) => return project.compile(&self.errand(version, on_step)),
            Recipe::Manifest(file) => Manifest::read(file)?,
        };
        if manifest.has_build_step() {
            on_step(Step::Building { version: version.name().into(), tool: "its own command" });
            let log = self.store.build_log(version.typed())?;
            manifest.run_build_step(&self.options.build_args, self.options.java_home(version), &log)?;
        }
        manifest.module().map(with_one_module)
    }

    fn recipe(&self, folder: &Path, version: &Version) -> Result<Recipe> {
        if let Some(file) = settings::manifest_in(folder)? {
            return Ok(Recipe::Manifest(file));
        }
        Project::find(folder, &self.options).map(Recipe::Project).ok_or_else(|| Error::NoBuild {
            place: match version.form {
                Form::Revision(_) => format!("revision {}", version.name()),
                _ => folder.display().to_string(),
            },
        })
    }

    /// The folder for this revision's build, keyed on all that may change what it makes.
    fn revision_entry(&self, revision: &Revision, version: &Version) -> Result<Entry> {
        let Options { build_args, build_tool, .. } = &self.options;
        let jdk = dunce::canonicalize(jdk::java(self.options.java_home(version))?).ok();
        let paths = [Some(&revision.prefix), build_tool.as_ref(), jdk.as_ref(), version.manifest.as_ref()];
        let paths = paths.map(|path| path.map(|path| path.to_string_lossy()));
        let inputs = (env!("CARGO_PKG_VERSION"), &revision.tree, build_args, paths);
        self.store.entry(&key::short(&inputs))
    }

    /// The revision's build in the folder that we are in, or else in the nearest one above.
    fn check_out(
        &self,
        revision: &Revision,
        version: &Version,
        entry: &Entry,
        on_step: &dyn Fn(Step),
    ) -> Result<Recipe> {
        let tree = entry.folder.join(revision.folder_name());
        if kept::load::<Build>(entry).is_none() || !tree.exists() {
            on_step(Step::CheckingOut { version: version.name().into() });
            revision.check_out(&entry.fresh(revision.folder_name())?)?;
        }
        if let Some(manifest) = &version.manifest {
            return Ok(Recipe::Manifest(tree.join(&revision.prefix).join(manifest)));
        }
        for folder in revision.prefix.ancestors() {
            match self.recipe(&tree.join(folder), version) {
                Err(Error::NoBuild { .. }) => {}
                nearest => return nearest,
            }
        }
        self.recipe(&tree, version)
    }
}

fn with_one_module(module: Module) -> Build {
    Build { name: module.name.clone(), modules: vec![module] }
}

/// A build without tests is not kept, as whatever kept them from being compiled may pass.
fn cached(entry: &Entry, make: impl FnOnce() -> Result<Build>) -> Result<Build> {
    if let Some(build) = kept::load(entry) {
        return Ok(build);
    }
    let build = make()?;
    let test_roots: Vec<_> = build.modules.iter().flat_map(|module| module.tests.clone()).collect();
    if !class_names(&test_roots)?.is_empty() {
        let mut needed: Vec<_> = build.modules.iter().flat_map(Module::class_path).collect();
        needed.extend(build.modules.iter().filter_map(|module| module.java_home.as_deref().map(java::program_in)));
        kept::save(entry, &build, &needed)?;
    }
    Ok(build)
}
