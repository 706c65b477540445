//! Finds a stored test or method by an ending of its id, without reading every id.

use std::collections::{BTreeMap, BTreeSet};

use super::error::StoreError;
use super::table::Table;
use crate::class_names::enclosing;
use crate::{TestRef, endings, spellings};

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
    let readings = spellings::readings(ending);
    let mut near = Vec::new();
    for word in BTreeSet::from_iter(readings.iter().map(|reading| endings::last_word(reading))) {
        let start = names.partition_point(|(id, _)| endings::last_word(id) < word)?;
        let end = names.partition_point(|(id, _)| endings::last_word(id) <= word)?;
        for row in start..end {
            near.push(names.get(row)?);
        }
    }
    Ok(endings::resolve(near.iter().map(|(id, _)| id.as_str()), ending).map(|found| {
        let cases = near.iter().filter(|(id, _)| TestRef::new(id).is_within(TestRef::new(&found)));
        let rows = cases.map(|(_, row)| *row).collect();
        (found, rows)
    }))
}

/// The test class that an ending names, with the rows of its tests and of its nested classes' tests.
pub(super) fn find_class(names: &Table<Name>, ending: &str) -> Result<Found<u32>, StoreError> {
    let mut rows_by_class = BTreeMap::<&str, Vec<u32>>::new();
    let names = names.all()?;
    for (id, row) in &names {
        for class in enclosing(TestRef::new(id).owner()).filter(|class| endings::has_name_ending(class, ending)) {
            rows_by_class.entry(class).or_default().push(*row);
        }
    }
    let only = rows_by_class.keys().copied().find(|&class| class == ending || rows_by_class.len() == 1);
    Ok(match only.and_then(|class| rows_by_class.remove_entry(class)) {
        Some((class, mut rows)) => {
            rows.sort_unstable();
            Ok((class.into(), rows))
        }
        None => Err(rows_by_class.into_keys().map(String::from).collect()),
    })
}
