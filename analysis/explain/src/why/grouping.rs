//! Explains the failing tests by as few lines as it can. The tests that one line explains are a group.
//!
//! Edited lines are tried first, then the other lines of changed methods, and then any line.

use std::cmp::Ordering;
use std::collections::{BTreeMap, BinaryHeap};

use rustc_hash::FxHashMap;

use super::edits::Change;
use super::sites::Site;
use super::spectrum::{Failing, Spectrum, ochiai};

/// A position in [`Spectrum::failing`].
type Member = usize;

/// A line, and the tests that it is taken to explain.
struct Cause {
    site: Site,
    members: Vec<Member>,
}

/// Each is sorted by id.
pub(super) fn groups<'s, 'p, 'e>(spectrum: &'s Spectrum<'p, 'e>) -> Vec<Vec<&'s Failing<'p, 'e>>> {
    let mut left: Vec<Member> = (0..spectrum.failing.len()).collect();
    let mut causes = Vec::new();
    for change in [Change::Edited, Change::Nearby] {
        for cause in explain_by_changes(spectrum, &mut left, change, None) {
            causes.extend(taken_apart(spectrum, cause, change));
        }
    }
    // A test that is not known to have passed, such as a new one, goes with an edit that it ran.
    left.retain(|&member| {
        let Failing { edits, sites, .. } = &spectrum.failing[member];
        let cause = causes.iter_mut().find(|cause| edits.is_none() && sites.binary_search(&cause.site).is_ok());
        cause.map(|cause| cause.members.push(member)).is_none()
    });
    let ran = |member: Member| spectrum.failing[member].sites.iter().copied();
    causes.extend(cover(&mut left, ran, |site, failing| ochiai(failing, spectrum.passing[site as usize], 1)));

    let mut groups: Vec<Vec<Member>> = causes.into_iter().map(|cause| cause.members).collect();
    groups.extend(by_failure(spectrum, &left));
    groups.iter_mut().for_each(|members| members.sort_unstable());
    groups.into_iter().map(|members| members.into_iter().map(|member| &spectrum.failing[member]).collect()).collect()
}

/// One fault is likelier than two, so the line that most of the tests ran wins, however many passing tests ran it too.
/// With `fewer_passing_than`, only lines that so few passing tests ran are tried.
fn explain_by_changes(
    spectrum: &Spectrum,
    left: &mut Vec<Member>,
    change: Change,
    fewer_passing_than: Option<u32>,
) -> Vec<Cause> {
    let passing = |site: Site| spectrum.passing[site as usize];
    let is_tried = move |site: Site| fewer_passing_than.is_none_or(|limit| passing(site) < limit);
    let changed = |member: Member| {
        let sites = spectrum.failing[member].changed.iter();
        sites.filter(move |&&(site, how)| how == change && is_tried(site)).map(|&(site, _)| site)
    };
    cover(left, changed, |site, failing| failing as f64 + 1.0 / (2.0 + f64::from(passing(site))))
}

/// A harmless edit in code that all tests run would explain every failure at once. So a cause gives way to other edits
/// if they explain all its tests, and each is run by a greater share of failing tests than it is.
fn taken_apart(spectrum: &Spectrum, whole: Cause, change: Change) -> Vec<Cause> {
    let passing = |cause: &Cause| spectrum.passing[cause.site as usize];
    let share = |cause: &Cause| cause.members.len() as f64 / (cause.members.len() as f64 + f64::from(passing(cause)));
    let mut left = whole.members.clone();
    let parts = explain_by_changes(spectrum, &mut left, change, Some(passing(&whole)));
    if left.is_empty() && parts.iter().all(|part| share(part) > share(&whole)) { parts } else { vec![whole] }
}

/// Takes the line of most merit with the tests that it explains out of `left`, until no line explains any.
///
/// `merit` is of a line and the number of tests that it would explain, and must fall with that number.
fn cover<I: Iterator<Item = Site>>(
    left: &mut Vec<Member>,
    sites_of: impl Fn(Member) -> I,
    merit: impl Fn(Site, usize) -> f64,
) -> Vec<Cause> {
    let mut members_at = FxHashMap::<Site, Vec<Member>>::default();
    for &member in left.iter() {
        for site in sites_of(member) {
            members_at.entry(site).or_default().push(member);
        }
    }
    let candidate = |cause: Cause| Candidate { merit: merit(cause.site, cause.members.len()), cause };
    let mut queue: BinaryHeap<_> =
        members_at.into_iter().map(|(site, members)| candidate(Cause { site, members })).collect();
    let mut is_explained = vec![false; left.iter().max().map_or(0, |last| last + 1)];
    let mut causes = Vec::new();
    // Merit only falls, so a stale one is a bound, and only the line on top needs to be brought up to date.
    while let Some(Candidate { mut cause, .. }) = queue.pop() {
        let before = cause.members.len();
        cause.members.retain(|&member| !is_explained[member]);
        if cause.members.len() == before {
            cause.members.iter().for_each(|&member| is_explained[member] = true);
            causes.push(cause);
        } else if !cause.members.is_empty() {
            queue.push(candidate(cause));
        }
    }
    left.retain(|&member| !is_explained[member]);
    causes
}

/// The greatest has most merit, and then the first site.
struct Candidate {
    merit: f64,
    cause: Cause,
}

impl Ord for Candidate {
    fn cmp(&self, other: &Self) -> Ordering {
        self.merit.total_cmp(&other.merit).then(other.cause.site.cmp(&self.cause.site))
    }
}

impl PartialOrd for Candidate {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Candidate {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Candidate {}

/// Tests that ran none of the program go together if they failed in the same words.
fn by_failure(spectrum: &Spectrum, members: &[Member]) -> Vec<Vec<Member>> {
    let mut groups = BTreeMap::<_, Vec<Member>>::new();
    for &member in members {
        let failure = spectrum.failing[member].test.failure.as_ref();
        groups.entry(failure.map(|failure| (&failure.kind, &failure.message))).or_default().push(member);
    }
    groups.into_values().collect()
}
