//! Compares each test's old method with its new one, on all cores.
//!
//! Parsing is most of the classifier's work, so all that a row needs of a file is read here, while that is parsed.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use crate::code::{self, Repairs};
use crate::side::Located;

/// One test's method in each version that has it.
#[derive(Clone, Copy)]
pub(crate) struct Methods<'s, 'p> {
    pub old: Option<Located<'s, 'p>>,
    pub new: Option<Located<'s, 'p>>,
}

/// What is known of a method that was added, deleted or modified.
pub(crate) struct Edit {
    /// Empty unless both versions have the method.
    pub repairs: Repairs,
    pub old_source: Option<String>,
    pub new_source: Option<String>,
    /// In the new version, or else in the old.
    pub line: Option<u32>,
}

/// For each test in order; `None` where its method is as it was.
pub(crate) fn of_all(tests: &[Methods]) -> Vec<Option<Arc<Edit>>> {
    // Many classes can inherit one method.
    let by_address: FxHashMap<_, _> = tests.iter().map(|&methods| (methods.addresses(), methods)).collect();
    let mut distinct: Vec<Methods> = by_address.into_values().collect();
    distinct.sort_unstable_by_key(|methods| methods.class_name());
    let by_class: Vec<_> = distinct.chunk_by(|one, next| one.class_name() == next.class_name()).collect();
    let edits: FxHashMap<_, _> = by_class
        .into_par_iter()
        // The few classes with edits take nearly all the time, so larger shares would leave a core idle.
        .with_max_len(1)
        .flatten_iter()
        .filter_map(|methods| Some((methods.addresses(), Arc::new(methods.edit()?))))
        .collect();
    tests.iter().map(|methods| edits.get(&methods.addresses()).cloned()).collect()
}

impl<'s, 'p> Methods<'s, 'p> {
    /// The new one, or else the old.
    pub fn latest(self) -> Option<Located<'s, 'p>> {
        self.new.or(self.old)
    }

    fn addresses(self) -> [Option<usize>; 2] {
        [self.old, self.new].map(|method| method.map(Located::address))
    }

    fn class_name(self) -> Option<&'p [u8]> {
        self.latest().map(|method| method.class.name)
    }

    fn edit(self) -> Option<Edit> {
        let repairs = match (self.old, self.new) {
            (Some(old), Some(new)) if code::is_edited(old, new) => code::repairs(old, new),
            (Some(_), Some(_)) | (None, None) => return None,
            _ => Repairs::default(),
        };
        Some(Edit {
            repairs,
            old_source: self.old.and_then(Located::source_text),
            new_source: self.new.and_then(Located::source_text),
            line: self.latest().and_then(Located::line),
        })
    }
}
