//! Lists once the modules, classes, files, methods and helpers that several profiles of one build hold.

use std::collections::{BTreeMap, BTreeSet};

use suitescope_profile::{Class, Helper, Input, Method, ModuleIndex, Profile, Role, Run, SourceFile};

use super::mapping::Mapping;

/// Why profiles are not parts of one run. The numbers are positions among the profiles.
#[derive(Debug, PartialEq, Eq)]
pub enum Conflict {
    /// Two hold different bytes for one class.
    Class { name: String, first: usize, second: usize },
    /// This one counted receivers up to another cap than the first.
    ReceiverCap(usize),
}

/// A profile with no tests, and where each part's indexes lead in it.
pub(super) fn unite(parts: &[Profile]) -> Result<(Profile, Vec<Mapping>), Conflict> {
    if let Some(other) = parts.iter().position(|part| part.run.receiver_cap != parts[0].run.receiver_cap) {
        return Err(Conflict::ReceiverCap(other));
    }
    let mut whole = Profile { run: unite_runs(parts), ..Profile::default() };
    let modules = unite_modules(parts, &mut whole.run);
    check_classes(parts, &modules)?;

    // As in one run, a program file is one file whichever modules have it, and twin tests keep their own.
    let (files, file_at) = distinct(
        parts,
        |part| &part.files,
        |part, file| (&file.path, file.role, (file.role == Role::Test).then(|| modules.of(part, file.module))),
    );
    for (part, file) in files {
        whole.files.push(SourceFile { module: modules.of(part, file.module), methods: Vec::new(), ..file.clone() });
    }

    let (classes, class_at) = distinct(parts, |part| &part.classes, |_, class| (&class.name, class.role, &class.bytes));
    for (part, class) in classes {
        let (module, file) = (modules.of(part, class.module), file_at.of(part, class.file));
        whole.classes.push(Class { module, file, ..class.clone() });
    }

    let (methods, method_at) =
        distinct(parts, |part| &part.methods, |part, it| (&it.id, class_at.of(part, it.class), &it.descriptor));
    for (index, (part, method)) in (0..).zip(methods) {
        let (class, file) = (class_at.of(part, method.class), file_at.of(part, method.file));
        whole.files[file as usize].methods.push(index);
        whole.methods.push(Method { class, file, covered: None, ..method.clone() });
    }
    spread_unmeasured(parts, &method_at, &mut whole.methods);

    let (helpers, helper_at) =
        distinct(parts, |part| &part.helpers, |part, it| (class_at.of(part, it.class), &it.name, &it.descriptor));
    for (part, helper) in helpers {
        whole.helpers.push(Helper { class: class_at.of(part, helper.class), ..helper.clone() });
    }

    let mappings = (0..parts.len()).map(|part| Mapping {
        modules: modules.all_of(part),
        methods: method_at.all_of(part),
        helpers: helper_at.all_of(part),
    });
    Ok((whole, mappings.collect()))
}

/// The indexes in the whole of one kind of item: by part, and then by the part's own index.
struct Indexes(Vec<Vec<u32>>);

impl Indexes {
    fn of(&self, part: usize, index: u32) -> u32 {
        self.0[part].get(index as usize).copied().unwrap_or(0)
    }

    fn all_of(&self, part: usize) -> Vec<Option<u32>> {
        self.0[part].iter().copied().map(Some).collect()
    }
}

/// The first item with each key, in the keys' order and with its part; and where every item is among those.
fn distinct<'p, T, K: Ord>(
    parts: &'p [Profile],
    items: impl Fn(&'p Profile) -> &'p Vec<T>,
    key: impl Fn(usize, &'p T) -> K,
) -> (Vec<(usize, &'p T)>, Indexes) {
    let mut holders = BTreeMap::<K, Vec<(usize, usize)>>::new();
    for (part, profile) in parts.iter().enumerate() {
        for (position, item) in items(profile).iter().enumerate() {
            holders.entry(key(part, item)).or_default().push((part, position));
        }
    }
    let mut firsts = Vec::with_capacity(holders.len());
    let mut indexes: Vec<_> = parts.iter().map(|part| vec![0; items(part).len()]).collect();
    for places in holders.values() {
        for &(part, position) in places {
            indexes[part][position] = firsts.len() as u32;
        }
        let (part, position) = places[0];
        firsts.push((part, &items(&parts[part])[position]));
    }
    (firsts, Indexes(indexes))
}

/// A method that one part could not measure is not measured in the whole.
fn spread_unmeasured(parts: &[Profile], method_at: &Indexes, united: &mut [Method]) {
    for (part, indexes) in parts.iter().zip(&method_at.0) {
        for (method, &index) in part.methods.iter().zip(indexes).filter(|(method, _)| method.unmeasured.is_some()) {
            united[index as usize].lines.clear();
            united[index as usize].unmeasured = method.unmeasured.clone();
        }
    }
}

fn unite_runs(parts: &[Profile]) -> Run {
    let all = |of: fn(&Run) -> &Vec<String>| {
        let texts: BTreeSet<_> = parts.iter().flat_map(|part| of(&part.run)).collect();
        texts.into_iter().cloned().collect()
    };
    let mut run = Run {
        started_ms: parts.iter().map(|part| part.run.started_ms).min().unwrap_or(0),
        receiver_cap: parts.first().map_or(0, |part| part.run.receiver_cap),
        not_run: all(|run| &run.not_run),
        incomplete: all(|run| &run.incomplete),
        notices: all(|run| &run.notices),
        has_reads: !parts.is_empty() && parts.iter().all(|part| part.run.has_reads),
        ..Run::default()
    };
    run.build.name = parts.first().map(|part| part.run.build.name.clone()).unwrap_or_default();
    run
}

/// Modules are matched by name. One that is alone in its part may be named after the machine's checkout, so it also
/// matches the module that has its program's classes, or with no program its tests.
fn unite_modules(parts: &[Profile], run: &mut Run) -> Indexes {
    let mut owners = BTreeMap::<&str, ModuleIndex>::new();
    let mut all = Vec::new();
    for part in parts {
        let mut indexes = Vec::new();
        for (own, module) in part.run.build.modules.iter().enumerate() {
            let known = &mut run.build.modules;
            let mut free = (0..known.len() as ModuleIndex).filter(|index| !indexes.contains(index));
            let namesake = free.find(|&index| known[index as usize].name == module.name);
            let owner = telling_class(part).and_then(|class| owners.get(class).copied());
            let index = namesake.or(owner).unwrap_or(known.len() as ModuleIndex);
            if index as usize == known.len() {
                known.push(module.clone());
                let inputs = part.run.inputs.iter().filter(|input| input.module as usize == own);
                run.inputs.extend(inputs.map(|input| Input { module: index, ..input.clone() }));
            }
            indexes.push(index);
        }
        for class in &part.classes {
            owners.entry(&class.name).or_insert(indexes.get(class.module as usize).copied().unwrap_or(0));
        }
        all.push(indexes);
    }
    Indexes(all)
}

/// The class by which the only module of a part is known: the program's first, or else the tests' first.
fn telling_class(part: &Profile) -> Option<&str> {
    if part.run.build.modules.len() != 1 {
        return None;
    }
    Some(&part.classes.iter().min_by_key(|class| class.role)?.name)
}

fn check_classes(parts: &[Profile], modules: &Indexes) -> Result<(), Conflict> {
    let mut seen = BTreeMap::new();
    for (second, part) in parts.iter().enumerate() {
        for class in &part.classes {
            let first = *seen.entry((&class.name, modules.of(second, class.module))).or_insert(second);
            let classes = &parts[first].classes;
            let namesakes = &classes[classes.partition_point(|other| other.name < class.name)..];
            if !namesakes.iter().take_while(|other| other.name == class.name).any(|other| other.bytes == class.bytes) {
                return Err(Conflict::Class { name: class.name.clone(), first, second });
            }
        }
    }
    Ok(())
}
