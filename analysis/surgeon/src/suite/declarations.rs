//! Gathers the rows that ran one test method as it is written: its cases, and its runs in the classes that inherit it.

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use suitescope_profile::{Profile, Test, TestIndex, TestRef};

use super::classes::{Compiled, TestClasses};

/// A position in [`Declarations::all`].
pub(crate) type DeclarationIndex = u32;

/// One test method as written.
pub(crate) struct Declaration {
    /// `None` for a test with no method, or one inherited from a library.
    pub compiled: Option<Compiled>,
    /// Ascending, and never empty.
    pub rows: Vec<TestIndex>,
}

pub(crate) struct Declarations {
    /// In the order of their first rows.
    pub all: Vec<Declaration>,
    pub by_row: Vec<DeclarationIndex>,
}

/// What makes two rows the same test as written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Origin<'p> {
    Compiled(Compiled),
    /// Inherited from a class whose file is not in the profile.
    Library {
        class: &'p [u8],
        method: &'p str,
    },
    /// Nothing is known of it but its id, so only its own cases are the same test.
    Unknown(&'p TestRef),
}

impl Declarations {
    pub fn of<'p>(profile: &'p Profile, classes: &TestClasses<'p>) -> Self {
        let by_class = profile.tests.par_chunk_by(|one, other| one.module == other.module && one.class == other.class);
        let origins: Vec<Origin> = by_class.flat_map_iter(|tests| origins(classes, tests)).collect();

        let mut all = Vec::<Declaration>::new();
        let mut by_row = Vec::new();
        let mut by_origin = FxHashMap::default();
        for (row, origin) in (0..).zip(origins) {
            let index = *by_origin.entry(origin).or_insert(all.len());
            if index == all.len() {
                let compiled = if let Origin::Compiled(method) = origin { Some(method) } else { None };
                all.push(Declaration { compiled, rows: Vec::new() });
            }
            all[index].rows.push(row);
            by_row.push(index as DeclarationIndex);
        }
        Self { all, by_row }
    }
}

/// `tests` were all run by one class.
fn origins<'p>(classes: &TestClasses<'p>, tests: &'p [Test]) -> Vec<Origin<'p>> {
    let ancestry = classes.ancestry(&tests[0].class, tests[0].module);
    // A method that no test class declares comes from where the superclasses leave the project.
    let mut superclasses = ancestry.iter().filter_map(|&class| classes.get(class).superclass);
    let library_class = superclasses.rfind(|name| !name.starts_with(b"java/"));

    let mut origins = Vec::new();
    for test in tests {
        origins.push(match (classes.declaration(ancestry, test), library_class, &test.method) {
            (Some(method), _, _) => Origin::Compiled(method),
            (None, Some(class), Some(method)) => Origin::Library { class, method },
            _ => Origin::Unknown(test.method_id()),
        });
    }
    origins
}
