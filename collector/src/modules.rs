//! Gives each folder and jar its module and its role: by the build where one is known, else by folder names.

use std::path::{Path, PathBuf};

use suitescope_classfile::class_folders;
use suitescope_profile::{Build, Module, ModuleIndex, Role};

use crate::jvm::RecordedJvm;

/// The build, with every root that a JVM met.
pub struct Modules {
    /// It has at least one module.
    pub build: Build,
    /// In the order in which classes are looked for.
    pub roots: Vec<ModuleRoot>,
}

pub struct ModuleRoot {
    /// Canonical, as the agent's paths are.
    pub path: PathBuf,
    pub module: ModuleIndex,
    pub role: Role,
}

impl Modules {
    pub fn of(build: Build, jvms: &[RecordedJvm]) -> Self {
        let mut modules = Self { build, roots: Vec::new() };
        for (index, module) in (0..).zip(&modules.build.modules) {
            for (outputs, role) in [(&module.tests, Role::Test), (&module.program, Role::Program)] {
                let paths = outputs.iter().flat_map(|output| roots_in(&canonical(output)));
                modules.roots.extend(paths.map(|path| ModuleRoot { path, module: index, role }));
            }
        }
        for jvm in jvms {
            for root in &jvm.roots {
                if modules.find(&root.path).is_none() {
                    let role = if root.is_tests { Role::Test } else { Role::Program };
                    modules.adopt(&root.path, role, Path::new(&jvm.header.workdir));
                }
            }
        }
        if modules.build.modules.is_empty() {
            modules.build.modules.push(Module::default());
        }
        if modules.build.name.is_empty() {
            modules.build.name = name_of(&modules.build.root());
        }
        modules.build.name_modules_apart();
        modules
    }

    /// By position in [`RecordedJvm::roots`].
    pub fn roots_of(&self, jvm: &RecordedJvm) -> Vec<&ModuleRoot> {
        jvm.roots.iter().map(|root| self.find(&root.path).expect("every JVM's roots were adopted")).collect()
    }

    fn find(&self, path: &Path) -> Option<&ModuleRoot> {
        self.roots.iter().find(|root| root.path == path)
    }

    /// Gives a root that the build does not know to the module of its folder, which may be new.
    fn adopt(&mut self, path: &Path, role: Role, workdir: &Path) {
        let folder = project_folder(path).unwrap_or(workdir);
        let modules = &mut self.build.modules;
        let index = modules.iter().position(|module| canonical(&module.workdir) == folder).unwrap_or(modules.len());
        if index == modules.len() {
            modules.push(Module {
                name: name_of(folder),
                workdir: folder.into(),
                program_sources: usual_sources(&folder.join("src/main")),
                test_sources: usual_sources(&folder.join("src/test")),
                ..Module::default()
            });
        }
        match role {
            Role::Test => modules[index].tests.push(path.into()),
            Role::Program => modules[index].program.push(path.into()),
        }
        self.roots.push(ModuleRoot { path: path.into(), module: index as ModuleIndex, role });
    }
}

fn usual_sources(source_set: &Path) -> Vec<PathBuf> {
    let folders = ["java", "kotlin", "groovy", "scala"].map(|language| source_set.join(language));
    folders.into_iter().filter(|folder| folder.is_dir()).collect()
}

/// The Maven or Gradle project whose output this is.
pub fn project_folder(root: &Path) -> Option<&Path> {
    let is_output = |folder: &&Path| folder.file_name().is_some_and(|name| name == "target" || name == "build");
    root.ancestors().skip(1).take(3).find(is_output)?.parent()
}

/// A jar, or a folder that is gone, is a root as it stands.
fn roots_in(output: &Path) -> Vec<PathBuf> {
    if output.is_dir() { class_folders(output) } else { vec![output.into()] }
}

/// The path as it is, if nothing is there.
pub fn canonical(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| path.into())
}

fn name_of(folder: &Path) -> String {
    folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
