//! Lists every class of the project, loaded or not, with its source file and its methods.

use std::collections::BTreeMap;
use std::path::PathBuf;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_classfile::probe::is_listed;
use suitescope_classfile::{ClassFile, ClassFilter, Root, binary_name, class_in, text};
use suitescope_profile::{
    Class, ClassIndex, Method, MethodIndex, ModuleIndex, Profile, Role, SourceFile, content_hash,
};

use crate::jvm::JvmRun;
use crate::modules::Modules;

pub struct Inventory {
    pub classes: Vec<Class>,
    pub files: Vec<SourceFile>,
    pub methods: Vec<Method>,
    /// By class, and then by position in the class file.
    pub method_at: Vec<Vec<Option<MethodIndex>>>,
    /// By run, and then by position in [`JvmRun::classes`].
    pub loaded: Vec<Vec<Option<ClassIndex>>>,
    /// The test classes of each module; a class that two modules share is in `classes` once.
    pub test_classes: Vec<(ModuleIndex, ClassIndex)>,
}

/// A class file, before copies of it are folded into one.
struct Candidate {
    class: Class,
    source: String,
    /// The run and the position there, if it was loaded.
    loaded_as: Option<(usize, usize)>,
}

fn candidate(bytes: Vec<u8>, module: ModuleIndex, role: Role, loaded_as: Option<(usize, usize)>) -> Option<Candidate> {
    let parsed = ClassFile::parse(&bytes).ok()?;
    let (name, source) = (binary_name(parsed.name), parsed.source_path());
    Some(Candidate { class: Class { name, role, module, file: 0, bytes }, source, loaded_as })
}

impl Inventory {
    pub fn take(modules: &Modules, runs: &[JvmRun], earlier: &[Class], notices: &mut Vec<String>) -> Self {
        let mut candidates = loaded_classes(modules, runs);
        let filters: Vec<_> = runs.iter().map(|run| ClassFilter::new(&run.jvm.include, &run.jvm.exclude)).collect();
        let mut known: FxHashSet<_> =
            candidates.iter().map(|c| (c.class.module, c.class.role, c.class.name.clone())).collect();
        for (path, module, role) in &modules.roots {
            // Where no test had to run, there is no JVM to have left a class out.
            let is_wanted = |name: &str| {
                *role == Role::Test || filters.is_empty() || filters.iter().any(|filter| filter.admits(name))
            };
            let mut is_new = |name: String| is_wanted(&name) && known.insert((*module, *role, name));
            if path.exists() {
                candidates.extend(unloaded_classes(path, *module, *role, &mut is_new, notices));
            } else {
                // The build was cleaned since, and the last profile still knows what it held.
                let kept = earlier.iter().filter(|c| (c.module, c.role) == (*module, *role) && is_new(c.name.clone()));
                candidates.extend(kept.filter_map(|class| candidate(class.bytes.clone(), *module, *role, None)));
            }
        }
        candidates.sort_by(|a, b| {
            (&a.class.name, a.class.role, a.class.module).cmp(&(&b.class.name, b.class.role, b.class.module))
        });

        let loaded = runs.iter().map(|run| vec![None; run.classes.len()]).collect();
        let (classes, files, methods, method_at, test_classes) = Default::default();
        let mut inventory = Self { classes, files, methods, method_at, loaded, test_classes };
        let sources = inventory.fold_copies(candidates);
        inventory.list_files(&sources, modules);
        inventory.list_methods();
        inventory
    }

    pub fn is_test_class(&self, name: &str) -> bool {
        let from = &self.classes[self.classes.partition_point(|class| class.name.as_str() < name)..];
        from.iter().take_while(|class| class.name == name).any(|class| class.role == Role::Test)
    }

    /// Returns the source path of each class.
    fn fold_copies(&mut self, candidates: Vec<Candidate>) -> Vec<String> {
        let mut sources = Vec::new();
        for Candidate { class, source, loaded_as } in candidates {
            let mut namesakes =
                (self.classes.iter().enumerate().rev()).take_while(|(_, other)| other.name == class.name);
            let same = namesakes.find(|(_, other)| other.role == class.role && other.bytes == class.bytes);
            let index = same.map_or(self.classes.len(), |(index, _)| index) as ClassIndex;
            if let Some((run, position)) = loaded_as {
                self.loaded[run][position] = Some(index);
            }
            self.test_classes.extend((class.role == Role::Test).then_some((class.module, index)));
            if index as usize == self.classes.len() {
                self.classes.push(class);
                sources.push(source);
            }
        }
        self.test_classes.dedup();
        sources
    }

    fn list_files(&mut self, sources: &[String], modules: &Modules) {
        // Coverage is by path, so a program file is one file even if two modules have it. Twin tests keep their own.
        let key = |class: &Class, path| (path, class.role, (class.role == Role::Test).then_some(class.module));
        let mut files = BTreeMap::new();
        for (class, path) in self.classes.iter().zip(sources) {
            files.entry(key(class, path)).or_insert(class.module);
        }
        let index_of: FxHashMap<_, _> = files.keys().copied().zip(0..).collect();
        for (class, path) in self.classes.iter_mut().zip(sources) {
            class.file = index_of[&key(class, path)];
        }

        let open = |paths: &[PathBuf]| paths.iter().filter_map(|path| Root::open(path).ok()).collect::<Vec<_>>();
        let roots: Vec<_> =
            modules.build.modules.iter().map(|m| [open(&m.program_sources), open(&m.test_sources)]).collect();
        let locate = |((path, role, _), module): ((&String, Role, _), ModuleIndex)| {
            // A module that is test code as a whole keeps its sources with the program's.
            let [program, tests] = &roots[module as usize];
            let mut candidates = tests.iter().filter(|_| role == Role::Test).chain(program);
            let found = candidates.find_map(|root| Some((root.path().into(), content_hash(&root.read(path).ok()??))));
            SourceFile { path: path.clone(), role, module, found, methods: Vec::new() }
        };
        self.files = Vec::from_iter(files).into_par_iter().map(locate).collect();
    }

    fn list_methods(&mut self) {
        let methods_of = |(index, class): (usize, &Class)| {
            let parsed = ClassFile::parse(&class.bytes).ok().filter(|_| class.role == Role::Program);
            let Some(parsed) = parsed else { return Vec::new() };
            let listed = parsed.methods.iter().enumerate().filter(|(_, method)| is_listed(&parsed, method));
            let describe = |(position, method): (usize, &suitescope_classfile::Member)| {
                let (id, name, descriptor) =
                    (parsed.method_id(method), text(method.name).into(), text(method.descriptor).into());
                (
                    Method { id, class: index as ClassIndex, file: class.file, name, descriptor, ..Method::default() },
                    position,
                )
            };
            listed.map(describe).collect()
        };
        let mut methods: Vec<_> = self.classes.par_iter().enumerate().flat_map_iter(methods_of).collect();
        methods.par_sort_by(|(a, _), (b, _)| a.id.cmp(&b.id));
        self.method_at = vec![Vec::new(); self.classes.len()];
        for (index, (method, position)) in (0..).zip(methods) {
            let positions = &mut self.method_at[method.class as usize];
            positions.resize(positions.len().max(position + 1), None);
            positions[position] = Some(index);
            self.files[method.file as usize].methods.push(index);
            self.methods.push(method);
        }
    }

    /// The class file of this name that a module's tests would load: its own, or else another module's.
    pub fn bytes_of(&self, module: ModuleIndex, name: &str) -> Option<&[u8]> {
        let first = self.classes.partition_point(|class| class.name.as_str() < name);
        let namesakes = self.classes[first..].iter().take_while(|class| class.name == name);
        namesakes.min_by_key(|class| (class.module != module, class.role != Role::Test)).map(|class| &*class.bytes)
    }

    pub fn into_profile(self) -> Profile {
        Profile { classes: self.classes, files: self.files, methods: self.methods, ..Profile::default() }
    }
}

fn loaded_classes(modules: &Modules, runs: &[JvmRun]) -> Vec<Candidate> {
    let of_run = |(number, run): (usize, &JvmRun)| {
        let roots: Vec<_> = run.roots.iter().map(|(path, _)| modules.find(path)).collect();
        let one = |(position, class): (usize, &suitescope_recording::LoadedClass)| {
            let (_, module, role) = modules.roots[roots[class.root as usize]?];
            // What the agent took for tests has no probes, whatever the build says.
            let role = if run.roots[class.root as usize].1 { Role::Test } else { role };
            candidate(class.bytes.to_vec(), module, role, Some((number, position)))
        };
        run.classes.par_iter().enumerate().filter_map(one).collect::<Vec<_>>()
    };
    runs.iter().enumerate().flat_map(of_run).collect()
}

fn unloaded_classes(
    path: &std::path::Path,
    module: ModuleIndex,
    role: Role,
    is_new: &mut impl FnMut(String) -> bool,
    notices: &mut Vec<String>,
) -> Vec<Candidate> {
    let Ok(root) = Root::open(path).map_err(|error| notices.push(error.to_string())) else { return Vec::new() };
    let entries: Vec<_> = root.names().into_iter().filter(|entry| class_in(entry).is_some_and(&mut *is_new)).collect();
    let read = |entry: &String| match root.read(entry).map(|bytes| candidate(bytes?, module, role, None)) {
        Ok(Some(found)) => Ok(found),
        Ok(None) => Err(format!("{} is not a valid class file, and is left out", path.join(entry).display())),
        Err(error) => Err(error.to_string()),
    };
    let results: Vec<_> = entries.par_iter().map(read).collect();
    let found = results.into_iter().zip(&entries).filter_map(|(result, entry)| {
        // A class file that is not where its name says could never load from this root.
        result
            .map_err(|notice| notices.push(notice))
            .ok()
            .filter(|found| Some(&found.class.name) == class_in(entry).as_ref())
    });
    found.collect()
}
