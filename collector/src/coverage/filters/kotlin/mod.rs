//! Hides what Kotlin's compiler and its plugins make up. Their tests need that compiler, so they are end to end.

mod compose;
mod coroutines;
mod defaults;
mod members;
mod nulls;
mod when;

use suitescope_classfile::source_map;

use super::Filtered;
use super::pattern::Body;

const FILTERS: &[fn(Body, &mut Filtered)] = &[
    hide_code_without_own_lines,
    members::hide_whole_method,
    nulls::hide_checks,
    nulls::join_safe_calls,
    when::hide_dispatch,
    defaults::hide_mask_tests,
    coroutines::hide_suspension,
    compose::hide_bookkeeping,
];

pub fn apply(body: Body, filtered: &mut Filtered) {
    if body.class.is_kotlin() {
        for filter in FILTERS {
            filter(body, filtered);
        }
    }
}

/// Checks of arguments come before the first line, and inlined code is numbered past the end of the file.
fn hide_code_without_own_lines(body: Body, filtered: &mut Filtered) {
    if body.class.attribute("SourceFile").is_some() {
        filtered.hide(0..body.code.instructions.iter().take_while(|it| !it.starts_line).count() as u32);
    }
    let Some(first_inlined) = source_map::inlined(body.class).iter().map(|copy| copy.here.start).min() else { return };
    for (index, instruction) in (0..).zip(&body.code.instructions) {
        if u32::from(instruction.line) >= first_inlined {
            filtered.hide(index..index + 1);
        }
    }
}
