//! `export`: the profile, or its mutants, in another tool's format. The formats are listed in `suitescope_output::export`.

use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::bail;
use suitescope_mutants::Mutation;
use suitescope_output::export::{self, AnyFormat, MutantExport, MutantFormat};
use suitescope_output::report::scope_notes;
use suitescope_pipeline::results::Kept;
use suitescope_profile::Profile;

use crate::context::Context;
use crate::error::Usage;
use crate::terminal::{count, text, warn};

/// Write the profile or its mutants for another tool
#[derive(clap::Args)]
#[command(after_help = "Example:\n  suitescope export jacoco-xml --output coverage.xml")]
pub struct Export {
    format: AnyFormat,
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
        let base = std::env::current_dir()?;
        match self.format {
            AnyFormat::OfProfile(format) => {
                let profile = context.profile()?.load()?;
                if format.holds_coverage() {
                    warn_of_unmeasured(&profile);
                }
                deliver(context, output.as_deref(), |out| export::write(format, &profile, &base, out))
            }
            AnyFormat::OfMutants(format) => {
                let (profile, mutation) = load_mutants(context)?;
                if format == MutantFormat::PitMatrixXml && !mutation.is_matrix {
                    bail!("each mutant was tried only until a test killed it; run `suitescope mutate --matrix` first");
                }
                let export = MutantExport::new(format, &profile, &mutation);
                scope_notes(&mutation.scope).iter().for_each(|note| warn(format_args!("{}", text(note))));
                if let missing @ [first, ..] = &export.missing_sources()[..] {
                    let files = count(missing.len(), "source file");
                    warn(format_args!(
                        "the export has blank lines for {files} ({first}); run `suitescope mutate` again"
                    ));
                }
                deliver(context, output.as_deref(), |out| export.write(&base, out))
            }
        }
    }
}

fn load_mutants(context: &Context) -> anyhow::Result<(Profile, Mutation)> {
    let Some(mutation) = Mutation::load(&context.dir)? else {
        let dir = context.dir.display();
        bail!("there are no mutants in {dir}; run `suitescope mutate` first, or name its folder with --dir");
    };
    let profile = context.profile()?.load()?;
    if !mutation.fits(&profile) {
        bail!("the mutants are of other code than the last run; run `suitescope mutate` again");
    }
    Ok((profile, mutation))
}

/// To the file, or else to stdout.
fn deliver(
    context: &Context,
    output: Option<&Path>,
    write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
) -> anyhow::Result<()> {
    let Some(path) = output else {
        let mut out = BufWriter::new(io::stdout().lock());
        write(&mut out)?;
        return Ok(out.flush()?);
    };
    suitescope_output::file::write(path, write)?;
    let path = path.to_string_lossy();
    Ok(context.answer(&serde_json::json!({"output": path}), |out| writeln!(out, "Wrote {}", text(&path)))?)
}

fn warn_of_unmeasured(profile: &Profile) {
    let unmeasured = profile.methods.iter().filter(|method| method.unmeasured.is_some()).count();
    if unmeasured > 0 {
        let methods = count(unmeasured, "unmeasured method");
        warn(format_args!("the export leaves out {methods}; `suitescope coverage` says why"));
    }
}
