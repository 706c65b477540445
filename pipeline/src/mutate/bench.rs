//! One worker's warm JVM and scratch folders, on which it runs trials with the isolation that each needs.

use std::path::Path;
use std::time::Duration;

use suitescope_builds::Result;
use suitescope_mutation::{Mark, Placed, Program, Weaving};
use suitescope_profile::ModuleIndex;
use suitescope_runner::trials::{Call, Ending, Lab, Place, Report, Trial, TrialJvm, Way, World};

use super::ledger::Isolation;
use super::mirror::{Mirror, Plan};
use super::woven::WovenJar;

/// What the benches of one module share.
pub(super) struct Workshop<'a> {
    pub lab: &'a Lab<'a>,
    pub program: &'a Program,
    pub module: ModuleIndex,
    /// The sites of this round, ascending, and the jar that holds them all.
    pub sites: &'a [Mark],
    pub woven: &'a WovenJar,
    pub plan: &'a Plan,
    /// The module's own.
    pub workdir: &'a Path,
    /// Whether all trials together are expected to take only some seconds.
    pub is_small: bool,
}

/// One run of one test.
#[derive(Clone, Copy)]
pub(super) struct Attempt<'a> {
    pub call: &'a Call,
    pub way: &'a Way,
    pub isolation: Isolation,
    pub purpose: Purpose<'a>,
    /// In place of the round's jar. It always gets a loader of its own, whatever the isolation.
    pub own_jar: Option<&'a WovenJar>,
    pub most_steps: u64,
    pub own_time: Duration,
}

#[derive(Clone, Copy)]
pub(super) enum Purpose<'a> {
    Survey,
    Mutant {
        placed: &'a Placed,
        is_in_initializer: bool,
    },
    /// To see that the test still passes here with no mutant.
    Control,
}

pub(super) struct Bench<'a> {
    workshop: &'a Workshop<'a>,
    // It is dropped before the folder that it runs in.
    warm: Option<TrialJvm<'a>>,
    /// Whether the warm JVM is only kept for the control of its last trial.
    is_worn_out: bool,
    mirror: Option<Mirror<'a>>,
}

impl<'a> Bench<'a> {
    /// Starts nothing yet.
    pub fn new(workshop: &'a Workshop<'a>) -> Self {
        Self { workshop, warm: None, is_worn_out: false, mirror: None }
    }

    /// A jar with only some of the round's sites. Each site slows a hot loop down, even while it is off.
    pub fn weave(&self, is_wanted: impl Fn(Mark) -> bool + Sync) -> Result<WovenJar> {
        let Workshop { program, module, sites, .. } = *self.workshop;
        WovenJar::of(&Weaving::new(program, module, &|site| is_wanted(site) && sites.binary_search(&site).is_ok()))
    }

    pub fn run(&mut self, attempt: Attempt) -> Result<Report> {
        if self.is_worn_out && !matches!(attempt.purpose, Purpose::Control) {
            self.retire();
            self.restore_files()?;
        }
        let (trial, woven) = (attempt.trial(), self.workshop.woven);
        let report = if trial.world == World::System {
            self.start(attempt.isolation, attempt.own_jar.unwrap_or(woven))?.run(&trial)?
        } else {
            let mut jvm = self.warm.take().map_or_else(|| self.start(attempt.isolation, woven), Ok)?;
            let report = jvm.run(&trial)?;
            self.is_worn_out |= !report.can_go_on;
            self.warm = report.notes.is_some().then_some(jvm);
            report
        };
        let was_cut_short = report.notes.is_none() || report.ending == Ending::Endless;
        if was_cut_short || report.all_notes().any(|note| self.workshop.program.uses_files(note.mark)) {
            self.restore_files()?;
        }
        Ok(report)
    }

    /// The next trial gets a new JVM.
    pub fn retire(&mut self) {
        (self.warm, self.is_worn_out) = (None, false);
    }

    fn restore_files(&mut self) -> Result<()> {
        if let Some(mirror) = &mut self.mirror
            && !mirror.restore()?
        {
            self.retire();
        }
        Ok(())
    }

    fn start(&mut self, isolation: Isolation, woven: &WovenJar) -> Result<TrialJvm<'a>> {
        let Workshop { lab, plan, workdir, is_small, .. } = *self.workshop;
        let mirror = match &mut self.mirror {
            Some(mirror) => mirror,
            none => none.insert(Mirror::new(plan)?),
        };
        let workdir = if isolation == Isolation::InPlace && workdir.is_dir() { workdir } else { &mirror.workdir() };
        lab.start(Place {
            workdir,
            temporary: &mirror.temporary(),
            woven: &woven.path,
            is_for_one_trial: isolation >= Isolation::Jvm,
            is_short_lived: is_small,
        })
    }
}

impl<'a> Attempt<'a> {
    fn trial(self) -> Trial<'a> {
        let Self { call, way, most_steps, own_time, .. } = self;
        let world = match (self.isolation, self.purpose) {
            (Isolation::Restored, _) if self.own_jar.is_some() => World::Fresh,
            (Isolation::Restored, Purpose::Mutant { is_in_initializer: true, .. }) => World::Mutant,
            (Isolation::Restored, _) => World::Shared,
            (Isolation::Loader, _) => World::Fresh,
            (Isolation::Jvm | Isolation::InPlace, _) => World::System,
        };
        // A JVM of its own has its jar on the class path.
        let woven = self.own_jar.filter(|_| world != World::System).map(|jar| jar.path.as_path());
        let mutant = match self.purpose {
            Purpose::Mutant { placed, .. } => Some((placed.site, placed.is_first_of_site)),
            _ => None,
        };
        let is_survey = matches!(self.purpose, Purpose::Survey);
        Trial { call, way, world, woven, mutant, is_survey, most_steps, own_time }
    }
}
