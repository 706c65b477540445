//! What `mutate` found: its counts for the summary, the part `mutants`, and each mutant's tests in the part `kills`.

use serde::Serialize;
use suitescope_mutants::{Counts, Judged, Mutation, Operator, Scope, Status};
use suitescope_profile::Profile;

use super::files::FileRow;
use super::html::Part;
use super::packing::{Distinct, pack_lists};
use crate::export::lines::Lines;
use crate::export::mutated::{MutatedFile, mutated_files};

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "state", rename_all = "lowercase")]
pub(super) enum MutantSummary {
    Missing,
    /// They are of other classes than the run's, so their lines and tests would mislead.
    Stale,
    Current {
        #[cfg_attr(test, ts(type = "Record<Status, number>"))]
        counts: Counts,
        is_matrix: bool,
        notices: Vec<String>,
    },
}

/// A table as columns, by file and line. A column that repeats long texts holds positions in the list after it.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub(super) struct Mutants<'a> {
    #[cfg_attr(test, ts(type = "Array<Status>"))]
    status: Vec<Status>,
    #[cfg_attr(test, ts(type = "Array<string>"))]
    operator: Vec<Operator>,
    change: Vec<&'a str>,
    /// 0 where the class has no line numbers.
    line: Vec<u32>,
    /// The text of that line.
    code: Vec<String>,
    file: Vec<u32>,
    /// The files' keys.
    files: Vec<&'a str>,
    method: Vec<u32>,
    methods: Vec<&'a str>,
    /// Its list in the part `kills`, of positions in `tests`.
    killed_by: Vec<u32>,
    reached_by: Vec<u32>,
    /// How long each list in the part `kills` is.
    list_lengths: Vec<usize>,
    tests: Vec<Killer<'a>>,
    /// The methods that have covered mutants, all of which survive.
    unchecked: Vec<&'a str>,
}

/// A passing test method, and how many mutants it reaches, kills, and is alone in killing.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct Killer<'a> {
    id: &'a str,
    reaches: usize,
    kills: usize,
    sole: usize,
}

/// What the result leaves out of the program's mutants, a sentence for each limit.
pub fn scope_notes(scope: &Scope) -> Vec<String> {
    let mut notes = Vec::new();
    if let Some(revision) = &scope.since {
        notes.push(format!("These are only the mutants of what changed since {revision}."));
    }
    if !scope.operators.is_empty() {
        let names: Vec<_> = scope.operators.iter().map(|operator| operator.as_str()).collect();
        notes.push(format!("These are only the mutants of some operators: {}.", names.join(", ")));
    }
    if let Some(shard) = scope.shard {
        notes.push(format!(
            "These mutants are shard {} of {}; `suitescope merge` joins the shards.",
            shard.index, shard.count
        ));
    }
    notes
}

pub(super) fn pack(profile: &Profile, mutation: Option<&Mutation>, files: &[FileRow]) -> (MutantSummary, Vec<Part>) {
    match mutation {
        None => (MutantSummary::Missing, Vec::new()),
        Some(mutation) if !mutation.fits(profile) => (MutantSummary::Stale, Vec::new()),
        Some(mutation) => {
            let notices = [scope_notes(&mutation.scope), mutation.notices.clone()].concat();
            let summary = MutantSummary::Current { counts: mutation.counts(), is_matrix: mutation.is_matrix, notices };
            (summary, parts(profile, mutation, files).into())
        }
    }
}

fn parts(profile: &Profile, mutation: &Mutation, rows: &[FileRow]) -> [Part; 2] {
    let files = mutated_files(profile, mutation);
    let mutants: Vec<&Judged> = files.iter().flat_map(|file| file.mutants.iter().copied()).collect();
    let methods = Distinct::of(mutants.iter().map(|judged| judged.mutant.method.as_str()));
    // Most mutants share their tests with the others of their block.
    let lists = Distinct::of(mutants.iter().flat_map(|judged| [&judged.killed_by[..], &judged.reached_by[..]]));
    let killers = mutation.test_kills().into_iter();

    let table = Mutants {
        status: mutants.iter().map(|judged| judged.status).collect(),
        operator: mutants.iter().map(|judged| judged.mutant.operator).collect(),
        change: mutants.iter().map(|judged| judged.mutant.change.as_str()).collect(),
        line: mutants.iter().map(|judged| judged.mutant.line).collect(),
        code: files.iter().flat_map(code_of_mutants).collect(),
        file: (0..).zip(&files).flat_map(|(position, file)| file.mutants.iter().map(move |_| position)).collect(),
        files: files.iter().map(|file| file.index.map_or(file.path, |index| &rows[index as usize].key)).collect(),
        method: methods.positions,
        methods: methods.items,
        killed_by: lists.positions.chunks(2).map(|both| both[0]).collect(),
        reached_by: lists.positions.chunks(2).map(|both| both[1]).collect(),
        list_lengths: lists.items.iter().map(|list| list.len()).collect(),
        tests: killers
            .map(|test| Killer {
                id: test.id.as_str(),
                reaches: test.reaches,
                kills: test.kills,
                sole: test.sole_kills,
            })
            .collect(),
        unchecked: mutation.unchecked_methods(),
    };
    let kills = pack_lists(lists.items.iter().map(|list| list.iter().map(|&test| test as usize)));
    [Part::json("mutants", &table), Part::binary("kills", &kills)]
}

fn code_of_mutants(file: &MutatedFile) -> Vec<String> {
    let lines = Lines::of(file.text.as_deref().unwrap_or_default());
    file.mutants.iter().map(|judged| lines.quote(judged.mutant.line)).collect()
}

#[cfg(test)]
mod tests {
    use suitescope_mutants::{Shard, stamp_of};

    use super::*;
    use crate::report::files::Files;
    use crate::sample;

    #[test]
    fn mutants_of_other_classes_are_left_out() {
        let (mut profile, mut mutation) = (sample::profile(), sample::mutation());
        mutation.stamp = stamp_of(&profile);
        let packed = |profile: &Profile| pack(profile, Some(&mutation), &Files::read(profile).rows);
        assert!(matches!(packed(&profile), (MutantSummary::Current { .. }, parts) if parts.len() == 2));
        profile.classes[0].bytes.push(1);
        assert!(matches!(packed(&profile), (MutantSummary::Stale, parts) if parts.is_empty()));
    }

    #[test]
    fn each_limit_on_the_mutants_is_said() {
        assert_eq!(scope_notes(&Scope::default()), [""; 0]);
        let shard = Some(Shard { index: 1, count: 2 });
        assert_eq!(scope_notes(&Scope { operators: vec![Operator::Sign], since: Some("main".into()), shard }).len(), 3);
    }
}
