//! Finds a stored test or method by an ending of its id, without reading every id.

use std::collections::BTreeMap;

use super::{ProfileFile, StoreError, Table};
use crate::{Call, MethodIndex, TestIndex, TestRef, endings};

/// An id and its row. A table of names is sorted by [`endings::last_word`].
pub(super) type Name = (String, u32);

/// The id that an ending names, with its rows; or else every id that it could mean.
pub type Found<T> = Result<(String, Vec<T>), Vec<String>>;

pub(super) fn names<'a>(ids: impl Iterator<Item = &'a str>) -> Vec<(&'a str, u32)> {
    let mut names: Vec<_> = ids.zip(0..).collect();
    names.sort_by_cached_key(|&(id, _)| endings::last_word(id));
    names
}

fn find(names: &Table<Name>, ending: &str) -> Result<Found<u32>, StoreError> {
    let word = endings::last_word(ending);
    let start = names.partition_point(|(id, _)| endings::last_word(id) < word)?;
    let end = names.partition_point(|(id, _)| endings::last_word(id) <= word)?;
    let near = (start..end).map(|row| names.get(row)).collect::<Result<Vec<_>, _>>()?;
    Ok(endings::resolve(near.iter().map(|(id, _)| id.as_str()), ending).map(|found| {
        let rows = near
            .iter()
            .filter(|(id, _)| TestRef::new(id).is_within(TestRef::new(&found)))
            .map(|&&(_, row)| row)
            .collect();
        (found, rows)
    }))
}

impl ProfileFile {
    /// A test has several rows where the ending leaves out its `[n]`.
    pub fn find_test(&self, ending: &str) -> Result<Found<TestIndex>, StoreError> {
        find(&self.test_names, ending)
    }

    /// A method has several rows only where two modules hold different classes of one name.
    pub fn find_method(&self, ending: &str) -> Result<Found<MethodIndex>, StoreError> {
        find(&self.method_names, ending)
    }

    /// What these rows did, by method: one call for each row that ran it.
    pub fn calls_of(&self, rows: &[TestIndex]) -> Result<BTreeMap<MethodIndex, Vec<Call>>, StoreError> {
        let mut by_method = BTreeMap::<_, Vec<_>>::new();
        for &row in rows {
            for call in &self.tests.get(row)?.calls {
                by_method.entry(call.method).or_default().push(*call);
            }
        }
        Ok(by_method)
    }
}
