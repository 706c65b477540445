//! Compares a program with the outline of an earlier one, to say which of that one's marks still stand for the same code.

use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};
use suitescope_profile::Role;

use crate::prints::print;
use crate::program::{Class, Mark, Method, Program};

/// What is kept of a program.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outline(Vec<ClassOutline>);

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
struct ClassOutline {
    key: String,
    mark: Mark,
    shape: u64,
    /// Whether a framework that scans the class path may act on it, though no code names it.
    may_be_scanned: bool,
    /// For each method, one fingerprint of its signature and its code.
    methods: Vec<u64>,
}

/// From an earlier program's marks to this one's.
pub struct Renumbering {
    unchanged: FxHashMap<Mark, Mark>,
    /// Whether nothing has changed at all.
    pub is_whole: bool,
}

impl Renumbering {
    /// `None` if work that passed this mark may go otherwise now.
    pub fn get(&self, old: Mark) -> Option<Mark> {
        self.unchanged.get(&old).copied()
    }
}

impl Outline {
    pub fn of(program: &Program) -> Self {
        let outline = |class: &Class| ClassOutline {
            key: class.key.clone(),
            mark: class.marks.start,
            shape: class.shape,
            may_be_scanned: class.is_annotated && class.role == Role::Program,
            methods: class.methods.iter().map(print_of).collect(),
        };
        Self(program.classes.iter().map(outline).collect())
    }

    /// A changed method touches the work that entered it. A changed declaration touches all work that used or named its
    /// class or a subclass. `have_files_changed` touches every method that handles files.
    pub fn renumbering(&self, program: &Program, have_files_changed: bool) -> Renumbering {
        let now = Self::of(program);
        let mut renumbering =
            Renumbering { unchanged: FxHashMap::default(), is_whole: *self == now && !have_files_changed };
        let redeclared = [self.redeclared_in(&now), now.redeclared_in(self)].concat();
        if redeclared.iter().any(|class| class.may_be_scanned) {
            return renumbering;
        }
        let names = redeclared.iter().map(|class| class.key.rsplit(':').next().unwrap_or_default());
        let touched = with_subtypes(names.collect(), program);
        let internal: Vec<_> = touched.iter().map(|name| name.replace('.', "/")).collect();
        let is_touched = |method: &Method| {
            have_files_changed && method.facts.uses_files || internal.iter().any(|it| method.facts.names.contains(it))
        };

        let by_key = self.by_key();
        for class in program.classes.iter().filter(|class| !touched.contains(class.name.as_str())) {
            let Some(old) = by_key.get(class.key.as_str()) else { continue };
            renumbering.unchanged.insert(old.mark, class.marks.start);
            let old_marks: FxHashMap<u64, Mark> = old.methods.iter().copied().zip(old.mark + 1..).collect();
            for (mark, method) in class.marked_methods().filter(|(_, method)| !is_touched(method)) {
                renumbering.unchanged.extend(old_marks.get(&print_of(method)).map(|&old| (old, mark)));
            }
        }
        renumbering
    }

    /// Its classes that the other lacks, or declares otherwise.
    fn redeclared_in(&self, other: &Self) -> Vec<&ClassOutline> {
        let by_key = other.by_key();
        self.0.iter().filter(|class| by_key.get(class.key.as_str()).is_none_or(|it| it.shape != class.shape)).collect()
    }

    fn by_key(&self) -> FxHashMap<&str, &ClassOutline> {
        self.0.iter().map(|class| (class.key.as_str(), class)).collect()
    }
}

fn print_of(method: &Method) -> u64 {
    print(&[method.id.as_bytes(), method.descriptor.as_bytes(), &method.print.to_be_bytes()].concat())
}

fn with_subtypes<'p>(mut names: FxHashSet<&'p str>, program: &'p Program) -> FxHashSet<&'p str> {
    loop {
        let inherits = |class: &&Class| class.supertypes.iter().any(|supertype| names.contains(supertype.as_str()));
        let subtypes: Vec<_> = program.classes.iter().filter(inherits).map(|class| class.name.as_str()).collect();
        let known = names.len();
        names.extend(subtypes);
        if names.len() == known {
            return names;
        }
    }
}
