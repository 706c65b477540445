//! Compares consecutive versions: builds each, makes the four runs of each pair, and classifies its tests.

use std::ops::Range;
use std::path::Path;
use std::time::Duration;

use suitescope_builds::Version;
use suitescope_classifier::{Evolution, Pair, Shard};
use suitescope_os::interrupt;

use super::cache::Cache;
use super::error::Error;
use super::pair::{self, Built, Comparison};
use super::shard::Share;
use super::store::{check_replaceable, save};
use crate::run::Tools;
use crate::threads::joined;

/// The classifier recurses over syntax trees, and generated tests can nest very deeply.
const STACK_SIZE: usize = 256 << 20;

pub struct Request<'a> {
    /// As the user typed them; at least two.
    pub versions: &'a [String],
    /// In place of the default limits.
    pub timeout: Option<Duration>,
    pub share: Option<Share>,
}

#[derive(Clone, Debug)]
pub enum Event {
    /// `done` is the share of all the work, from 0 to 1.
    Progress { done: f64, activity: String },
    /// A version cannot be built, or a pair cannot be run. The other pairs go on.
    Failed(String),
}

type OnEvent<'a> = &'a (dyn Fn(Event) + Sync);

/// Compares the pairs, and stores the result unless every pair failed. An interruption keeps all finished work cached.
pub fn evolve(request: &Request, tools: &Tools, on_event: OnEvent) -> Result<Evolution, Error> {
    check_replaceable(tools.results)?;
    let evolution = std::thread::scope(|scope| {
        let worker = std::thread::Builder::new().stack_size(STACK_SIZE);
        let worker = worker.spawn_scoped(scope, || compare_all(request, tools, on_event));
        joined(worker.map_err(Error::at(Path::new("a new thread")))?)
    })?;
    if evolution.shard.is_some() || evolution.pairs.iter().any(|pair| pair.error.is_none()) {
        save(tools.results, &evolution)?;
    }
    Ok(evolution)
}

fn compare_all(request: &Request, tools: &Tools, on_event: OnEvent) -> Result<Evolution, Error> {
    let pair_count = request.versions.len().saturating_sub(1);
    let range: Range<usize> = request.share.map_or(0..pair_count, |share| share.of(pair_count));
    let report = |error: &dyn std::fmt::Display| {
        interrupt::check().map_err(suitescope_builds::Error::from)?;
        on_event(Event::Failed(error.to_string()));
        Ok::<_, Error>(error.to_string())
    };
    // A mistyped version is named before any work starts.
    let mut versions = Vec::new();
    for typed in request.versions.get(range.start..=range.end).filter(|_| !range.is_empty()).unwrap_or_default() {
        versions.push(match Version::parse(typed) {
            Ok(version) => (version.name().to_owned(), Ok(version)),
            Err(error) => (typed.clone(), Err(report(&error)?)),
        });
    }
    let cache = Cache::open(tools)?;
    let (mut pairs, mut latest) = (Vec::new(), None::<(usize, Result<Built, String>)>);
    for (position, [(old, from), (new, to)]) in versions.array_windows().enumerate() {
        let progress = |done: f64, activity: &str| {
            let done = (position as f64 + done) / range.len() as f64;
            on_event(Event::Progress { done, activity: format!("{old} to {new}: {activity}") });
        };
        let build = |version: &Version, done: f64| match Built::new(version, tools.builder, &|step| {
            progress(done, &step.to_string())
        }) {
            Ok(built) => Ok(Ok(built)),
            Err(error) => report(&error).map(Err),
        };
        let pair = match (from, to) {
            (Err(error), _) | (_, Err(error)) => Pair::failed(error.clone()),
            (Ok(from), Ok(to)) => {
                let known = latest.take().filter(|(index, _)| *index == position);
                let from = known.map_or_else(|| build(from, 0.0), |(_, built)| Ok(built))?;
                match (&from, &latest.insert((position + 1, build(to, pair::BUILT / 2.0)?)).1) {
                    (Err(error), _) | (_, Err(error)) => Pair::failed(error.clone()),
                    (Ok(old), Ok(new)) => {
                        let comparison =
                            Comparison { tools, cache: &cache, timeout: request.timeout, progress: &progress };
                        comparison.of(old, new).or_else(|error| report(&error).map(Pair::failed))?
                    }
                }
            }
        };
        pairs.push(Pair { old: old.clone(), new: new.clone(), ..pair });
    }
    Ok(Evolution { shard: request.share.map(|share| describe(share, request, tools)), pairs })
}

/// Paths are left out, as they may differ from machine to machine.
fn describe(Share { index, count }: Share, request: &Request, tools: &Tools) -> Shard {
    let portable = |typed: &String| {
        let path = Path::new(typed);
        path.file_name().filter(|_| path.is_absolute()).map_or(typed.clone(), |name| name.to_string_lossy().into())
    };
    let given = tools.builder.options();
    let includes = given.test_include.iter().map(|glob| format!("--test-include {glob}"));
    let excludes = given.test_exclude.iter().map(|glob| format!("--test-exclude {glob}"));
    let timeout = request.timeout.map(|timeout| format!("--timeout {}", timeout.as_secs_f64()));
    let options = includes.chain(excludes).chain(timeout).collect();
    Shard { index, count, versions: request.versions.iter().map(portable).collect(), options }
}
