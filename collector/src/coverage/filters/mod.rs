//! Hides the code that compilers make up, by the same rules as JaCoCo 0.8.16, so that totals agree with its.
//!
//! A new filter is a file with one function and its tests, and an entry in [`FILTERS`].

mod filtered;
mod finally;
mod generated;
mod kotlin;
mod pattern;
mod resources;
mod statements;
mod switches;
#[cfg(test)]
mod tests;

pub use filtered::Filtered;
use pattern::Body;
use suitescope_classfile::{ClassFile, Code, Member};

const FILTERS: &[fn(Body, &mut Filtered)] = &[
    generated::hide_whole_method,
    statements::hide_monitor_release,
    statements::hide_assertion_checks,
    statements::hide_record_pattern_handlers,
    resources::hide_closing,
    finally::merge_copies,
    switches::hide_dispatch,
    kotlin::apply,
];

pub fn apply(class: &ClassFile, method: &Member, code: &Code) -> Filtered {
    let mut filtered = Filtered::nothing_of(code);
    for filter in FILTERS {
        filter(Body { class, method, code }, &mut filtered);
    }
    filtered
}
