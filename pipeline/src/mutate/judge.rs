//! Gives mutants their statuses.

use suitescope_builds::Builder;
use suitescope_builds::Options;
use suitescope_mutants::Mutation;
use suitescope_profile::Profile;

use super::error::Error;
use super::request::{Progress, Request};
use crate::results::Results;
use crate::run;

/// Judges the wanted mutants by the wanted tests. The folder's stored result stays as it is.
pub fn judge(_: &Request, _: &Results, _: &Builder) -> Result<Mutation, Error> {
    Err(Error::Unbuilt("the engine is not built yet".into()))
}

/// The whole matrix for the folder's own profile, which becomes its stored result. What is remembered is not redone.
pub fn matrix(
    profile: &Profile,
    results: &Results,
    on_progress: &(dyn Fn(Progress) + Sync),
) -> Result<Mutation, Error> {
    let builder = run::builder(results, Options::default())?;
    let request = Request { remembers: true, on_progress, ..Request::new(&profile.run.build, profile) };
    let mutation = judge(&request, results, &builder)?;
    crate::results::Kept::save(&mutation, results)?;
    Ok(mutation)
}
