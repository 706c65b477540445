//! Finds the project's classes: as the JVMs recorded them, and on disk those that none loaded.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_classfile::{ClassFile, ClassFilter, Root, binary_name, class_in, variant};
use suitescope_profile::{Class, ClassIndex, ModuleIndex, Role};

use super::files::Source;
use crate::jvm::RecordedJvm;
use crate::modules::{ModuleRoot, Modules};
use crate::recorded::RecordedClass;

#[derive(Default)]
pub(super) struct Classes {
    /// Sorted by name. They do not know their files yet.
    pub classes: Vec<Class>,
    /// By class.
    pub sources: Vec<Source>,
    /// By JVM, and then by position in [`RecordedJvm::classes`].
    pub loaded: Vec<Vec<Option<ClassIndex>>>,
    pub test_classes: Vec<TestClass>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct TestClass {
    pub module: ModuleIndex,
    pub class: ClassIndex,
}

/// What an earlier profile knows of classes that these JVMs did not load. Both lists are sorted by name.
#[derive(Clone, Copy, Default)]
pub struct Earlier<'e> {
    /// They stand in for roots that have been cleaned since.
    pub for_gone_roots: &'e [Class],
    /// A variant for a release of Java counts only once it has been loaded, and one of these was.
    pub for_variants: &'e [Class],
}

impl Classes {
    pub fn find(modules: &Modules, jvms: &[RecordedJvm], earlier: Earlier, notices: &mut Vec<String>) -> Self {
        let loaded = Loaded::by(jvms, modules);
        let mut candidates = loaded.candidates();
        add_unloaded(&mut candidates, modules, jvms, earlier, notices);
        candidates.sort_by(|a, b| a.order().cmp(&b.order()));
        Self::fold_copies(candidates, &loaded)
    }

    /// Classes of the same bytes and role are one, whichever modules and JVMs had them.
    fn fold_copies(candidates: Vec<Candidate>, loaded: &Loaded) -> Self {
        let mut all = Self::default();
        let mut class_of = vec![None; loaded.distinct.len()];
        for Candidate { class, source, loaded_as } in candidates {
            let known = all.position_of(&class);
            let index = known.unwrap_or(all.classes.len()) as ClassIndex;
            if let Some(position) = loaded_as {
                class_of[position] = Some(index);
            }
            if class.role == Role::Test {
                all.test_classes.push(TestClass { module: class.module, class: index });
            }
            if known.is_none() {
                all.classes.push(class);
                all.sources.push(source);
            }
        }
        all.test_classes.dedup();
        for positions in &loaded.by_jvm {
            all.loaded.push(positions.iter().map(|&position| class_of[position as usize]).collect());
        }
        all
    }

    /// Candidates come sorted by name, so a copy is among the last.
    fn position_of(&self, class: &Class) -> Option<usize> {
        let mut namesakes = self.classes.iter().enumerate().rev().take_while(|(_, other)| other.name == class.name);
        namesakes.find(|(_, other)| other.role == class.role && other.bytes == class.bytes).map(|(index, _)| index)
    }
}

/// A class file, before copies of it are folded into one.
struct Candidate {
    class: Class,
    source: Source,
    /// Its position in [`Loaded::distinct`], if it was loaded.
    loaded_as: Option<usize>,
}

impl Candidate {
    fn parse(bytes: Vec<u8>, module: ModuleIndex, role: Role) -> Option<Self> {
        let parsed = ClassFile::parse(&bytes).ok()?;
        let (name, source) = (binary_name(parsed.name), Source { path: parsed.source_path(), release: None });
        Some(Self { class: Class { name, role, module, file: 0, bytes }, source, loaded_as: None })
    }

    fn order(&self) -> (&str, Role, ModuleIndex) {
        (&self.class.name, self.class.role, self.class.module)
    }
}

/// The classes that the JVMs loaded, each once.
#[derive(Default)]
struct Loaded<'j> {
    distinct: Vec<LoadedOnce<'j>>,
    /// By JVM, and then by position in [`RecordedJvm::classes`]: a position in `distinct`.
    by_jvm: Vec<Vec<u32>>,
}

struct LoadedOnce<'j> {
    recorded: &'j RecordedClass,
    module: ModuleIndex,
    role: Role,
}

impl<'j> Loaded<'j> {
    fn by(jvms: &'j [RecordedJvm], modules: &Modules) -> Self {
        let mut loaded = Self::default();
        let mut position_of = FxHashMap::default();
        for jvm in jvms {
            let roots = modules.roots_of(jvm);
            let mut positions = Vec::with_capacity(jvm.classes.len());
            for class in &jvm.classes {
                let &ModuleRoot { module, role, .. } = roots[class.root as usize];
                // What the agent took for tests has no probes, whatever the build says.
                let role = if jvm.root_of(class).is_tests { Role::Test } else { role };
                positions.push(*position_of.entry((Arc::as_ptr(&class.recorded), module, role)).or_insert_with(|| {
                    loaded.distinct.push(LoadedOnce { recorded: &class.recorded, module, role });
                    loaded.distinct.len() as u32 - 1
                }));
            }
            loaded.by_jvm.push(positions);
        }
        loaded
    }

    fn candidates(&self) -> Vec<Candidate> {
        let candidates = self.distinct.par_iter().enumerate().filter_map(|(position, loaded)| {
            let mut candidate = Candidate::parse(loaded.recorded.bytes.clone(), loaded.module, loaded.role)?;
            candidate.source.release = variant::release_of(&loaded.recorded.entry);
            candidate.loaded_as = Some(position);
            Some(candidate)
        });
        candidates.collect()
    }
}

fn add_unloaded(
    candidates: &mut Vec<Candidate>,
    modules: &Modules,
    jvms: &[RecordedJvm],
    earlier: Earlier,
    notices: &mut Vec<String>,
) {
    let filters: Vec<_> = jvms.iter().map(|jvm| ClassFilter::new(&jvm.header.include, &jvm.header.exclude)).collect();
    let mut known: FxHashSet<_> =
        candidates.iter().map(|it| (it.class.module, it.class.role, it.class.name.clone())).collect();
    for root in &modules.roots {
        let &ModuleRoot { module, role, .. } = root;
        let mut is_new = |name: String| {
            // Where no test had to run, there is no JVM to have left a class out.
            let is_wanted = role == Role::Test || filters.is_empty() || filters.iter().any(|it| it.admits(&name));
            is_wanted && known.insert((module, role, name))
        };
        if root.path.exists() {
            candidates.extend(read_root(root, earlier.for_variants, is_new, notices));
        } else {
            // The build was cleaned since, and the last profile still knows what it held.
            let own = earlier.for_gone_roots.iter().filter(|it| it.module == module && it.role == role);
            let kept = own.filter(|it| is_new(it.name.clone()));
            candidates.extend(kept.filter_map(|class| Candidate::parse(class.bytes.clone(), module, role)));
        }
    }
}

fn read_root(
    place: &ModuleRoot,
    loaded_before: &[Class],
    mut is_new: impl FnMut(String) -> bool,
    notices: &mut Vec<String>,
) -> Vec<Candidate> {
    let (mut entries, root) = match Root::open(&place.path).and_then(|root| Ok((root.names()?, root))) {
        Ok(listed) => listed,
        Err(error) => {
            notices.push(error.to_string());
            return Vec::new();
        }
    };
    let mut candidates = variants_among(loaded_before, &root, &entries, place);
    candidates.retain(|variant| is_new(variant.class.name.clone()));
    entries.retain(|entry| class_in(entry).is_some_and(&mut is_new));
    let results: Vec<_> = entries.par_iter().map(|entry| read_entry(&root, entry, place)).collect();
    for (result, entry) in results.into_iter().zip(&entries) {
        match result {
            Ok(found) if Some(&found.class.name) == class_in(entry).as_ref() => candidates.push(found),
            // A class file that is not where its name says could never load from this root.
            Ok(_) => {}
            Err(notice) => notices.push(notice),
        }
    }
    candidates
}

fn variants_among(classes: &[Class], root: &Root, entries: &[String], place: &ModuleRoot) -> Vec<Candidate> {
    let variant = |entry: &String| {
        let release = variant::release_of(entry).filter(|_| !classes.is_empty() && entry.ends_with(".class"))?;
        let mut candidate = read_entry(root, entry, place).ok().filter(|it| it.class.is_among(classes))?;
        candidate.source.release = Some(release);
        Some(candidate)
    };
    entries.iter().filter_map(variant).collect()
}

/// Fails with a notice for the user.
fn read_entry(root: &Root, entry: &str, place: &ModuleRoot) -> Result<Candidate, String> {
    let bytes = root.read(entry).map_err(|error| error.to_string())?;
    let candidate = bytes.and_then(|bytes| Candidate::parse(bytes, place.module, place.role));
    candidate.ok_or_else(|| format!("{} is not a valid class file, and is left out", place.path.join(entry).display()))
}
