//! What a command has at hand for its runs.

use std::path::Path;

use suitescope_builds::{Builder, Options};

use crate::results::{BUILDS, Error, Results};

/// What every run needs.
pub struct Tools<'a> {
    pub agent: &'a Path,
    pub results: &'a Results,
    pub builder: &'a Builder,
    /// The most receivers to count per method and test.
    pub receivers: u32,
}

/// A builder that keeps its files with these results.
pub fn builder(results: &Results, options: Options) -> Result<Builder, Error> {
    Ok(Builder::new(results.subfolder(BUILDS)?, options))
}
