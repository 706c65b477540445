//! What is to be judged, and how far that has come.

use std::thread;

use suitescope_mutants::Mutant;
use suitescope_profile::{Build, Profile, TestRef};

#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// Its programs are mutated, and each module's tests run on that module's class path. So a cross run's build puts
    /// one version's tests on the other's mutants.
    pub build: &'a Build,
    /// A run of that build. It says which tests pass, and which of the program's classes count.
    pub profile: &'a Profile,
    pub wants_mutant: &'a (dyn Fn(&Mutant) -> bool + Sync),
    /// Is asked about each test method, by its id in the profile. The answer knows no other tests.
    pub wants_test: &'a (dyn Fn(&TestRef) -> bool + Sync),
    /// Whether to go on after a mutant's first killer.
    pub is_matrix: bool,
    /// Whether to use and renew what the results folder remembers. That is of one version, so others should not.
    pub remembers: bool,
    /// The most JVMs at once.
    pub jobs: usize,
    pub on_progress: &'a (dyn Fn(Progress) + Sync),
}

impl<'a> Request<'a> {
    /// The matrix of all mutants and all tests, on every core, with nothing remembered.
    pub fn new(build: &'a Build, profile: &'a Profile) -> Self {
        Self {
            build,
            profile,
            wants_mutant: &|_| true,
            wants_test: &|_| true,
            is_matrix: true,
            remembers: false,
            jobs: thread::available_parallelism().map_or(1, usize::from),
            on_progress: &|_| {},
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Progress {
    /// A module's tests run alone with no mutant, to show what each reaches.
    Surveying { done: usize, total: usize },
    /// In mutants. `remembered` of those that are done needed no test to run.
    Judging { done: usize, total: usize, remembered: usize },
}
