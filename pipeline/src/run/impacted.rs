//! Runs only the tests that a change can reach, and carries the others' results over to the new build.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::time::Duration;

use suitescope_builds::project::Choice;
use suitescope_collector::Known;
use suitescope_profile::{Build, ModuleIndex, Profile, Selected, Test};

use super::{Error, Event, Recorded, Request, Tools, Verdict};
use crate::record::Recorder;
use crate::results;
use crate::select::{select, stamp};

/// A module, a class, and a method unless the whole class is meant.
type Pick<'a> = (ModuleIndex, &'a str, Option<&'a str>);

/// In test methods.
#[derive(Clone, Copy, Debug)]
pub struct Saving {
    pub ran: usize,
    pub spared: usize,
    /// What the spared tests took when they were recorded.
    pub spared_time: Duration,
}

/// Saves the updated profile, and gives it. There is no saving where the old profile was no guide.
pub fn run_impacted(request: &Request, tools: &Tools) -> Result<(Recorded, Option<Saving>), Error> {
    let everything = |reason: String, built| {
        (request.on_event)(Event::Everything(reason));
        Ok((request.run_all(built, tools)?, None))
    };
    let old = match tools.results.profile().and_then(|file| Ok(file.load()?)) {
        Err(results::Error::NoProfile(_)) => return everything("there is no profile yet".into(), None),
        Err(results::Error::Store(error)) => return everything(format!("the profile cannot be read: {error}"), None),
        other => other?,
    };
    if old.run.receiver_cap != request.options.receivers {
        return everything(format!("the profile was made with --receivers {}", old.run.receiver_cap), None);
    }
    let build = request.build(tools)?;
    let selection = select(&old, &build)?;
    if let Some(reason) = selection.everything.clone() {
        return everything(reason, Some(&build));
    }

    let mut picks = selection.to_run();
    if picks.is_empty() && !(request.options.include.is_empty() && request.options.exclude.is_empty()) {
        // Only a recording says which classes these filters leave out, so one test has to run.
        let quickest = old.tests.iter().min_by_key(|test| test.duration_ns);
        let module = |test: &Test| test.module.min(build.modules.len() as ModuleIndex - 1);
        picks.extend(quickest.map(|test| (module(test), test.class.as_str(), test.method.as_deref())));
    }
    let Recorded { profile: fresh, verdict } = record(request, &build, picks, &old, tools)?;
    let ran = method_count(&fresh);
    let mut profile = selection.update(&old, fresh);
    if profile.tests.is_empty() {
        return everything("none of the recorded tests is left".into(), Some(&build));
    }
    // The recordings hold only a part of this profile, so it must never be collected anew from them.
    profile.run.recordings.clear();
    // Where no test had to run, no JVM has told these.
    profile.run.receiver_cap = old.run.receiver_cap;
    profile.run.started_ms = profile.run.started_ms.max(old.run.started_ms);
    stamp(&mut profile);
    tools.results.replace(&profile, &[])?;
    let saving = Saving { ran, spared: method_count(&profile).saturating_sub(ran), spared_time: selection.spared };
    let has_failure = profile.tests.iter().any(|test| test.outcome.is_failure());
    let verdict = if has_failure { Verdict::Failed } else { verdict };
    Ok((Recorded { profile, verdict }, Some(saving)))
}

fn record(
    request: &Request,
    build: &Build,
    picks: BTreeSet<Pick>,
    old: &Profile,
    tools: &Tools,
) -> Result<Recorded, Error> {
    let recorder = Recorder::new(tools.results, tools.agent)?;
    if picks.is_empty() {
        return Ok(Recorded::unchecked(recorder.collect(Known::Build(build))?));
    }
    let fresh = request.record(Some(build), Some(&chosen(build, &picks)), &recorder, tools)?;
    // Some runners give their tests names that no filter on methods matches. Those classes have to run whole.
    let (before, now) = (methods(old), methods(&fresh.profile));
    let is_missed = |class, method: Option<_>| {
        method.is_some() && before.contains(&(class, method)) && !now.contains(&(class, method))
    };
    let missed = picks.iter().filter(|&&(_, class, method)| is_missed(class, method));
    let whole: BTreeSet<Pick> = missed.map(|&(module, class, _)| (module, class, None)).collect();
    if whole.is_empty() {
        return Ok(fresh);
    }
    let recorder = Recorder::new(tools.results, tools.agent)?;
    request.record(Some(build), Some(&chosen(build, &(&picks | &whole))), &recorder, tools)
}

fn chosen(build: &Build, picks: &BTreeSet<Pick>) -> impl Fn(&Build, usize) -> Choice + use<> {
    let mut classes = BTreeMap::<_, Option<Vec<String>>>::new();
    for &(module, class, method) in picks {
        match (classes.entry((module, class)).or_insert(Some(Vec::new())), method) {
            (Some(methods), Some(method)) => methods.push(method.into()),
            (methods, _) => *methods = None,
        }
    }
    let mut chosen = BTreeMap::<String, Vec<Selected>>::new();
    for ((module, class), methods) in classes {
        let name = build.modules[module as usize].name.clone();
        chosen.entry(name).or_default().push(Selected { class: class.into(), methods });
    }
    move |build, module| Choice::Only(chosen.get(&build.modules[module].name).cloned().unwrap_or_default())
}

fn methods(profile: &Profile) -> HashSet<(&str, Option<&str>)> {
    profile.tests.iter().map(|test| (test.class.as_str(), test.method.as_deref())).collect()
}

fn method_count(profile: &Profile) -> usize {
    profile.tests.iter().map(|test| (test.module, test.method_id())).collect::<HashSet<_>>().len()
}
