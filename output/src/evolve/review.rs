//! What a reviewer looks for in a change, whether or not a rule forbids it: what is untested, and what is now expected.

use std::collections::HashSet;

use suitescope_classifier::{ChangedFile, ExpectedValue, Pair, Unkilled};

use super::list::{Item, Listed, place};
use crate::text::count;

/// How many characters of a start that two values share are shown.
const SHARED_START: usize = 40;

/// Only those that have items.
pub(super) fn lists(pair: &Pair) -> Vec<Listed<'_>> {
    let files = || pair.changed_files.iter().flatten();
    let survivors = pair.mutants.iter().flat_map(|mutants| &mutants.survivors);
    let unmeasured = files().flat_map(|file| &file.unmeasured).map(|id| Item { place: id.clone(), ..Item::default() });
    let mut lists = vec![
        Listed::new("Changed lines that no test ran", files().flat_map(missed_lines)),
        Listed::new("Code that may have changed, and whose lines are unknown", unmeasured),
        Listed::new("Mutants that survive on changed lines", survivors.map(survivor)),
        Listed::new("Expected values that changed", expected_values(pair)),
    ];
    lists.retain(|list| !list.items.is_empty());
    lists
}

/// How well the changed lines are tested, in a sentence or two; `None` if the program is as it was.
pub(super) fn reach(pair: &Pair) -> Option<String> {
    let Some(files) = &pair.changed_files else {
        return pair.program_changed.then(|| "The changed lines are unknown without both programs' sources.".into());
    };
    let changed: usize = files.iter().map(|file| file.lines.len()).sum();
    if changed == 0 {
        return None;
    }
    let missed: usize = files.iter().map(|file| file.missed.len()).sum();
    let mut text = format!("The tests ran {} of {} of the program.", changed - missed, count(changed, "changed line"));
    if let Some(mutants) = pair.mutants.as_ref().filter(|mutants| mutants.on_changed_lines > 0) {
        let all = count(mutants.on_changed_lines, "mutant");
        text += &format!(" They kill {} of {all} there.", mutants.killed_on_changed_lines);
    }
    Some(text)
}

fn missed_lines(changed: &ChangedFile) -> impl Iterator<Item = Item<'_>> {
    changed.missed.iter().map(|missed| Item {
        place: place(&changed.file, Some(missed.line)),
        quotes: vec![missed.text.clone()],
        ..Item::default()
    })
}

fn survivor(mutant: &Unkilled) -> Item<'_> {
    let quotes = mutant.text.iter().cloned().collect();
    Item { test: None, place: place(&mutant.file, Some(mutant.line)), detail: mutant.change.clone(), quotes }
}

/// A test that several classes inherit is listed once.
fn expected_values(pair: &Pair) -> Vec<Item<'_>> {
    let (mut items, mut seen) = (Vec::new(), HashSet::new());
    for row in &pair.tests {
        for value in &row.expected_values {
            if seen.insert((&row.file, row.id.member(), value.line, &value.old, &value.new)) {
                let place = row.file.as_deref().map(|file| place(file, value.line.or(row.line))).unwrap_or_default();
                items.push(Item {
                    test: Some(&row.id),
                    place,
                    detail: String::new(),
                    quotes: from_the_difference(value),
                });
            }
        }
    }
    items
}

/// A long value is cut at its end, so it must start near where the two differ.
fn from_the_difference(ExpectedValue { old, new, .. }: &ExpectedValue) -> Vec<String> {
    let shared = old.chars().zip(new.chars()).take_while(|(old, new)| old == new).count();
    let skipped = shared.saturating_sub(SHARED_START);
    let mark = if skipped > 0 { "…" } else { "" };
    [old, new].map(|value| mark.chars().chain(value.chars().skip(skipped)).collect()).into()
}
