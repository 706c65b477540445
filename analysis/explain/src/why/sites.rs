//! Numbers the lines of a program's methods. Unlike a line of a file, a *site* belongs to one method.

use std::ops::Range;

use suitescope_profile::{Line, MethodIndex, Profile, TraceIndex};

pub(super) type Site = u32;

pub(super) struct Sites<'p> {
    profile: &'p Profile,
    /// By method, and one more for the end. An unmeasured method has one site, which stands for all of it.
    first: Vec<Site>,
}

impl<'p> Sites<'p> {
    pub fn of(profile: &'p Profile) -> Self {
        let mut first = vec![0];
        for (index, method) in profile.methods.iter().enumerate() {
            first.push(first[index] + method.lines.len().max(method.unmeasured.is_some().into()) as Site);
        }
        Self { profile, first }
    }

    pub fn count(&self) -> usize {
        self.first[self.profile.methods.len()] as usize
    }

    /// Ascending, as their lines are.
    pub fn of_method(&self, method: MethodIndex) -> Range<Site> {
        self.first[method as usize]..self.first[method as usize + 1]
    }

    pub fn at(&self, method: MethodIndex, number: u32) -> Option<Site> {
        let place = self.profile.method(method).lines.binary_search_by_key(&number, |line| line.number).ok()?;
        Some(self.first[method as usize] + place as Site)
    }

    /// Those that ran in one trace of a method.
    pub fn covered(&self, method: MethodIndex, trace: TraceIndex) -> impl Iterator<Item = Site> {
        let whole = self.profile.method(method).lines.is_empty().then(|| self.of_method(method));
        let lines = self.profile.trace(trace).lines.iter().filter_map(move |&(number, _)| self.at(method, number));
        lines.chain(whole.into_iter().flatten())
    }

    pub fn method(&self, site: Site) -> MethodIndex {
        self.first.partition_point(|&first| first <= site) as MethodIndex - 1
    }

    /// `None` for an unmeasured method's.
    pub fn line(&self, site: Site) -> Option<&'p Line> {
        let method = self.method(site);
        self.profile.method(method).lines.get((site - self.first[method as usize]) as usize)
    }
}
