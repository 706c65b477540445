//! Scores the lines that one group of failing tests ran. Other groups' tests count neither as failing nor as passing.

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_profile::{Method, SourceFile};

use super::edits::Change;
use super::sites::Site;
use super::spectrum::{Failing, Spectrum, ochiai};

/// The share of a line's evidence that it gets only by being on top of every stack trace.
const STACK_SHARE: f64 = 0.15;
/// Likewise by lying in much code that the tests cannot tell apart, as more code has more room for a fault.
const BULK_SHARE: f64 = 0.05;
/// The instructions that earn half of that.
const HALF_BULK: f64 = 30.0;
/// What is left of an unchanged line's evidence, where changes are known.
const UNCHANGED: f64 = 0.75;

#[derive(Clone, Debug)]
pub struct Suspect<'p> {
    pub method: &'p Method,
    pub file: &'p SourceFile,
    /// `None` where the method is unmeasured, or was compiled without line numbers.
    pub line: Option<u32>,
    /// From 0 to 1, for ranking within its group. It is no probability.
    pub score: f64,
    /// Whether its method changed since the tests last passed; `None` if that is not known.
    pub changed: Option<bool>,
    /// Whether this very line did.
    pub is_edited: bool,
    pub is_in_stack_trace: bool,
    /// How many of the group's rows ran it, and how many passing rows.
    pub failing: usize,
    pub passing: u32,
}

/// What a group's tests say of one line.
#[derive(Default)]
struct Evidence {
    failing: usize,
    /// The sum of its frames' weights.
    stack: f64,
    change: Change,
}

pub(super) fn suspects<'p>(spectrum: &Spectrum<'p, '_>, members: &[&Failing], limit: usize) -> Vec<Suspect<'p>> {
    let Spectrum { profile, sites, passing, .. } = spectrum;
    let evidence = gather(members);
    // The lines of one method that the same numbers of tests ran.
    let block_of = |site: Site| (sites.method(site), evidence[&site].failing, passing[site as usize]);
    let mut instructions = FxHashMap::<_, u32>::default();
    for &site in evidence.keys() {
        *instructions.entry(block_of(site)).or_default() += sites.line(site).map_or(0, |line| line.instructions);
    }

    let knows_changes = members.iter().any(|failing| failing.edits.is_some());
    let mut suspects = Vec::with_capacity(evidence.len());
    for (&site, &Evidence { failing, stack, change }) in &evidence {
        let bulk = f64::from(instructions[&block_of(site)]);
        let lacking = STACK_SHARE * (1.0 - stack / members.len() as f64) + BULK_SHARE * HALF_BULK / (HALF_BULK + bulk);
        let strength = ochiai(failing, passing[site as usize], members.len()) * (1.0 - lacking);
        let score = if knows_changes { raised(strength, change, failing == members.len()) } else { strength };
        let method = profile.method(sites.method(site));
        suspects.push(Suspect {
            method,
            file: &profile.files[method.file as usize],
            line: sites.line(site).map(|line| line.number).filter(|&number| number > 0),
            // What is printed decides the order.
            score: (score * 1e6).round() / 1e6,
            changed: knows_changes.then_some(change != Change::None),
            is_edited: change == Change::Edited,
            is_in_stack_trace: stack > 0.0,
            failing,
            passing: passing[site as usize],
        });
    }
    suspects
        .sort_by(|a, b| b.score.total_cmp(&a.score).then_with(|| (&a.method.id, a.line).cmp(&(&b.method.id, b.line))));
    // A lambda shares a line with the method around it.
    let mut listed = FxHashSet::default();
    suspects.retain(|suspect| suspect.line.is_none_or(|line| listed.insert((suspect.method.file, line))));
    suspects.truncate(limit);
    suspects
}

fn gather(members: &[&Failing]) -> FxHashMap<Site, Evidence> {
    let mut evidence = FxHashMap::<Site, Evidence>::default();
    for failing in members {
        for &site in &failing.sites {
            evidence.entry(site).or_default().failing += 1;
        }
        for &(site, weight) in &failing.thrown_through {
            evidence.entry(site).or_default().stack += weight;
        }
        for &(site, change) in &failing.changed {
            let known = &mut evidence.entry(site).or_default().change;
            *known = change.max(*known);
        }
    }
    evidence
}

/// Scores fall into thirds. An edit that every test of the group ran is in the top one, the rest of its method next.
fn raised(strength: f64, change: Change, is_run_by_all: bool) -> f64 {
    let in_thirds = match change {
        Change::Edited if is_run_by_all => 2.0 + strength,
        Change::Nearby if is_run_by_all => 1.0 + strength,
        Change::Edited | Change::Nearby => strength,
        Change::None => UNCHANGED * strength,
    };
    in_thirds / 3.0
}
