//! `export`: the profile in another tool's format. The formats are listed in `suitescope_output::export`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use suitescope_output::export::{self, Format};
use suitescope_profile::Profile;

use crate::context::Context;
use crate::error::Usage;
use crate::terminal::{count, text, warn};

/// Write the profile for another tool
#[derive(clap::Args)]
#[command(after_help = "Example:\n  suitescope export jacoco-xml --output coverage.xml")]
pub struct Export {
    format: Format,
    /// The file to write [default: stdout]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

impl Export {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let output = self.output.filter(|path| path.as_os_str() != "-");
        if context.json && output.is_none() {
            return Err(Usage("--json and the export would both go to stdout; name a file with --output".into()).into());
        }
        let profile = context.profile()?.load()?;
        if self.format.holds_coverage() {
            warn_of_unmeasured(&profile);
        }
        let base = std::env::current_dir()?;
        let write = |out: &mut dyn Write| export::write(self.format, &profile, &base, out);
        let Some(path) = output else {
            let mut out = BufWriter::new(io::stdout().lock());
            write(&mut out)?;
            return Ok(out.flush()?);
        };
        suitescope_output::file::write(&path, write)?;
        let path = path.to_string_lossy();
        Ok(context.answer(&serde_json::json!({"output": path}), |out| writeln!(out, "Wrote {}", text(&path)))?)
    }
}

fn warn_of_unmeasured(profile: &Profile) {
    let unmeasured = profile.methods.iter().filter(|method| method.unmeasured.is_some()).count();
    if unmeasured > 0 {
        let methods = count(unmeasured, "unmeasured method");
        warn(format_args!("the export leaves out {methods}; `suitescope coverage` says why"));
    }
}
