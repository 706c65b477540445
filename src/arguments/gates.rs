//! The options by which `evolve` and `merge` end: the summary, the Markdown file, and the exit code that the rules give.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
use suitescope_classifier::{Evolution, Rule};
use suitescope_output::evolve::{Judged, markdown, without_sources};
use suitescope_output::file;

use crate::context::Context;
use crate::error::FINDING;
use crate::terminal::{say_error, warn};

#[derive(clap::Args)]
pub struct GateArgs {
    /// Exit with 3 if this happened in any pair; repeatable
    #[arg(long, value_name = "RULE", value_parser = rule_parser(), value_delimiter = ',')]
    fail_on: Vec<Rule>,
    /// Also write a summary that fits a pull request's comment
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// List every changed test, line and mutant
    #[arg(long)]
    pub all: bool,
}

fn rule_parser() -> impl TypedValueParser<Value = Rule> {
    let described = |rule: Rule| {
        PossibleValue::new(rule.as_str()).help(match rule {
            Rule::CoverageLost => "a test was deleted or skipped, and no passing test covers some of its branches",
            Rule::HardToFix => "a test was deleted or skipped, and would fail on the new program",
            Rule::Regression => "a test that passed now fails, also when run alone",
            Rule::UntestedChange => "the program changed, and no added or modified test tells the two apart",
            Rule::Weakened => "a changed or deleted test killed a mutant that no test kills now; implies --mutants",
        })
    };
    let named = |name: String| Rule::ALL.into_iter().find(|rule| rule.as_str() == name).ok_or("no such rule");
    PossibleValuesParser::new(Rule::ALL.map(described)).try_map(named)
}

impl GateArgs {
    /// Whether an option was given that only a result of `evolve` can satisfy.
    pub fn needs_evolution(&self) -> bool {
        !self.fail_on.is_empty() || self.markdown.is_some()
    }

    pub fn needs_mutants(&self) -> bool {
        self.fail_on.contains(&Rule::Weakened)
    }

    /// `preface` writes whatever text comes before the summary. Missing results outweigh a broken rule.
    pub fn deliver(
        &self,
        evolution: Evolution,
        context: &Context,
        preface: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> anyhow::Result<ExitCode> {
        let evolution = without_sources(evolution);
        let summary = |out: &mut dyn Write| out.write_all(markdown(&evolution, &self.fail_on).as_bytes());
        let written = self.markdown.iter().try_for_each(|path| file::write(path, summary));
        let text = |out: &mut dyn Write| {
            preface(out).and_then(|()| crate::terminal::evolution::write(out, &evolution, &self.fail_on, self.all))
        };
        match context.answer(&Judged::of(&evolution), text) {
            // The exit code is the gate, whether or not anybody reads the summary.
            Err(error) if error.kind() == io::ErrorKind::BrokenPipe => {}
            other => other?,
        }
        written?;
        if context.json {
            for rule in self.fail_on.iter().filter(|&&rule| evolution.breaks(&[rule])) {
                warn(format_args!("--fail-on {} failed; `findings` in the JSON says where", rule.as_str()));
            }
        }
        Ok(self.exit_code(&evolution))
    }

    fn exit_code(&self, evolution: &Evolution) -> ExitCode {
        let gap = evolution.pairs.iter().flat_map(|pair| &pair.incomplete).next();
        match gap {
            Some(gap) if self.fail_on.is_empty() => warn(format_args!("the comparison is incomplete: {gap}")),
            Some(gap) => say_error(format_args!(
                "--fail-on cannot pass, as the comparison is incomplete: {gap}\n\
                 hint: remove the cause and run `evolve` again; it repeats only what was incomplete"
            )),
            None if self.needs_mutants() && evolution.is_conclusive() && !evolution.decides(Rule::Weakened) => {
                say_error(
                    "--fail-on weakened cannot pass, as no mutants were tried\nhint: give --mutants to `evolve` in every shard",
                )
            }
            None => {}
        }
        let is_undecided = self.fail_on.iter().any(|&rule| !evolution.decides(rule));
        if is_undecided || evolution.pairs.iter().any(|pair| pair.error.is_some()) {
            ExitCode::FAILURE
        } else if evolution.breaks(&self.fail_on) {
            FINDING.into()
        } else {
            ExitCode::SUCCESS
        }
    }
}
