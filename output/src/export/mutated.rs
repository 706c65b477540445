//! Mutants by source file, as their exports and the report need them.

use std::collections::BTreeMap;

use rayon::prelude::*;
use suitescope_mutants::{Judged, Mutation};
use suitescope_profile::{FileIndex, ModuleIndex, Profile};
use suitescope_source::{Error, RecordedSources};

/// A source file that has mutants.
pub(crate) struct MutatedFile<'m> {
    /// `com/acme/Cart.java`.
    pub path: &'m str,
    pub module: ModuleIndex,
    /// `None` if the profile lacks it.
    pub index: Option<FileIndex>,
    /// As it was in the run.
    pub text: Result<String, Error>,
    /// By line.
    pub mutants: Vec<&'m Judged>,
}

/// In the order of their paths.
pub(crate) fn mutated_files<'m>(profile: &Profile, mutation: &'m Mutation) -> Vec<MutatedFile<'m>> {
    let mut by_file = BTreeMap::<_, Vec<_>>::new();
    for judged in &mutation.mutants {
        by_file.entry((judged.mutant.file.as_str(), judged.mutant.module)).or_default().push(judged);
    }
    let mutable = (0..).zip(&profile.files).filter(|(_, file)| !file.methods.is_empty());
    let indexes: BTreeMap<_, FileIndex> =
        mutable.map(|(index, file)| ((file.path.as_str(), file.module), index)).collect();
    let sources = RecordedSources::new(&profile.run.build, &profile.files);
    let files = by_file.into_par_iter().map(|((path, module), mutants)| {
        let index = indexes.get(&(path, module)).copied();
        let text = match index {
            Some(index) => sources.text(&profile.files[index as usize]),
            None => Err(Error::Missing(path.into())),
        };
        MutatedFile { path, module, index, text, mutants }
    });
    files.collect()
}
