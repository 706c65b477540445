//! Runs just the named tests, in their order, in one fresh JVM.

use std::time::Duration;

use suitescope_builds::{Step, Version};
use suitescope_profile::{Outcome, Profile, Selected, Test};
use suitescope_runner::{Limits, Order};

use super::error::{Error, reason_in};
use super::names::{Named, Names};
use crate::record::{AgentOptions, Recorder};
use crate::run::{self, Event, Manner, Part, Suite, Tools};

pub struct Replayed {
    /// One for each test or case, as they ran.
    pub tests: Vec<Test>,
    /// Where that is not quite what was asked for.
    pub notices: Vec<String>,
}

/// `typed` is not empty. The folder's profile stays as it is.
pub fn replay(
    version: &Version,
    typed: &[String],
    timeout: Duration,
    tools: &Tools,
    on_event: &(dyn Fn(Event) + Sync),
) -> Result<Replayed, Error> {
    let mut build = tools.builder.build(version, &|step| on_event(Event::Step(step)))?;
    let names = Names::of(&build).map_err(run::Error::from)?;
    let named = typed.iter().map(|typed| names.find(typed)).collect::<Result<Vec<_>, _>>()?;
    check_runnable_together(&named)?;

    let module = named[0].module as usize;
    build.modules[module].forks_per_class = false;
    let selected = named.iter().map(|test| Selected::method(&test.class, &test.method)).collect();
    let part = Part { module, class_path: build.modules[module].class_path(), batches: vec![selected] };
    let (version, log) = (build.name.clone(), tools.builder.runner_log()?);
    on_event(Event::Step(Step::Testing { version, tool: "suitescope's runner", log: log.path().into() }));
    let suite = Suite { build, parts: vec![part], limits: Limits::all(timeout) };
    let options = AgentOptions { receivers: 0, ..AgentOptions::default() };
    let manner = Manner { options, order: Order::Given, on_exit: Outcome::Unfinished, log: &log };
    let recorder = Recorder::new(tools.results, tools.agent)?;
    let profile = run::record(&suite, &manner, &recorder, tools, &|progress| on_event(Event::Progress(progress)))?;

    if let Some(lost) = named.iter().find(|test| !profile.tests.iter().any(|row| is_of(row, test))) {
        let (reason, log) = (reason_in(&profile.run.incomplete), log.path().display().to_string());
        return Err(Error::NotRun { test: lost.id.clone(), reason, log });
    }
    let tests = as_they_ran(profile, &named);
    Ok(Replayed { notices: departures(&tests, &named), tests })
}

fn check_runnable_together(named: &[Named]) -> Result<(), Error> {
    for (position, test) in named.iter().enumerate() {
        if test.module != named[0].module {
            return Err(Error::TwoModules(named[0].id.clone(), test.id.clone()));
        }
        if named[..position].iter().any(|other| (&other.class, &other.method) == (&test.class, &test.method)) {
            return Err(Error::NamedTwice(test.id.without_parameters().to_owned()));
        }
    }
    Ok(())
}

fn is_of(row: &Test, test: &Named) -> bool {
    row.class == test.class && row.method.as_ref() == Some(&test.method)
}

/// A test that never began, as one whose class failed, stands after the one that was named before it.
fn as_they_ran(profile: Profile, named: &[Named]) -> Vec<Test> {
    let last_turn = |test: &Named| profile.tests.iter().filter(|row| is_of(row, test)).filter_map(|row| row.turn).max();
    let turns: Vec<_> = named.iter().map(last_turn).collect();
    let mut rows = profile.tests;
    rows.sort_by_cached_key(|row| {
        let position = named.iter().position(|test| is_of(row, test)).unwrap_or_default();
        let turn = row.turn.or_else(|| turns[..=position].iter().rev().find_map(|&turn| turn));
        (turn, row.turn.is_none(), position, row.id.case_numbers())
    });
    rows
}

fn departures(rows: &[Test], named: &[Named]) -> Vec<String> {
    let mut notices = Vec::new();
    let positions: Vec<_> = rows.iter().map(|row| named.iter().position(|test| is_of(row, test))).collect();
    if positions.contains(&None) {
        notices.push("the framework also ran the tests that these depend on".into());
    }
    // A parameterized class runs all its tests with one set of arguments, and then all with the next.
    let mut firsts = Vec::new();
    for position in positions.into_iter().flatten() {
        if !firsts.contains(&position) {
            firsts.push(position);
        }
    }
    if !firsts.is_sorted() {
        notices.push("the framework kept an order that the tests declare; they are listed as they ran".into());
    }
    if let Some(test) = named.iter().find(|test| !test.id.case().is_empty()) {
        notices.push(format!("a case cannot run by itself, so all those of {} ran", test.id.without_case()));
    }
    if rows.iter().filter_map(|row| row.turn).any(|turn| turn.jvm > 0) {
        notices.push("a test hung or ended its JVM, so the later ones ran in a new one".into());
    }
    notices
}
