//! `suitescope export`.

use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use suitescope_output::export::{self, Format};

use crate::context::Context;
use crate::error::Usage;
use crate::terminal::{count, text, warn};

/// Write the profile for another tool
#[derive(clap::Args)]
#[command(after_help = "Example:\n  suitescope export jacoco-xml --output coverage.xml")]
pub struct Export {
    format: Name,
    /// The file to write [default: stdout]
    #[arg(long, short, value_name = "FILE")]
    output: Option<PathBuf>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Name {
    /// Coverage, as JaCoCo reports it
    JacocoXml,
    /// Coverage, as Cobertura reports it
    Cobertura,
    /// Coverage, as an LCOV tracefile
    Lcov,
    /// Each test's lines, as Teamscale's testwise JSON
    Testwise,
    /// Each test's outcome and time
    JunitXml,
    /// Each test's calls and receivers, by method
    Csv,
}

impl Export {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let output = self.output.filter(|path| path.as_os_str() != "-");
        if context.json && output.is_none() {
            return Err(Usage("--json and the export would both go to stdout; name a file with --output".into()).into());
        }
        let profile = context.profile()?.load()?;
        let format = match self.format {
            Name::JacocoXml => Format::JacocoXml,
            Name::Cobertura => Format::Cobertura,
            Name::Lcov => Format::Lcov,
            Name::Testwise => Format::Testwise,
            Name::JunitXml => Format::JunitXml,
            Name::Csv => Format::Csv,
        };
        let unmeasured = profile.methods.iter().filter(|method| method.unmeasured.is_some()).count();
        if unmeasured > 0 && !matches!(format, Format::JunitXml | Format::Csv) {
            warn(format_args!(
                "the export leaves out {}; `suitescope coverage` says why",
                count(unmeasured, "unmeasured method")
            ));
        }
        let base = std::env::current_dir()?;
        let write = |out: &mut dyn Write| export::write(format, &profile, &base, out);
        let Some(path) = output else {
            let mut out = BufWriter::new(io::stdout().lock());
            return Ok(write(&mut out).and_then(|()| out.flush())?);
        };
        suitescope_output::file::write(&path, write)?;
        let path = path.to_string_lossy();
        Ok(context.answer(&serde_json::json!({"output": path}), |out| writeln!(out, "Wrote {}", text(&path)))?)
    }
}
