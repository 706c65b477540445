//! `covering`: the tests that ran a line or a method.

use std::collections::BTreeSet;

use suitescope_output::read as json;
use suitescope_profile::{Found, MethodIndex, ProfileFile, Role, StoreError};

use crate::context::{Context, only};
use crate::terminal::{say, text, warn};

/// List the tests that ran a line or a method
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  suitescope covering Cart.java:12\n  suitescope covering 'Cart#add'")]
pub struct Covering {
    /// FILE:LINE, or a method's id; for either, a unique ending will do
    #[arg(value_name = "FILE:LINE|METHOD")]
    what: String,
}

impl Covering {
    pub fn run(self, context: &Context) -> anyhow::Result<()> {
        let profile = context.profile()?;
        let place = self.what.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse::<u32>().ok()?)));
        let (name, mut methods) = match place {
            Some((file, _)) => {
                only(find_file(&profile, file)?, "program file", file, "`suitescope coverage` lists them")?
            }
            None => only(
                profile.find_method(&self.what)?,
                "program method",
                &self.what,
                "write it as Class#method, or give FILE:LINE",
            )?,
        };
        let line = place.map(|(_, line)| line);
        if let Some(line) = line {
            let all = methods
                .iter()
                .map(|&index| Ok((index, profile.methods.get(index)?)))
                .collect::<Result<Vec<_>, StoreError>>()?;
            methods = all
                .iter()
                .filter(|(_, method)| method.lines.iter().any(|own| own.number == line))
                .map(|&(index, _)| index)
                .collect();
            if methods.is_empty() {
                warn(format_args!("{name}:{line} has no code that is measured"));
            }
        }

        let mut rows = BTreeSet::new();
        for method in methods {
            for &(row, trace) in profile.callers.get(method)? {
                if line.is_none() || profile.traces.get(trace)?.line_numbers().any(|covered| Some(covered) == line) {
                    rows.insert(row);
                }
            }
        }
        let tests =
            rows.into_iter().map(|row| Ok(profile.tests.get(row)?.id.as_str())).collect::<Result<_, StoreError>>()?;
        let answer = json::Covering { tests };
        Ok(context.answer(&answer, |out| {
            if answer.tests.is_empty() {
                say("No test ran it. Static initialisers and class-level fixtures belong to no test.");
            }
            answer.tests.iter().try_for_each(|test| writeln!(out, "{}", text(test)))
        })?)
    }
}

/// Takes the file's id, an ending of it such as `Cart.java`, or a longer path such as `src/main/java/shop/Cart.java`.
fn find_file(profile: &ProfileFile, typed: &str) -> Result<Found<MethodIndex>, StoreError> {
    let exact = profile.files.partition_point(|file| file.path.as_str() < typed)?;
    if let Some(file) = profile.files.get(exact).ok().filter(|file| file.path == typed && file.role == Role::Program) {
        return Ok(Ok((file.path.clone(), file.methods.clone())));
    }
    let ends_with = |long: &str, short: &str| long.strip_suffix(short).is_some_and(|head| head.ends_with('/'));
    let mut files = profile.files.all()?;
    files.retain(|file| file.role == Role::Program && (ends_with(&file.path, typed) || ends_with(typed, &file.path)));
    let longest_inside = files.iter().filter(|file| ends_with(typed, &file.path)).max_by_key(|file| file.path.len());
    Ok(match longest_inside.or(files.first().filter(|_| files.len() == 1)) {
        Some(file) => Ok((file.path.clone(), file.methods.clone())),
        None => Err(files.into_iter().map(|file| file.path).collect()),
    })
}
