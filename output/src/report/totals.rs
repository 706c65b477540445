//! Coverage figures, as the parts hold them.

use serde::Serialize;

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Counter {
    pub covered: u64,
    pub total: u64,
}

#[derive(Clone, Copy, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Totals {
    pub lines: Counter,
    pub branches: Counter,
    pub methods: Counter,
}

impl From<suitescope_profile::Counter> for Counter {
    fn from(counter: suitescope_profile::Counter) -> Self {
        Self { covered: counter.covered, total: counter.total }
    }
}

impl From<suitescope_profile::Totals> for Totals {
    fn from(totals: suitescope_profile::Totals) -> Self {
        Self { lines: totals.lines.into(), branches: totals.branches.into(), methods: totals.methods.into() }
    }
}
