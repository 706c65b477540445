//! Picks the mutants that a branch is answerable for: those on its lines, and those that its changed or deleted tests reached.

use std::collections::{HashMap, HashSet};

use suitescope_builds::changes::{ChangedFile, Changes, Status};
use suitescope_mutants::{Mutant, TestNumber};
use suitescope_mutation::Program;
use suitescope_profile::{ModuleIndex, Profile, Role, TestRef};

use super::engine::{self, Findings};
use super::error::Error;
use super::request::Request;
use crate::run::{self, DEFAULT_TIMEOUT, Event, Suite, Tools, run_suite};

pub(super) struct Since {
    /// By module and source file.
    files: HashMap<(ModuleIndex, String), ChangedFile>,
    /// The ids of the mutants that changed or deleted tests reach or reached.
    reached: HashSet<String>,
    /// Why those are not known, so that every mutant is kept.
    pub doubt: Option<String>,
}

impl Since {
    pub fn new(revision: &str, request: &Request, recording: &run::Request, tools: &Tools) -> Result<Self, Error> {
        let changes = Changes::of_build(request.build, revision)?;
        let sources = request.profile.files.iter().filter(|file| file.role == Role::Program);
        let files =
            sources.filter_map(|file| Some(((file.module, file.path.clone()), changes.of_source(file)?.1.clone())));
        let mut since = Self { files: files.collect(), reached: HashSet::new(), doubt: None };
        if has_changed_tests(&changes, request.profile) {
            match reached_by_changed_tests(&changes.base, request, recording, tools) {
                Ok(reached) => since.reached = reached,
                Err(error) if error.is_interrupted() => return Err(error),
                Err(error) => {
                    let reason = error.to_string().lines().next().unwrap_or_default().to_owned();
                    since.doubt = Some(format!(
                        "tests have changed since {revision}, and what they reached there is not known, so every mutant \
                         is kept: {reason}"
                    ));
                }
            }
        }
        Ok(since)
    }

    pub fn keeps(&self, mutant: &Mutant) -> bool {
        // Without line numbers, any line of the file may be the mutant's.
        let is_on = |file: &ChangedFile| mutant.line == 0 || file.has_line(mutant.line);
        self.doubt.is_some()
            || self.reached.contains(&mutant.id)
            || self.files.get(&(mutant.module, mutant.file.clone())).is_some_and(is_on)
    }
}

/// Whether a source file that the merge base had, and that is not the program's, has changed or is gone.
fn has_changed_tests(changes: &Changes, profile: &Profile) -> bool {
    let modules = &profile.run.build.modules;
    let program: Vec<_> = modules.iter().flat_map(|it| &it.program_sources).flat_map(dunce::canonicalize).collect();
    let is_gone = |path: &std::path::Path, file: &ChangedFile| {
        let is_code =
            path.extension().is_some_and(|ending| ["java", "kt", "groovy", "scala"].iter().any(|it| ending == *it));
        file.status == Status::Deleted && is_code && !program.iter().any(|root| path.starts_with(root))
    };
    let mut present =
        profile.files.iter().filter(|file| file.role == Role::Test).filter_map(|it| changes.of_source(it));
    present.any(|(_, file)| file.status != Status::New) || changes.files.iter().any(|(path, file)| is_gone(path, file))
}

/// Surveys the merge base's tests and today's, and compares the code of the tests' own classes that each entered.
fn reached_by_changed_tests(
    base: &str,
    request: &Request,
    recording: &run::Request,
    tools: &Tools,
) -> Result<HashSet<String>, Error> {
    let unbuildable = || Error::Unbuilt(format!("{} cannot be built at another revision", recording.version.name()));
    let version = recording.version.at_commit(base)?.ok_or_else(unbuildable)?;
    let build = tools.builder.build(&version, &|step| (recording.on_event)(Event::Step(step)))?;
    let is_todays = |root| request.build.modules.iter().any(|module| module.tests.contains(root));
    if build.modules.iter().flat_map(|module| &module.tests).any(is_todays) {
        return Err(unbuildable());
    }
    let suite = Suite::whole(build, recording.timeout.unwrap_or(DEFAULT_TIMEOUT))?;
    let profile = run_suite(&suite, tools, &|progress| (recording.on_event)(Event::Progress(progress)))?;
    if profile.tests.is_empty() {
        return Err(Error::Unbuilt("none of the merge base's tests ran".into()));
    }
    let survey =
        |request: Request| engine::find(&Request { wants_mutant: &|_| false, ..request }, tools.results, tools.builder);
    let old = survey(Request { build: &suite.build, profile: &profile, remembers: false, ..*request })?;
    let new = survey(*request)?;

    let (old_ids, new_ids) = (passing(&old), passing(&new));
    let mut changed: HashSet<&TestRef> = old_ids.difference(&new_ids).copied().collect();
    changed.extend(entering_other_code(&old, &new.subject.program));
    changed.extend(entering_other_code(&new, &old.subject.program).filter(|id| old_ids.contains(id)));

    // In a method that was edited, an id may now stand for another instruction.
    let methods = identities(&new.subject.program);
    let mut reached = HashSet::new();
    let mut edited = HashSet::new();
    for findings in [&old, &new] {
        let program = &findings.subject.program;
        let is_changed = |&test: &TestNumber| changed.contains(&*findings.subject.tests[test as usize].id);
        for (placed, _) in
            program.mutants.iter().zip(&findings.ledger.records).filter(|(_, it)| it.reached.iter().any(is_changed))
        {
            match program.method_of(placed.method).is_some_and(|method| methods.contains(&method.identity)) {
                true => reached.insert(placed.mutant.id.clone()),
                false => edited.insert(&placed.mutant.method),
            };
        }
    }
    let of_edited = new.subject.program.mutants.iter().filter(|placed| edited.contains(&placed.mutant.method));
    reached.extend(of_edited.map(|placed| placed.mutant.id.clone()));
    Ok(reached)
}

fn passing(findings: &Findings) -> HashSet<&TestRef> {
    let tests = (0..).zip(&findings.subject.tests);
    tests.filter(|&(number, _)| findings.ledger.passing(number).is_some()).map(|(_, test)| &*test.id).collect()
}

fn identities(program: &Program) -> HashSet<u64> {
    program.classes.iter().flat_map(|class| &class.methods).map(|method| method.identity).collect()
}

/// The tests that enter a method of the tests' classes which the other version lacks, or has otherwise.
fn entering_other_code<'f>(findings: &'f Findings, other: &Program) -> impl Iterator<Item = &'f TestRef> + use<'f> {
    let (program, theirs) = (&findings.subject.program, identities(other));
    let is_other = move |&mark: &u32| {
        program.class_of(mark).role == Role::Test
            && program.method_of(mark).is_some_and(|it| !theirs.contains(&it.identity))
    };
    let tests = (0..).zip(&findings.subject.tests);
    let changed = tests
        .filter(move |&(number, _)| findings.ledger.passing(number).is_some_and(|it| it.entered.iter().any(&is_other)));
    changed.map(|(_, test)| &*test.id)
}
