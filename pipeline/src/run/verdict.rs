//! What a run came to, once it has been held against the build tool's own results.

use suitescope_builds::project::Results;
use suitescope_collector::hold_against;
use suitescope_profile::Profile;

use super::outcomes::Outcomes;
use crate::select::Audit;

/// A run's profile, and what it says of the tests as a whole.
pub struct Recorded {
    pub profile: Profile,
    pub verdict: Verdict,
    /// Only for a whole run over an earlier profile.
    pub audit: Option<Audit>,
    /// Empty until the profile has been saved.
    pub outcomes: Outcomes,
}

/// Ordered so that the verdict of two runs together is their maximum.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// Every test passed or was skipped.
    Passed,
    /// None is known to have failed, but some may have no verdict.
    Unknown,
    /// A test failed or did not finish, also if only the build tool saw that.
    Failed,
}

impl Recorded {
    /// For a run that no build tool reported on.
    pub(super) fn unchecked(profile: Profile) -> Self {
        Self { verdict: Verdict::of(&profile), profile, audit: None, outcomes: Outcomes::default() }
    }

    /// Each difference makes the profile incomplete. It does not make the verdict unknown, since the tool has one.
    pub(super) fn checked(mut profile: Profile, results: Results) -> Self {
        let own = Verdict::of(&profile);
        let differences = hold_against(&mut profile, &results.reports);
        let has_failure = differences.has_hidden_failure || profile.tests.iter().any(|test| test.outcome.is_failure());
        profile.run.is_amended |= !differences.lines.is_empty();
        profile.run.incomplete.extend(differences.lines);
        profile.run.notices.extend(results.notices);
        Self {
            profile,
            verdict: if has_failure { Verdict::Failed } else { own },
            audit: None,
            outcomes: Outcomes::default(),
        }
    }
}

impl Verdict {
    pub(super) fn of(profile: &Profile) -> Self {
        if profile.tests.iter().any(|test| test.outcome.is_failure()) {
            Self::Failed
        } else if profile.run.incomplete.is_empty() {
            Self::Passed
        } else {
            Self::Unknown
        }
    }
}
