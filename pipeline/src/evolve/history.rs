//! Compares consecutive versions: builds each, makes the four runs of each pair, and classifies its tests.

use std::collections::VecDeque;
use std::path::Path;
use std::time::Duration;

use suitescope_builds::{Step, Version};
use suitescope_classifier::{Evolution, Pair, Shard};
use suitescope_os::interrupt;

use super::built::Built;
use super::cache::Cache;
use super::error::Error;
use super::pair::{self, Comparison};
use super::shard::Share;
use crate::results::Kept;
use crate::run::Tools;

/// The classifier recurses over syntax trees, and generated tests can nest very deeply.
const STACK_SIZE: usize = 256 << 20;
/// Each reserves such a stack, and clusters limit a job's address space.
const MOST_THREADS: usize = 8;

pub struct Request<'a> {
    /// As the user typed them; at least two.
    pub versions: &'a [String],
    /// In place of the default limits.
    pub timeout: Option<Duration>,
    pub share: Option<Share>,
    /// Whether to work out the mutants that each changed test loses or gains.
    pub with_mutants: bool,
}

#[derive(Clone, Debug)]
pub enum Event {
    /// `done` is the share of all the work, from 0 to 1. `tally` counts within the step, and may be empty.
    Progress { done: f64, step: String, tally: String },
    /// A version cannot be built, or a pair cannot be run. The other pairs go on.
    Failed(String),
}

type OnEvent<'a> = &'a (dyn Fn(Event) + Sync);

/// Compares the pairs, and stores the result unless every pair failed. An interruption keeps all finished work cached.
pub fn evolve(request: &Request, tools: &Tools, on_event: OnEvent) -> Result<Evolution, Error> {
    Evolution::check_replaceable(tools.results)?;
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let threads = rayon::ThreadPoolBuilder::new().stack_size(STACK_SIZE).num_threads(cores.min(MOST_THREADS)).build();
    let threads = threads.map_err(std::io::Error::other).map_err(Error::at(Path::new("a new thread")))?;
    let evolution = threads.install(|| History { request, tools, on_event }.compare_all())?;
    if evolution.shard.is_some() || evolution.pairs.iter().any(|pair| pair.error.is_none()) {
        evolution.save(tools.results)?;
    }
    Ok(evolution)
}

/// What a step gave, or the message of its failure, which spoils only the pairs that need it.
type Tried<T> = Result<T, String>;

/// A version of the history.
struct Stop {
    name: String,
    version: Tried<Version>,
    /// Made when the first of its two pairs needs it.
    built: Option<Tried<Built>>,
}

struct History<'a> {
    request: &'a Request<'a>,
    tools: &'a Tools<'a>,
    on_event: OnEvent<'a>,
}

impl History<'_> {
    fn compare_all(&self) -> Result<Evolution, Error> {
        // A mistyped version is named before any work starts.
        let mut stops: VecDeque<Stop> =
            self.own_versions().iter().map(|it| self.parse(it)).collect::<Result<_, _>>()?;
        let pair_count = stops.len().saturating_sub(1);
        let cache = Cache::open(self.tools)?;
        let Request { timeout, with_mutants, .. } = *self.request;
        let mut pairs = Vec::new();
        while let Some(mut old) = stops.pop_front()
            && let Some(new) = stops.front_mut()
        {
            let (old_name, new_name, position) = (old.name.clone(), new.name.clone(), pairs.len());
            let progress = |done: f64, step: &str, tally: String| {
                let done = (position as f64 + done / pair::all_work(with_mutants)) / pair_count as f64;
                (self.on_event)(Event::Progress { done, step: format!("{old_name} to {new_name}: {step}"), tally });
            };
            let comparison =
                Comparison { tools: self.tools, cache: &cache, timeout, with_mutants, progress: &progress };
            let pair = self.compare(&comparison, &mut old, new)?.unwrap_or_else(Pair::failed);
            pairs.push(Pair { old: old_name, new: new_name, ..pair });
        }
        Ok(Evolution { shard: self.request.share.map(|share| describe(share, self.request, self.tools)), pairs })
    }

    /// All, or those of this shard's pairs.
    fn own_versions(&self) -> &[String] {
        let Request { versions, share, .. } = self.request;
        let pair_count = versions.len().saturating_sub(1);
        let pairs = share.map_or(0..pair_count, |share| share.of(pair_count));
        if pairs.is_empty() { &[] } else { &versions[pairs.start..=pairs.end] }
    }

    fn parse(&self, typed: &str) -> Result<Stop, Error> {
        let version = self.tried(Version::parse(typed).map_err(Error::from))?;
        Ok(Stop { name: version.as_ref().map_or(typed, Version::name).into(), version, built: None })
    }

    fn compare(&self, comparison: &Comparison, old: &mut Stop, new: &mut Stop) -> Result<Tried<Pair>, Error> {
        if let (Err(message), _) | (_, Err(message)) = (&old.version, &new.version) {
            return Ok(Err(message.clone()));
        }
        let old = self.build(old, &|step| (comparison.progress)(0.0, &step.to_string(), String::new()))?;
        let new =
            self.build(new, &|step| (comparison.progress)(pair::BUILT / 2.0, &step.to_string(), String::new()))?;
        match (old, new) {
            (Ok(old), Ok(new)) => self.tried(comparison.of(old, new)),
            (Err(message), _) | (_, Err(message)) => Ok(Err(message.clone())),
        }
    }

    fn build<'s>(&self, stop: &'s mut Stop, on_step: &dyn Fn(Step)) -> Result<&'s Tried<Built>, Error> {
        let built = match (stop.built.take(), &stop.version) {
            (Some(built), _) => built,
            (None, Ok(version)) => self.tried(Built::new(version, self.tools.builder, on_step))?,
            (None, Err(message)) => Err(message.clone()),
        };
        Ok(stop.built.insert(built))
    }

    /// Reports a failure and lets the other pairs go on, unless it came of an interruption.
    fn tried<T>(&self, result: Result<T, Error>) -> Result<Tried<T>, Error> {
        if let Err(error) = &result {
            interrupt::check().map_err(suitescope_builds::Error::from)?;
            (self.on_event)(Event::Failed(error.to_string()));
        }
        Ok(result.map_err(|error| error.to_string()))
    }
}

/// Paths are left out, as they may differ from machine to machine.
fn describe(Share { index, count }: Share, request: &Request, tools: &Tools) -> Shard {
    let portable = |typed: &String| {
        let path = Path::new(typed);
        match path.file_name() {
            Some(name) if path.is_absolute() => name.to_string_lossy().into(),
            _ => typed.clone(),
        }
    };
    let given = tools.builder.options();
    let includes = given.test_include.iter().map(|glob| format!("--test-include {glob}"));
    let excludes = given.test_exclude.iter().map(|glob| format!("--test-exclude {glob}"));
    let timeout = request.timeout.map(|timeout| format!("--timeout {}", timeout.as_secs_f64()));
    let mutants = request.with_mutants.then(|| "--mutants".into());
    let options = includes.chain(excludes).chain(timeout).chain(mutants).collect();
    Shard { index, count, versions: request.versions.iter().map(portable).collect(), options }
}
