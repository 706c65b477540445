//! Joins the results folders of several machines: the shards of `evolve`, and the parts of a test run.

use std::path::PathBuf;

use suitescope_classifier::Evolution;
use suitescope_collector::merge::{self, Conflict};
use suitescope_profile::Profile;

use crate::evolve;
use crate::results::{self, Results};

#[derive(Debug, thiserror::Error)]
pub enum Error {
    #[error(transparent)]
    Results(#[from] results::Error),
    #[error(transparent)]
    Evolve(#[from] evolve::Error),
    #[error("{} holds no results\nhint: name folders that `run` or `evolve` wrote with --dir; a job may have failed before it saved any", .0.display())]
    Empty(PathBuf),
    #[error("{} and {} ran different builds of {class}\nhint: merge only runs of one commit, compiled by one JDK", first.display(), second.display())]
    OtherBuild { class: String, first: PathBuf, second: PathBuf },
    #[error("{} and {} were run with different --receivers\nhint: give every part the same", .0.display(), .1.display())]
    ReceiverCap(PathBuf, PathBuf),
}

/// What the folders hold together. At least one of the two is there.
pub struct Merged {
    pub profile: Option<Profile>,
    pub evolution: Option<Evolution>,
}

impl Merged {
    /// `on_wait` is called when another command has one of the folders.
    pub fn of(folders: &[PathBuf], on_wait: impl Fn()) -> Result<Self, Error> {
        let (mut run_folders, mut profiles, mut shards) = (Vec::new(), Vec::new(), Vec::new());
        for folder in folders {
            let shard = evolve::load_from(folder)?;
            match Results::profile_in(folder, &on_wait) {
                Err(results::Error::NoProfile(_)) if shard.is_none() => return Err(Error::Empty(folder.clone())),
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
        Ok(Self { profile, evolution })
    }

    pub fn save(&self, results: &Results) -> Result<(), Error> {
        // Neither half is saved if the other would be refused.
        if self.evolution.is_some() {
            evolve::check_replaceable(results)?;
        }
        if let Some(profile) = &self.profile {
            results.replace(profile, &[])?;
        }
        if let Some(evolution) = &self.evolution {
            evolve::save(results, evolution)?;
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
