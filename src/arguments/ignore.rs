//! `--ignore`, for the commands that select tests.

use suitescope_builds::Settings;

#[derive(clap::Args)]
pub struct IgnoreArgs {
    /// A resource, project file or library whose changes select no test, such as 'version.txt'; repeatable
    #[arg(long, value_name = "GLOB", value_parser = clap::builder::NonEmptyStringValueParser::new())]
    ignore: Vec<String>,
}

impl IgnoreArgs {
    pub fn globs(&self, settings: &Settings) -> Vec<String> {
        [&settings.ignore[..], &self.ignore].concat()
    }
}
