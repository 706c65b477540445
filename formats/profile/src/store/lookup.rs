//! Finds a stored test or method by an ending of its id, without reading every id.

use super::error::StoreError;
use super::table::Table;
use crate::{TestRef, endings};

/// An id and its row. A table of names is sorted by [`endings::last_word`].
pub(super) type Name = (String, u32);

/// The id that an ending names, with its rows; or else every id that it could mean.
pub type Found<T> = Result<(String, Vec<T>), Vec<String>>;

/// The rows of a table of names.
pub(super) fn names<'a>(ids: impl Iterator<Item = &'a str>) -> Vec<(&'a str, u32)> {
    let mut names: Vec<_> = ids.zip(0..).collect();
    names.sort_by_cached_key(|&(id, _)| endings::last_word(id));
    names
}

/// Only the ids that have the same last word as the ending are read.
pub(super) fn find(names: &Table<Name>, ending: &str) -> Result<Found<u32>, StoreError> {
    let word = endings::last_word(ending);
    let start = names.partition_point(|(id, _)| endings::last_word(id) < word)?;
    let end = names.partition_point(|(id, _)| endings::last_word(id) <= word)?;
    let near = (start..end).map(|row| names.get(row)).collect::<Result<Vec<_>, _>>()?;
    Ok(endings::resolve(near.iter().map(|(id, _)| id.as_str()), ending).map(|found| {
        let cases = near.iter().filter(|(id, _)| TestRef::new(id).is_within(TestRef::new(&found)));
        let rows = cases.map(|(_, row)| *row).collect();
        (found, rows)
    }))
}
