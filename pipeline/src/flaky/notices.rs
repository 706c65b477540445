//! Says what a search has left open.

use suitescope_profile::{Profile, TestId};

/// More tests than this are only counted in a notice.
const MOST_NAMED: usize = 5;

/// What the searches of all suites have left open.
#[derive(Default)]
pub(super) struct Doubts {
    pub unconfirmed: Vec<TestId>,
    pub never_passed: Vec<TestId>,
    pub untried_writers: usize,
}

impl Doubts {
    pub fn into_notices(self) -> Vec<String> {
        let mut notices = Vec::new();
        if !self.unconfirmed.is_empty() {
            let tests = some_of(&self.unconfirmed);
            notices.push(format!(
                "not listed, as a failure could not be confirmed: {tests}. The cause may be rare chance, which more \
                 --rounds show; a port or file that two JVMs used at once, which --jobs 1 rules out; or a file that a \
                 test has left behind"
            ));
        }
        if !self.never_passed.is_empty() {
            notices.push(format!("not listed, as no order made them pass: {}", some_of(&self.never_passed)));
        }
        if self.untried_writers > 0 {
            let writers = self.untried_writers;
            notices.push(format!(
                "{writers} of the tests that write shared state got no order of their own; --rounds above 5 tries more"
            ));
        }
        notices
    }
}

fn some_of(tests: &[TestId]) -> String {
    let named = Vec::from_iter(tests.iter().take(MOST_NAMED).map(|id| id.as_str())).join(", ");
    match tests.len().saturating_sub(MOST_NAMED) {
        0 => named,
        more => format!("{named} and {more} more"),
    }
}

/// What the search cannot have covered.
pub(super) fn gaps_in(profile: &Profile) -> Vec<String> {
    let mut gaps = profile.run.incomplete.clone();
    let unplaced: Vec<_> = profile.tests.iter().filter(|row| row.method.is_none()).map(|row| row.id.clone()).collect();
    if !unplaced.is_empty() {
        gaps.push(format!("not searched, as a test with no method cannot be put in an order: {}", some_of(&unplaced)));
    }
    for module in profile.run.build.modules.iter().filter(|module| !module.tests.is_empty()) {
        let gap = |setting| format!("in {}, suitescope's runner does not follow {setting}", module.name);
        gaps.extend(module.unfollowed.iter().map(gap));
    }
    gaps
}
