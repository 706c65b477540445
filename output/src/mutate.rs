//! What `mutate --json` prints.

use serde::Serialize;
use suitescope_mutants::{Counts, Judged, Mutation, Operator, Status, TestKills};
use suitescope_profile::{TestId, TestRef};

#[derive(Serialize)]
pub struct MutationJson<'m> {
    mutants: Vec<MutantJson<'m>>,
    counts: Counts,
    score: Option<f64>,
    unchecked_methods: Vec<&'m str>,
    tests: Option<Vec<TestJson<'m>>>,
    not_passing: &'m [TestId],
}

#[derive(Serialize)]
struct MutantJson<'m> {
    id: &'m str,
    method: &'m str,
    file: &'m str,
    line: Option<u32>,
    operator: Operator,
    change: &'m str,
    status: Status,
    killed_by: Vec<&'m TestRef>,
}

#[derive(Serialize)]
struct TestJson<'m> {
    id: &'m TestRef,
    kills: usize,
    sole_kills: usize,
}

pub fn json<'m>(mutation: &'m Mutation) -> MutationJson<'m> {
    let mutant = |Judged { mutant, status, killed_by, .. }: &'m Judged| MutantJson {
        id: &mutant.id,
        method: &mutant.method,
        file: &mutant.file,
        line: (mutant.line > 0).then_some(mutant.line),
        operator: mutant.operator,
        change: &mutant.change,
        status: *status,
        killed_by: mutation.ids(killed_by).collect(),
    };
    let test = |TestKills { id, kills, sole_kills, .. }| TestJson { id, kills, sole_kills };
    MutationJson {
        mutants: mutation.mutants.iter().map(mutant).collect(),
        counts: mutation.counts(),
        score: mutation.counts().score(),
        unchecked_methods: mutation.unchecked_methods(),
        tests: mutation.is_matrix.then(|| mutation.test_kills().into_iter().map(test).collect()),
        not_passing: &mutation.not_passing,
    }
}
