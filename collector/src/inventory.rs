//! Lists every class of the project, loaded or not, with its source file and its methods.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_classfile::probe::is_listed;
use suitescope_classfile::{ClassFile, ClassFilter, Root, binary_name, class_in, text, variant};
use suitescope_profile::{
    Class, ClassIndex, Method, MethodIndex, ModuleIndex, Profile, Role, SourceFile, content_hash,
};

use crate::jvm::{JvmClass, JvmRun};
use crate::modules::Modules;
use crate::recorded::RecordedClass;

#[derive(Default)]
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
    source: Source,
    /// Its position in [`Loaded::distinct`], if it was loaded.
    loaded_as: Option<usize>,
}

/// The file that a class was compiled from.
struct Source {
    path: String,
    /// The release of Java that the class is a variant for. Each release has sources of its own.
    release: Option<u32>,
}

/// The classes that the runs loaded, each once.
#[derive(Default)]
struct Loaded<'r> {
    distinct: Vec<(&'r RecordedClass, ModuleIndex, Role)>,
    /// By run, and then by position in [`JvmRun::classes`]: a position in `distinct`.
    by_run: Vec<Vec<Option<u32>>>,
}

impl<'r> Loaded<'r> {
    fn by(runs: &'r [JvmRun], modules: &Modules) -> Self {
        let (mut loaded, mut position_of) = (Self::default(), FxHashMap::default());
        for run in runs {
            let roots: Vec<_> = run.roots.iter().map(|(path, _)| modules.find(path)).collect();
            let position = |class: &'r JvmClass| {
                let (_, module, role) = modules.roots[roots[class.root as usize]?];
                // What the agent took for tests has no probes, whatever the build says.
                let role = if run.roots[class.root as usize].1 { Role::Test } else { role };
                Some(*position_of.entry((Arc::as_ptr(&class.recorded), module, role)).or_insert_with(|| {
                    loaded.distinct.push((&class.recorded, module, role));
                    loaded.distinct.len() as u32 - 1
                }))
            };
            let positions = run.classes.iter().map(position).collect();
            loaded.by_run.push(positions);
        }
        loaded
    }

    fn candidates(&self) -> Vec<Candidate> {
        let of = |(position, &(class, module, role)): (usize, &(&RecordedClass, ModuleIndex, Role))| {
            let mut found = candidate(class.bytes.clone(), module, role, Some(position))?;
            found.source.release = variant::release_of(&class.entry);
            Some(found)
        };
        self.distinct.par_iter().enumerate().filter_map(of).collect()
    }
}

fn candidate(bytes: Vec<u8>, module: ModuleIndex, role: Role, loaded_as: Option<usize>) -> Option<Candidate> {
    let parsed = ClassFile::parse(&bytes).ok()?;
    let (name, source) = (binary_name(parsed.name), Source { path: parsed.source_path(), release: None });
    Some(Candidate { class: Class { name, role, module, file: 0, bytes }, source, loaded_as })
}

impl Inventory {
    pub fn take(modules: &Modules, runs: &[JvmRun], earlier: &[Class], notices: &mut Vec<String>) -> Self {
        let loaded = Loaded::by(runs, modules);
        let mut candidates = loaded.candidates();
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

        let mut inventory = Self::default();
        let sources = inventory.fold_copies(candidates, &loaded);
        inventory.list_files(&sources, modules);
        inventory.list_methods();
        inventory
    }

    pub fn is_test_class(&self, name: &str) -> bool {
        let from = &self.classes[self.classes.partition_point(|class| class.name.as_str() < name)..];
        from.iter().take_while(|class| class.name == name).any(|class| class.role == Role::Test)
    }

    /// Returns the source of each class.
    fn fold_copies(&mut self, candidates: Vec<Candidate>, loaded: &Loaded) -> Vec<Source> {
        let mut sources = Vec::new();
        let mut class_of = vec![None; loaded.distinct.len()];
        for Candidate { class, source, loaded_as } in candidates {
            let mut namesakes =
                (self.classes.iter().enumerate().rev()).take_while(|(_, other)| other.name == class.name);
            let same = namesakes.find(|(_, other)| other.role == class.role && other.bytes == class.bytes);
            let index = same.map_or(self.classes.len(), |(index, _)| index) as ClassIndex;
            if let Some(position) = loaded_as {
                class_of[position] = Some(index);
            }
            self.test_classes.extend((class.role == Role::Test).then_some((class.module, index)));
            if index as usize == self.classes.len() {
                self.classes.push(class);
                sources.push(source);
            }
        }
        self.test_classes.dedup();
        let classes_of = |run: &Vec<Option<u32>>| run.iter().map(|&position| class_of[position? as usize]).collect();
        self.loaded = loaded.by_run.iter().map(classes_of).collect();
        sources
    }

    fn list_files(&mut self, sources: &[Source], modules: &Modules) {
        let paths = shown_paths(sources);
        // Coverage is by path, so a program file is one file even if two modules have it. Twin tests keep their own.
        let key = |class: &Class, path| (path, class.role, (class.role == Role::Test).then_some(class.module));
        let mut files = BTreeMap::new();
        for ((class, path), source) in self.classes.iter().zip(&paths).zip(sources) {
            files.entry(key(class, path)).or_insert((class.module, source));
        }
        let index_of: FxHashMap<_, _> = files.keys().copied().zip(0..).collect();
        for (class, path) in self.classes.iter_mut().zip(&paths) {
            class.file = index_of[&key(class, path)];
        }

        let open = |paths: &[PathBuf]| paths.iter().filter_map(|path| Root::open(path).ok()).collect::<Vec<_>>();
        let roots: Vec<_> =
            modules.build.modules.iter().map(|m| [open(&m.program_sources), open(&m.test_sources)]).collect();
        let locate = |((path, role, _), (module, source)): ((&String, Role, _), (ModuleIndex, &Source))| {
            // A module that is test code as a whole keeps its sources with the program's.
            let [program, tests] = &roots[module as usize];
            let candidates = tests.iter().filter(|_| role == Role::Test).chain(program);
            let mut candidates = candidates.filter(|root| source.may_be_in(root));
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

    /// The method that has this position in a class's file, if it is listed.
    pub fn method_in(&self, class: ClassIndex, position: usize) -> Option<MethodIndex> {
        *self.method_at[class as usize].get(position)?
    }

    /// The program's classes of this name: the module's own, or else those of other modules.
    pub fn program_classes(&self, module: ModuleIndex, name: &str) -> Vec<ClassIndex> {
        let first = self.classes.partition_point(|class| class.name.as_str() < name);
        let namesakes = (first as ClassIndex..).zip(&self.classes[first..]).take_while(|(_, class)| class.name == name);
        let program = namesakes.filter(|(_, class)| class.role == Role::Program);
        let has_own = program.clone().any(|(_, class)| class.module == module);
        program.filter(|(_, class)| class.module == module || !has_own).map(|(index, _)| index).collect()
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

impl Source {
    /// A variant's sources are in a folder such as `java11`. Those of its base would show the wrong lines.
    fn may_be_in(&self, root: &Root) -> bool {
        self.release.is_none_or(|release| root.path().to_string_lossy().ends_with(&release.to_string()))
    }
}

/// The path of each source in the profile. A variant goes by its release only where its lines would mix with others'.
fn shown_paths(sources: &[Source]) -> Vec<String> {
    let mut oldest = FxHashMap::<&str, Option<u32>>::default();
    for source in sources {
        oldest.entry(&source.path).and_modify(|known| *known = source.release.min(*known)).or_insert(source.release);
    }
    let shown = |source: &Source| match source.release {
        Some(release) if oldest[&*source.path] != source.release => variant::path(release, &source.path),
        _ => source.path.clone(),
    };
    sources.iter().map(shown).collect()
}

fn unloaded_classes(
    path: &std::path::Path,
    module: ModuleIndex,
    role: Role,
    is_new: &mut impl FnMut(String) -> bool,
    notices: &mut Vec<String>,
) -> Vec<Candidate> {
    let (root, mut entries) = match Root::open(path).and_then(|root| Ok((root.names()?, root))) {
        Ok((names, root)) => (root, names),
        Err(error) => {
            notices.push(error.to_string());
            return Vec::new();
        }
    };
    entries.retain(|entry| class_in(entry).is_some_and(&mut *is_new));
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

#[cfg(test)]
mod tests {
    use super::{Source, shown_paths};

    #[track_caller]
    fn check(releases: &[Option<u32>], expected: &[&str]) {
        let sources: Vec<_> = releases.iter().map(|&release| Source { path: "a/B.java".into(), release }).collect();
        assert_eq!(shown_paths(&sources), expected);
    }

    #[test]
    fn the_lines_of_two_releases_never_share_a_file() {
        check(&[Some(11), Some(11)], &["a/B.java", "a/B.java"]);
        check(&[Some(11), None], &["META-INF/versions/11/a/B.java", "a/B.java"]);
        check(&[Some(11), Some(17)], &["a/B.java", "META-INF/versions/17/a/B.java"]);
    }
}
