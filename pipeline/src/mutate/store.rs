//! Where the results folder keeps the last answer.

use suitescope_mutants::Mutation;

use crate::results::Kept;

impl Kept for Mutation {
    const FILE: &'static str = "mutate/result.json";
    const MADE_BY: &'static str = "suitescope mutate";
}
