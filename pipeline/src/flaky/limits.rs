//! Works out how long a test may take before it counts as hanging.

use std::time::Duration;

use suitescope_order::{Suite, Test};
use suitescope_profile::{Profile, TestId};
use suitescope_runner::Limits;

/// A test gets this many times what it took, and the margin on top.
const SLACK: u32 = 20;
const MARGIN: Duration = Duration::from_secs(10);
/// Whichever test comes first in a JVM pays for what all use, such as a mocking library. The slowest may have.
const FIRST_COSTS: u32 = 3;

/// `recording` is how long the recorded run took, and `most` the limit that it had.
pub(super) fn from_recording(profile: &Profile, suite: &Suite, recording: Duration, most: Duration) -> Limits {
    let longest_case = |test: &Test| {
        let durations = test.rows.iter().map(|&row| profile.test(row).duration_ns);
        Duration::from_nanos(durations.max().unwrap_or_default())
    };
    let has_ended = |test: &&Test| {
        let mut failures = test.rows.iter().filter_map(|&row| profile.test(row).failure.as_ref());
        failures.all(|failure| failure.kind != "Timeout")
    };
    let first_costs = suite.tests.iter().filter(has_ended).map(longest_case).max().unwrap_or_default() * FIRST_COSTS;
    let limit = |test| if has_ended(&test) { for_duration(longest_case(test)) + first_costs } else { most };
    Limits {
        usual: MARGIN + recording * FIRST_COSTS,
        by_test: suite.tests.iter().map(|test| (key_of(test), limit(test))).collect(),
    }
}

pub(super) fn for_duration(taken: Duration) -> Duration {
    taken * SLACK + MARGIN
}

pub(super) fn key_of(test: &Test) -> TestId {
    TestId::of_method(&test.class, &test.method, "")
}
