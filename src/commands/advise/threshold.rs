//! The option that says when two tests are close.

use suitescope_surgeon::DEFAULT_THRESHOLD;

use crate::arguments::parse_share;

#[derive(clap::Args)]
pub struct Threshold {
    /// The similarity, from 0 to 1, at which two tests are close
    #[arg(long, default_value_t = DEFAULT_THRESHOLD, value_name = "X", value_parser = parse_share, allow_negative_numbers = true)]
    pub threshold: f64,
}
