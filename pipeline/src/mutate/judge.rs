//! Gives mutants their statuses.

use suitescope_builds::Builder;
use suitescope_builds::Options;
use suitescope_mutants::Mutation;
use suitescope_profile::Profile;

use super::answer::answer;
use super::engine;
use super::error::Error;
use super::request::{Progress, Request};
use crate::results::{Kept, Results};
use crate::run;

/// Judges the wanted mutants by the wanted tests. The folder's stored result stays as it is.
pub fn judge(request: &Request, results: &Results, builder: &Builder) -> Result<Mutation, Error> {
    Ok(answer(&engine::find(request, results, builder)?, request))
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
    mutation.save(results)?;
    Ok(mutation)
}
