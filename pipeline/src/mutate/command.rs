//! The whole of `mutate`: brings the profile up to date, judges the mutants in scope, and stores the answer.

use suitescope_builds::changes::Changes;
use suitescope_classfile::{ClassFilter, class_in};
use suitescope_mutants::{Mutant, Mutation, Scope, Shard};
use suitescope_profile::{InputKind, Profile, Role, content_hash};

use super::error::Error;
use super::judge::judge;
use super::request::{Progress, Request};
use super::since::Since;
use crate::record::AgentOptions;
use crate::results::Kept;
use crate::run::{self, Tools, run_impacted, run_version};

pub struct Options<'a> {
    pub scope: Scope,
    pub is_matrix: bool,
    /// The most JVMs at once; by default, one for each core.
    pub jobs: Option<usize>,
    pub on_progress: &'a (dyn Fn(Progress) + Sync),
}

/// Gives the answer, with the profile that it is for.
pub fn mutate(options: &Options, recording: &run::Request, tools: &Tools) -> Result<(Mutation, Profile), Error> {
    Mutation::check_replaceable(tools.results)?;
    if let Some((folder, revision)) = recording.version.folder().zip(options.scope.since.as_ref()) {
        // A mistyped revision should not have to wait for the build.
        Changes::since(folder, revision)?;
    }
    let stored = tools.results.stored().and_then(|file| file.load().ok());
    let profile = match stored.filter(|profile| measures_the_same(profile, &recording.options)) {
        Some(_) => run_impacted(recording, tools)?.0.profile,
        None => run_version(recording, tools)?.profile,
    };
    let Options { scope, is_matrix, jobs, on_progress } = options;
    let all = Request::new(&profile.run.build, &profile);
    let all = Request { is_matrix: *is_matrix, remembers: true, jobs: jobs.unwrap_or(all.jobs), on_progress, ..all };
    let since = scope.since.as_ref().map(|revision| Since::new(revision, &all, recording, tools)).transpose()?;
    let wants_mutant = |mutant: &Mutant| {
        (scope.operators.is_empty() || scope.operators.contains(&mutant.operator))
            && scope.shard.is_none_or(|shard| holds(shard, mutant))
            && since.as_ref().is_none_or(|since| since.keeps(mutant))
    };
    let mut mutation = judge(&Request { wants_mutant: &wants_mutant, ..all }, tools.results, tools.builder)?;
    mutation.scope = scope.clone();
    mutation.notices.extend(since.and_then(|since| since.doubt));
    mutation.save(tools.results)?;
    Ok((mutation, profile))
}

/// Whether it was recorded with today's `--include` and `--exclude`, which also choose the classes to mutate.
fn measures_the_same(profile: &Profile, options: &AgentOptions) -> bool {
    let filter = ClassFilter::new(&options.include, &options.exclude);
    let unmeasured = profile.run.inputs.iter().filter(|input| input.kind == InputKind::UnmeasuredClass);
    profile.classes.iter().all(|class| class.role != Role::Program || filter.admits(&class.name))
        && unmeasured.filter_map(|input| class_in(&input.name)).all(|class| !filter.admits(&class))
}

/// By the id alone, so that shards agree whatever else they know, and a slow class is spread over all.
fn holds(shard: Shard, mutant: &Mutant) -> bool {
    u128::from_be_bytes(content_hash(mutant.id.as_bytes())) % shard.count as u128 == shard.index as u128 - 1
}
