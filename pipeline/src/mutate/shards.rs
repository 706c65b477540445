//! Joins the shards of one `mutate`.

use std::collections::BTreeSet;

use suitescope_mutants::{Judged, Mutation, Numbers, Scope};
use suitescope_profile::TestId;

use super::error::Error;

/// The answer of a run without `--shard`. Fails unless these are the shards of one run, each once.
pub fn join(shards: Vec<Mutation>) -> Result<Mutation, Error> {
    check(&shards).map_err(Error::Shards)?;
    let first = &shards[0];
    let all = |of: fn(&Mutation) -> &[TestId]| Vec::from_iter(BTreeSet::from_iter(shards.iter().flat_map(of).cloned()));
    let mut whole = Mutation {
        version: first.version.clone(),
        stamp: first.stamp.clone(),
        is_matrix: first.is_matrix,
        scope: Scope { shard: None, ..first.scope.clone() },
        tests: all(|shard| &shard.tests),
        not_passing: all(|shard| &shard.not_passing),
        mutants: Vec::new(),
        notices: Vec::from_iter(BTreeSet::from_iter(shards.iter().flat_map(|shard| &shard.notices).cloned())),
    };
    if let Some(test) = whole.not_passing.iter().find(|test| whole.number_of(test).is_some()) {
        whole.notices.push(format!("{test} passed in some shards only, so a kill by it may be chance"));
    }
    for shard in &shards {
        let renumbered = |tests: &Numbers| shard.ids(tests).filter_map(|id| whole.number_of(id)).collect();
        let moved = |judged: &Judged| Judged {
            killed_by: renumbered(&judged.killed_by),
            reached_by: renumbered(&judged.reached_by),
            ..judged.clone()
        };
        let mutants: Vec<_> = shard.mutants.iter().map(moved).collect();
        whole.mutants.extend(mutants);
    }
    whole.sort();
    Ok(whole)
}

fn check(shards: &[Mutation]) -> Result<(), String> {
    let first = shards.first().ok_or("none of them has any; run `suitescope mutate --shard I/N` in each")?;
    let count = |shard: &Mutation| shard.scope.shard.map_or(1, |shard| shard.count);
    let options = |it: &Mutation| (it.is_matrix, count(it), Scope { shard: None, ..it.scope.clone() });
    if shards.iter().any(|shard| shard.stamp != first.stamp) {
        return Err("they are of different builds; run every shard on the same version".into());
    }
    if shards.iter().any(|shard| options(shard) != options(first)) {
        return Err("they differ in --matrix, --operator, --since or the number of shards".into());
    }
    for index in 1..=count(first) {
        let name = format!("shard {index}/{}", count(first));
        match shards.iter().filter(|it| it.scope.shard.map_or(1, |shard| shard.index) == index).count() {
            0 => return Err(format!("{name} is missing; name its folder too")),
            1 => {}
            _ => return Err(format!("{name} is there more than once; name each folder once")),
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use suitescope_mutants::{Mutant, Shard, Status};

    use super::*;

    /// Its last test kills its one mutant.
    fn shard(index: usize, tests: &[&str]) -> Mutation {
        let killer: Numbers = [tests.len() as u32 - 1].into_iter().collect();
        let mutant = Mutant { line: index as u32, ..Mutant::default() };
        Mutation {
            scope: Scope { shard: Some(Shard { index, count: 2 }), ..Scope::default() },
            tests: tests.iter().copied().map(TestId::from).collect(),
            mutants: vec![Judged { mutant, status: Status::Killed, killed_by: killer.clone(), reached_by: killer }],
            ..Mutation::default()
        }
    }

    #[track_caller]
    fn check_refused(shards: Vec<Mutation>, expected: &str) {
        let message = join(shards).unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }

    #[test]
    fn killers_keep_their_names_where_shards_number_them_differently() {
        let whole = join(vec![shard(2, &["c"]), shard(1, &["a", "b"])]).unwrap();
        let killers = whole.mutants.iter().flat_map(|judged| whole.ids(&judged.killed_by));
        assert_eq!(killers.map(|id| id.as_str()).collect::<Vec<_>>(), ["b", "c"]);
        assert_eq!(whole.scope, Scope::default());
    }

    #[test]
    fn only_all_shards_of_one_run_are_joined() {
        check_refused(vec![shard(1, &["a"])], "shard 2/2 is missing");
        check_refused(vec![shard(1, &["a"]), shard(1, &["a"])], "more than once");
        check_refused(vec![shard(1, &["a"]), Mutation { stamp: "x".into(), ..shard(2, &["a"]) }], "different builds");
        check_refused(vec![shard(1, &["a"]), Mutation { is_matrix: true, ..shard(2, &["a"]) }], "--matrix");
    }
}
