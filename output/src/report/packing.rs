//! Two ways in which the parts are kept small: storing a value once, and storing a list's gaps.

use std::hash::Hash;

use rustc_hash::FxHashMap;

/// A list with each of its values stored once.
pub(super) struct Distinct<T> {
    /// In the order of their first coming.
    pub items: Vec<T>,
    /// For each entry of the list, its position in `items`.
    pub positions: Vec<u32>,
}

impl<T: Clone + Eq + Hash> Distinct<T> {
    pub fn of(list: impl Iterator<Item = T>) -> Self {
        let mut distinct = Self { items: Vec::new(), positions: Vec::new() };
        let mut known = FxHashMap::default();
        for item in list {
            let position = *known.entry(item).or_insert_with_key(|item| {
                distinct.items.push(item.clone());
                distinct.items.len() as u32 - 1
            });
            distinct.positions.push(position);
        }
        distinct
    }
}

/// Each ascending list as its length in bytes, and then the gaps between its numbers; all in LEB128.
pub(super) fn pack_lists(lists: impl Iterator<Item = impl Iterator<Item = usize>>) -> Vec<u8> {
    let mut packed = Vec::new();
    let mut gaps = Vec::new();
    for list in lists {
        let mut previous = 0;
        for number in list {
            push_number(&mut gaps, number - previous);
            previous = number;
        }
        push_number(&mut packed, gaps.len());
        packed.append(&mut gaps);
    }
    packed
}

/// In LEB128: seven bits to a byte, lowest first, with the top bit set on all but the last.
fn push_number(bytes: &mut Vec<u8>, mut number: usize) {
    while number >= 0x80 {
        bytes.push(number as u8 | 0x80);
        number >>= 7;
    }
    bytes.push(number as u8);
}
