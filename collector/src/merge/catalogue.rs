//! Lists once the modules, classes, files, methods and helpers that several profiles of one build hold.

use std::collections::{BTreeMap, BTreeSet};

use super::{Conflict, Mapping};
use suitescope_profile::{Class, Helper, Input, Method, ModuleIndex, Profile, Role, Run, SourceFile};

/// A profile with no tests, and where each part's indexes lead in it.
pub(super) fn unite(parts: &[Profile]) -> Result<(Profile, Vec<Mapping>), Conflict> {
    let mut whole = Profile { run: unite_runs(parts), ..Profile::default() };
    let modules = unite_modules(parts, &mut whole.run);
    let module = |part: usize, index: ModuleIndex| modules[part].get(index as usize).copied().unwrap_or(0);
    check_classes(parts, module)?;

    let file_key = |part, file: &SourceFile| {
        (file.path.clone(), file.role, (file.role == Role::Test).then(|| module(part, file.module)))
    };
    let (files, file_at) = distinct(parts, |part| &part.files, file_key);
    whole.files = (files.into_iter())
        .map(|(part, file)| SourceFile { module: module(part, file.module), methods: Vec::new(), ..file.clone() })
        .collect();

    let (classes, class_at) = distinct(parts, |part| &part.classes, |_, class| (&class.name, class.role, &class.bytes));
    whole.classes = (classes.into_iter())
        .map(|(part, class)| Class {
            module: module(part, class.module),
            file: file_at[part][class.file as usize],
            ..class.clone()
        })
        .collect();

    let class = |part: usize, index: u32| class_at[part][index as usize];
    let (methods, method_at) =
        distinct(parts, |part| &part.methods, |part, it| (&it.id, class(part, it.class), &it.descriptor));
    for (index, (part, method)) in (0..).zip(methods) {
        let file = file_at[part][method.file as usize];
        whole.files[file as usize].methods.push(index);
        whole.methods.push(Method { class: class(part, method.class), file, covered: None, ..method.clone() });
    }
    // A method that one part could not measure is not measured in the whole.
    for (method, &index) in parts.iter().zip(&method_at).flat_map(|(part, at)| part.methods.iter().zip(at)) {
        if method.unmeasured.is_some() {
            let united = &mut whole.methods[index as usize];
            (united.lines, united.unmeasured) = (Vec::new(), method.unmeasured.clone());
        }
    }

    let (helpers, helper_at) =
        distinct(parts, |part| &part.helpers, |part, it| (class(part, it.class), &it.name, &it.descriptor));
    whole.helpers =
        helpers.into_iter().map(|(part, it)| Helper { class: class(part, it.class), ..it.clone() }).collect();

    let total = |indexes: &[u32]| indexes.iter().copied().map(Some).collect();
    let mapping = |part: usize| Mapping {
        modules: total(&modules[part]),
        methods: total(&method_at[part]),
        helpers: total(&helper_at[part]),
    };
    Ok((whole, (0..parts.len()).map(mapping).collect()))
}

/// The first item with each key, in the keys' order and with its part; and each part's items as positions among those.
fn distinct<'p, T, K: Ord>(
    parts: &'p [Profile],
    items: impl Fn(&'p Profile) -> &'p Vec<T>,
    key: impl Fn(usize, &'p T) -> K,
) -> (Vec<(usize, &'p T)>, Vec<Vec<u32>>) {
    let mut holders = BTreeMap::<K, Vec<(usize, usize)>>::new();
    for (part, profile) in parts.iter().enumerate() {
        for (position, item) in items(profile).iter().enumerate() {
            holders.entry(key(part, item)).or_default().push((part, position));
        }
    }
    let mut at: Vec<_> = parts.iter().map(|part| vec![0; items(part).len()]).collect();
    for (index, places) in (0..).zip(holders.values()) {
        places.iter().for_each(|&(part, position)| at[part][position] = index);
    }
    (holders.values().map(|places| (places[0].0, &items(&parts[places[0].0])[places[0].1])).collect(), at)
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
        ..Run::default()
    };
    run.build.name = parts.first().map(|part| part.run.build.name.clone()).unwrap_or_default();
    run
}

/// Modules are matched by name. One that is alone in its part may be named after the machine's checkout, so it also
/// matches the module that has its program's classes, or with no program its tests.
fn unite_modules(parts: &[Profile], run: &mut Run) -> Vec<Vec<ModuleIndex>> {
    let mut owners = BTreeMap::<&str, ModuleIndex>::new();
    let mut all = Vec::new();
    for part in parts {
        let mut indexes = Vec::new();
        for (own, module) in part.run.build.modules.iter().enumerate() {
            let known = &mut run.build.modules;
            let mut free = (0..known.len() as ModuleIndex).filter(|index| !indexes.contains(index));
            let namesake = free.find(|&index| known[index as usize].name == module.name);
            let telling =
                part.classes.iter().min_by_key(|class| class.role).filter(|_| part.run.build.modules.len() == 1);
            let index =
                namesake.or_else(|| owners.get(telling?.name.as_str()).copied()).unwrap_or(known.len() as ModuleIndex);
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
    all
}

fn check_classes(parts: &[Profile], module: impl Fn(usize, ModuleIndex) -> ModuleIndex) -> Result<(), Conflict> {
    let mut seen = BTreeMap::new();
    for (second, part) in parts.iter().enumerate() {
        for class in &part.classes {
            let first = *seen.entry((&class.name, module(second, class.module))).or_insert(second);
            let classes = &parts[first].classes;
            let namesakes = &classes[classes.partition_point(|other| other.name < class.name)..];
            if !namesakes.iter().take_while(|other| other.name == class.name).any(|other| other.bytes == class.bytes) {
                return Err(Conflict::Class { name: class.name.clone(), first, second });
            }
        }
    }
    Ok(())
}
