//! What a proof compares of two runs: the tests that pass, and the lines and branches that are covered.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

use suitescope_patch::TestName;
use suitescope_profile::{Method, Outcome, Profile, Role, Test, TestRef, Trace};

/// A test method by the class that runs it, with all its cases.
pub(super) type Ran = TestName;

pub(super) fn ran_as(test: &Test) -> Ran {
    let method = test.method.clone().unwrap_or_else(|| test.method_id().member().into());
    Ran { module: test.module, class: test.class.clone(), method }
}

/// `CartTest#totals`.
pub(super) fn short(test: &Ran) -> String {
    format!("{}#{}", test.class.rsplit('.').next().unwrap_or_default(), test.method)
}

/// The ids, without cases, of the profile's tests that pass this check.
pub(super) fn ids_of(profile: &Profile, is_wanted: impl Fn(&Ran) -> bool) -> BTreeMap<&TestRef, Ran> {
    let tests = profile.tests.iter().map(|test| (test.method_id(), ran_as(test)));
    tests.filter(|(_, ran)| is_wanted(ran)).collect()
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Point {
    Line { file: String, line: u32 },
    Branch { method: String, number: u32 },
}

impl fmt::Display for Point {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Line { file, line } => write!(out, "{file}:{line}"),
            Self::Branch { method, .. } => write!(out, "a branch of {method}"),
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Observed {
    /// How many of each test's cases passed.
    pub passes: BTreeMap<Ran, usize>,
    pub covered: BTreeSet<Point>,
}

impl Observed {
    pub fn of(profile: &Profile) -> Self {
        let mut observed = Self::default();
        for test in &profile.tests {
            *observed.passes.entry(ran_as(test)).or_default() += usize::from(test.outcome == Outcome::Pass);
        }
        for method in &profile.methods {
            observed.covered.extend(method.covered.iter().flat_map(|trace| points(profile, method, trace)));
        }
        observed
    }

    /// Adds what another run of the same code showed.
    pub fn add(&mut self, other: Self) {
        for (test, passes) in other.passes {
            let most = self.passes.entry(test).or_default();
            *most = passes.max(*most);
        }
        self.covered.extend(other.covered);
    }

    /// Keeps only what another run of the same code showed too.
    pub fn keep_steady(&mut self, other: &Self) {
        for (test, passes) in &mut self.passes {
            *passes = other.passes.get(test).map_or(*passes, |&there| there.min(*passes));
        }
        self.covered.retain(|point| other.covered.contains(point));
    }
}

/// Whether two profiles are of the same classes, so that only chance can make them differ.
pub(super) fn have_same_classes(one: &Profile, other: &Profile) -> bool {
    let classes = |profile| of_role(profile, Role::Program).chain(of_role(profile, Role::Test));
    classes(one).eq(classes(other))
}

fn of_role(profile: &Profile, role: Role) -> impl Iterator<Item = &[u8]> {
    profile.classes.iter().filter(move |class| class.role == role).map(|class| &class.bytes[..])
}

/// What each of the wanted tests covered.
pub(super) fn covered_by(profile: &Profile, is_wanted: impl Fn(&Ran) -> bool) -> BTreeMap<Ran, BTreeSet<Point>> {
    let mut covered = BTreeMap::<Ran, BTreeSet<Point>>::new();
    for test in profile.tests.iter().filter(|test| is_wanted(&ran_as(test))) {
        let calls = test.calls.iter();
        let own = calls.flat_map(|call| points(profile, profile.method(call.method), profile.trace(call.trace)));
        covered.entry(ran_as(test)).or_default().extend(own);
    }
    covered
}

fn points<'p>(profile: &'p Profile, method: &'p Method, trace: &'p Trace) -> impl Iterator<Item = Point> + 'p {
    let file = &profile.files[method.file as usize].path;
    let lines = trace.line_numbers().map(|line| Point::Line { file: file.clone(), line });
    lines.chain(trace.branches.iter().map(|&number| Point::Branch { method: method.id.clone(), number }))
}
