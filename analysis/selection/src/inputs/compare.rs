//! Compares a profile's inputs with a new build's.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use suitescope_profile::{Access, Input, InputKind, ModuleIndex, Profile};
use wildmatch::WildMatch;

use super::take::ABSENT;
use crate::modules::Namesakes;
use crate::reason::{Fate, Sweep};

/// jqwik rewrites this at every run, with the seeds of the tests that failed. Those are selected anyway.
const ALWAYS_IGNORED: [&str; 1] = [".jqwik-database"];

/// The files whose changes are passed over.
pub(crate) struct Ignored(Vec<WildMatch>);

impl Ignored {
    pub fn new(globs: &[String]) -> Self {
        let mut patterns = Vec::new();
        for glob in globs.iter().map(String::as_str).chain(ALWAYS_IGNORED) {
            let glob = glob.trim_start_matches("./").trim_start_matches("**/");
            // People know a resource by the path of its source.
            let in_root = glob.split_once("resources/").map(|(_, name)| name).filter(|name| !name.starts_with('*'));
            for ending in [glob].into_iter().chain(in_root) {
                patterns.extend([WildMatch::new(ending), WildMatch::new(&format!("*/{ending}"))]);
            }
        }
        Self(patterns)
    }

    fn has(&self, input: &Input) -> bool {
        let is_file = matches!(input.kind, InputKind::Resource | InputKind::File(_) | InputKind::Library);
        is_file && self.0.iter().any(|pattern| pattern.matches(&input.name))
    }
}

#[derive(Default)]
pub(crate) struct InputChanges {
    /// By name on the class path.
    pub resources: BTreeMap<String, Fate>,
    /// By path from the build's root, and by how they were read.
    pub files: BTreeMap<(String, Access), Fate>,
    /// Changes that can reach any test of a module of the new build.
    pub sweeps: Vec<(ModuleIndex, Sweep)>,
}

/// What is left of an input when its hash is taken away.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Subject<'a> {
    kind: InputKind,
    name: &'a str,
    module: ModuleIndex,
}

impl InputChanges {
    pub fn between(old: &Profile, new: &[Input], namesakes: &Namesakes, ignored: &Ignored) -> Self {
        // A module can have two resources or libraries of one name, so each side has a set.
        let mut hashes = BTreeMap::<Subject, [BTreeSet<[u8; 16]>; 2]>::new();
        let recorded_kinds: HashSet<_> = old.run.inputs.iter().map(|input| input.kind).collect();
        for (side, inputs) in [&old.run.inputs[..], new].into_iter().enumerate() {
            for input in inputs.iter().filter(|input| !ignored.has(input) && input.hash != ABSENT) {
                let Input { kind, name, module, hash } = input;
                let is_of_project = matches!(kind, InputKind::File(_));
                let module = if side == 0 && !is_of_project { namesakes.get(*module) } else { Some(*module) };
                // Profiles of format 1 have none of these, which is no sign that they changed.
                let is_later_kind = matches!(kind, InputKind::ClassPath | InputKind::Filters | InputKind::Jdk);
                if let Some(module) = module
                    && (!is_later_kind || recorded_kinds.contains(kind))
                {
                    hashes.entry(Subject { kind: *kind, name, module }).or_default()[side].insert(*hash);
                }
            }
        }

        let mut changes = Self::default();
        for (Subject { kind, name, module }, [before, after]) in hashes {
            let fate = match (before.is_empty(), after.is_empty()) {
                _ if before == after => continue,
                (true, _) => Fate::Added,
                (_, true) => Fate::Deleted,
                _ => Fate::Changed,
            };
            match kind {
                InputKind::Resource if old.run.has_reads => changes.note_resource(name, fate),
                InputKind::File(access) => {
                    changes.files.insert((name.into(), access), fate);
                }
                // The new JDK has a line of its own.
                InputKind::Jdk if fate == Fate::Deleted => {}
                _ => changes.sweeps.push((module, Sweep::Input { kind, name: name.into(), fate })),
            }
        }
        changes
    }

    /// Where modules differ on one name, its coming or going counts, since that reaches more readers.
    fn note_resource(&mut self, name: &str, fate: Fate) {
        let known = self.resources.entry(name.into()).or_insert(fate);
        if fate != Fate::Changed {
            *known = fate;
        }
    }
}
