//! Works out how long a test may take before it counts as hanging.

use std::time::Duration;

use suitescope_order::{Suite, Test};
use suitescope_profile::{Profile, TestId};
use suitescope_runner::Limits;

/// A test gets this many times what it took, and the margin on top.
const SLACK: u32 = 20;
const MARGIN: Duration = Duration::from_secs(10);
/// For a test that hung, and so has no time of its own.
const ASSUMED: Duration = Duration::from_secs(1);
/// Whichever test comes first in a JVM pays for what all use, such as a mocking library. The slowest may have.
const FIRST_COSTS: u32 = 3;

/// `recording` is how long the recorded run took, and `timeout` the limit that it had.
pub(super) fn from_recording(profile: &Profile, suite: &Suite, recording: Duration, timeout: Duration) -> Limits {
    let times: Vec<_> = suite.tests.iter().map(|test| longest_case(profile, test)).collect();
    let first_costs = times.iter().flatten().max().copied().unwrap_or_default() * FIRST_COSTS;
    let hangs = times.iter().filter(|time| time.is_none()).count() as u32;
    let limit = |time: Option<Duration>| time.unwrap_or(ASSUMED) * SLACK + first_costs + MARGIN;
    Limits {
        usual: recording.saturating_sub(timeout * hangs) * FIRST_COSTS + MARGIN,
        by_test: suite.tests.iter().zip(times).map(|(test, time)| (key_of(test), limit(time))).collect(),
    }
}

/// `None` if one of them hung.
fn longest_case(profile: &Profile, test: &Test) -> Option<Duration> {
    let mut cases = test.rows.iter().map(|&row| profile.test(row));
    cases.try_fold(Duration::ZERO, |longest, case| {
        let has_hung = case.failure.as_ref().is_some_and(|failure| failure.kind == "Timeout");
        (!has_hung).then(|| longest.max(Duration::from_nanos(case.duration_ns)))
    })
}

pub(super) fn key_of(test: &Test) -> TestId {
    TestId::of_method(&test.class, &test.method, "")
}
