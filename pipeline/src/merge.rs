//! Joins the results folders of several machines: the shards of `evolve` and `mutate`, and the parts of a test run.

use std::path::PathBuf;

use suitescope_classifier::Evolution;
use suitescope_collector::merge::{self, Conflict};
use suitescope_mutants::Mutation;
use suitescope_profile::Profile;

use crate::results::{self, Kept, Results};
use crate::{evolve, mutate};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Results(#[from] results::Error),
    #[error(transparent)]
    Evolve(#[from] evolve::Error),
    #[error(transparent)]
    Mutate(#[from] mutate::Error),
    #[error("{} holds no results\nhint: name folders that `run`, `evolve` or `mutate` wrote with --dir; a job may have failed before it saved any", .0.display())]
    Empty(PathBuf),
    #[error("{} and {} ran different builds of {class}\nhint: merge only runs of one commit, compiled by one JDK", first.display(), second.display())]
    OtherBuild { class: String, first: PathBuf, second: PathBuf },
    #[error("{} and {} were run with different --receivers\nhint: give every part the same", .0.display(), .1.display())]
    ReceiverCap(PathBuf, PathBuf),
}

/// What the folders hold together. At least one of the three is there.
pub struct Merged {
    pub profile: Option<Profile>,
    pub evolution: Option<Evolution>,
    pub mutation: Option<Mutation>,
    /// Whether some of several folders hold results of `mutate` that are no shards, and so were left out.
    pub has_unjoined_mutants: bool,
}

impl Merged {
    /// `on_wait` is called when another command has one of the folders.
    pub fn of(folders: &[PathBuf], on_wait: impl Fn()) -> Result<Self, Error> {
        let (mut run_folders, mut profiles, mut shards) = (Vec::new(), Vec::new(), Vec::new());
        let mut mutations = Vec::new();
        for folder in folders {
            let (shard, mutation) = (Evolution::load(folder)?, Mutation::load(folder)?);
            let has_no_other = shard.is_none() && mutation.is_none();
            mutations.extend(mutation);
            match Results::profile_in(folder, &on_wait) {
                Err(results::Error::NoProfile(_)) if has_no_other => return Err(Error::Empty(folder.clone())),
                Err(results::Error::NoProfile(_)) => {}
                file => {
                    profiles.push(file?.load().map_err(results::Error::from)?);
                    run_folders.push(folder.clone());
                }
            }
            if let Some(shard) = shard {
                shards.push((folder.clone(), shard));
            }
        }
        let evolution = if shards.is_empty() { None } else { Some(evolve::merge_shards(shards)?) };
        let profile = if profiles.is_empty() { None } else { Some(merge_profiles(&profiles, &run_folders)?) };
        let is_sharded = mutations.iter().any(|mutation| mutation.scope.shard.is_some());
        let is_joinable = is_sharded || (folders.len() == 1 && !mutations.is_empty());
        let has_unjoined_mutants = !is_joinable && !mutations.is_empty();
        if has_unjoined_mutants && profile.is_none() && evolution.is_none() {
            let problem = "they are no shards; give each `suitescope mutate` its own --shard I/N";
            return Err(mutate::Error::Shards(problem.into()).into());
        }
        let mutation = if is_joinable { Some(mutate::join(mutations)?) } else { None };
        Ok(Self { profile, evolution, mutation, has_unjoined_mutants })
    }

    pub fn save(&self, results: &Results) -> Result<(), Error> {
        // No part is saved if another would be refused.
        if self.evolution.is_some() {
            Evolution::check_replaceable(results)?;
        }
        if self.mutation.is_some() {
            Mutation::check_replaceable(results)?;
        }
        if let Some(profile) = &self.profile {
            results.replace(profile, &[])?;
        }
        if let Some(evolution) = &self.evolution {
            evolution.save(results)?;
        }
        if let Some(mutation) = &self.mutation {
            mutation.save(results)?;
        }
        Ok(())
    }
}

/// `folders` are where the profiles came from, by which a conflict is named.
fn merge_profiles(profiles: &[Profile], folders: &[PathBuf]) -> Result<Profile, Error> {
    merge::merge(profiles).map_err(|conflict| match conflict {
        Conflict::Class { name, first, second } => {
            Error::OtherBuild { class: name, first: folders[first].clone(), second: folders[second].clone() }
        }
        Conflict::ReceiverCap(other) => Error::ReceiverCap(folders[0].clone(), folders[other].clone()),
    })
}
