//! Gives each folder and jar its module and its role: by the build where one is known, else by folder names.

use std::path::{Path, PathBuf};

use suitescope_classfile::class_folders;
use suitescope_profile::{Build, Module, ModuleIndex, Role};

use crate::jvm::JvmRun;

pub struct Modules {
    pub build: Build,
    /// In the order in which classes are looked for, with canonical paths.
    pub roots: Vec<(PathBuf, ModuleIndex, Role)>,
}

impl Modules {
    pub fn of(build: Build, runs: &[JvmRun]) -> Self {
        let mut modules = Self { build, roots: Vec::new() };
        for (index, module) in (0..).zip(&modules.build.modules) {
            for (outputs, role) in [(&module.tests, Role::Test), (&module.program, Role::Program)] {
                let roots = outputs.iter().flat_map(|output| roots_in(&canonical(output)));
                modules.roots.extend(roots.map(|root| (root, index, role)));
            }
        }
        for run in runs {
            for (path, is_tests) in &run.roots {
                if modules.find(path).is_none() {
                    modules.adopt(
                        path,
                        if *is_tests { Role::Test } else { Role::Program },
                        Path::new(&run.jvm.workdir),
                    );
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

    /// A root's position in [`Self::roots`].
    pub fn find(&self, path: &Path) -> Option<usize> {
        self.roots.iter().position(|(root, ..)| root == path)
    }

    fn adopt(&mut self, path: &Path, role: Role, workdir: &Path) {
        let folder = project_folder(path).unwrap_or(workdir);
        let modules = &mut self.build.modules;
        let index = modules.iter().position(|module| canonical(&module.workdir) == folder).unwrap_or_else(|| {
            let sources = |set: &str| {
                let folders =
                    ["java", "kotlin", "groovy", "scala"].map(|language| folder.join("src").join(set).join(language));
                folders.into_iter().filter(|folder| folder.is_dir()).collect()
            };
            let (program_sources, test_sources) = (sources("main"), sources("test"));
            modules.push(Module {
                name: name_of(folder),
                workdir: folder.into(),
                program_sources,
                test_sources,
                ..Module::default()
            });
            modules.len() - 1
        });
        let module = &mut modules[index];
        if role == Role::Test { &mut module.tests } else { &mut module.program }.push(path.into());
        self.roots.push((path.into(), index as ModuleIndex, role));
    }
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

fn canonical(path: &Path) -> PathBuf {
    path.canonicalize().unwrap_or_else(|_| path.into())
}

fn name_of(folder: &Path) -> String {
    folder.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
