//! Finds which of a build tool's tests are which of our rows.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;
use suitescope_profile::{ReportedTest, Test, ToolReports};

use super::compiled::Compiled;

pub(super) struct Pairing<'a> {
    pub named: Vec<Named<'a>>,
    /// The tool's tests that no row has the name of.
    pub their_rest: Vec<&'a ReportedTest>,
    /// The rows that the tool does not name, though it reported on their module.
    pub our_rest: Vec<&'a Test>,
}

/// A test method that both sides name.
pub(super) struct Named<'a> {
    /// The positions of its cases, overloads and twins in the profile.
    pub rows: Vec<usize>,
    /// The worst of what the tool reports under that name.
    pub reported: &'a ReportedTest,
}

/// By class, and then by a method's bare name.
type RowsByMethod<'a> = FxHashMap<String, FxHashMap<&'a str, Vec<usize>>>;

impl<'a> Pairing<'a> {
    pub fn of(rows: &'a [Test], reports: &'a ToolReports, classes: &impl Compiled) -> Self {
        let by_method = rows_by_method(rows, classes);
        let mut named = BTreeMap::<(&str, &str), Named>::new();
        let mut their_rest = Vec::new();
        for reported in &reports.tests {
            let methods = by_method.get(&reported.class);
            let found = method_names(&reported.name).find_map(|method| Some((method, methods?.get(method)?)));
            let Some((method, rows)) = found else {
                their_rest.push(reported);
                continue;
            };
            let known =
                named.entry((&reported.class, method)).or_insert_with(|| Named { rows: rows.clone(), reported });
            if reported.status > known.reported.status {
                known.reported = reported;
            }
        }

        let mut is_paired = vec![false; rows.len()];
        for &row in named.values().flat_map(|named| &named.rows) {
            is_paired[row] = true;
        }
        let unpaired = rows.iter().zip(is_paired).filter(|(_, is_paired)| !is_paired).map(|(test, _)| test);
        let our_rest = unpaired.filter(|test| !reports.unchecked.contains(&test.module)).collect();
        Self { named: named.into_values().collect(), their_rest, our_rest }
    }
}

fn rows_by_method<'a>(rows: &'a [Test], classes: &impl Compiled) -> RowsByMethod<'a> {
    let mut by_class = FxHashMap::<&str, Vec<usize>>::default();
    for (row, test) in rows.iter().enumerate() {
        by_class.entry(&test.class).or_default().push(row);
    }
    let mut by_method = RowsByMethod::default();
    for (class, own_rows) in by_class {
        // Tools name an inherited inner class by its class file, whichever heir runs it.
        for name in classes.declared_as(class).into_iter().chain([class.to_owned()]) {
            let methods = by_method.entry(name).or_default();
            for &row in &own_rows {
                if let Some(method) = &rows[row].method {
                    methods.entry(method).or_default().push(row);
                }
            }
        }
    }
    by_method
}

/// What the method's name could be in `adds(int)[2]`, `adds{int}` or `adds [a: 1]`, longest first.
pub(super) fn method_names(name: &str) -> impl Iterator<Item = &str> {
    let shorter = name.rmatch_indices(['(', '[', '{']).map(|(bracket, _)| name[..bracket].trim_end());
    [name].into_iter().chain(shorter)
}
