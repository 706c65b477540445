//! Runs the trials of `evolve --mutants`.

use suitescope_classifier::{Difference, Pair, Stage, Trial};
use suitescope_profile::{Build, Profile};

use super::error::Error;
use super::sources::BuildSources;
use crate::mutate::{self, Progress, Request};
use crate::run::Tools;

/// A build, and a run of it.
#[derive(Clone, Copy)]
pub(super) struct Subject<'a> {
    pub build: &'a Build,
    pub profile: &'a Profile,
}

/// What each [`Stage`] runs.
pub(super) struct Stages<'a> {
    pub old_on_old: Subject<'a>,
    pub old_on_new: Subject<'a>,
    pub new_on_new: Subject<'a>,
}

impl Stages<'_> {
    /// Where the mutants cannot be tried, the pair keeps all else and is incomplete. `progress` takes a share and a tally.
    pub fn weigh(
        &self,
        difference: &Difference,
        pair: &mut Pair,
        tools: &Tools,
        progress: &(dyn Fn(f64, String) + Sync),
    ) -> Result<(), Error> {
        // How many trials there are shows only as they go, so each takes a share of what is left.
        let mut left = 1.0;
        let mut judge = |trial: &Trial| {
            let (start, span) = (1.0 - left, left / 3.0);
            left -= span;
            let on_progress = |step| match step {
                Progress::Surveying { done, total } => progress(start, format!("{done} of {total} tests alone")),
                Progress::Judging { done, total, .. } => {
                    progress(start + span * done as f64 / total.max(1) as f64, format!("{done} of {total}"));
                }
            };
            let Subject { build, profile } = self.of(trial.stage);
            let Trial { wants_mutant, wants_test, is_matrix, .. } = *trial;
            let request = Request {
                wants_mutant,
                wants_test,
                is_matrix,
                on_progress: &on_progress,
                ..Request::new(build, profile)
            };
            mutate::judge(&request, tools.results, tools.builder)
        };
        match difference.weigh_kills(pair, self.old_on_new.profile, &mut judge) {
            Ok(()) => self.quote_lines(pair),
            Err(error) if error.is_interrupted() => return Err(error.into()),
            Err(error) => {
                let gap = format!("the mutants could not be tried: {error}");
                pair.notices.insert(0, gap.clone());
                pair.incomplete.push(gap);
            }
        }
        Ok(())
    }

    fn of(&self, stage: Stage) -> Subject<'_> {
        match stage {
            Stage::OldOnOld => self.old_on_old,
            Stage::OldOnNew => self.old_on_new,
            Stage::NewOnNew => self.new_on_new,
        }
    }

    fn quote_lines(&self, pair: &mut Pair) {
        let Some(mutants) = &mut pair.mutants else { return };
        let sources = BuildSources::open(self.new_on_new.build, |module| &module.program_sources);
        for list in [&mut mutants.lost, &mut mutants.survivors] {
            for of_one_file in list.chunk_by_mut(|one, next| one.file == next.file) {
                let Some(text) = sources.text(0, &of_one_file[0].file) else { continue };
                for mutant in of_one_file {
                    let line = mutant.line.checked_sub(1).and_then(|index| text.lines().nth(index as usize));
                    mutant.text = line.map(|line| line.trim().into());
                }
            }
        }
    }
}
