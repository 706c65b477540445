//! The option that says when two tests are close.

use suitescope_surgeon::DEFAULT_THRESHOLD;

#[derive(clap::Args)]
pub struct Threshold {
    /// The similarity, from 0 to 1, at which two tests are close
    #[arg(long, default_value_t = DEFAULT_THRESHOLD, value_name = "X", value_parser = parse, allow_negative_numbers = true)]
    pub threshold: f64,
}

fn parse(typed: &str) -> Result<f64, &'static str> {
    typed.parse().ok().filter(|value| (0.0..=1.0).contains(value)).ok_or("give a number from 0 to 1, such as 0.8")
}
