//! The JSON of `similar`, `compare` and `clones`.

use serde::Serialize;
use suitescope_profile::{ProfileFile, StoreError, TestRef};
use suitescope_surgeon::{self as surgeon, Blueprint, Color, Relation};

/// What `similar --json` prints.
#[derive(Serialize)]
pub struct Similar<'a> {
    pub test: &'a TestRef,
    /// Nearest first.
    pub neighbours: Vec<Neighbour<'a>>,
}

/// A test that runs like the one that was asked about.
#[derive(Serialize)]
pub struct Neighbour<'a> {
    pub id: &'a TestRef,
    pub similarity: f64,
    pub shared_methods: u32,
}

impl<'a> Similar<'a> {
    /// Reads the neighbours' ids from `file`.
    pub fn new(file: &'a ProfileFile, test: &'a TestRef, found: &[surgeon::Neighbour]) -> Result<Self, StoreError> {
        let mut neighbours = Vec::new();
        for neighbour in found {
            let surgeon::Likeness { similarity, shared_methods } = neighbour.likeness;
            neighbours.push(Neighbour { id: &file.tests.get(neighbour.test)?.id, similarity, shared_methods });
        }
        Ok(Self { test, neighbours })
    }
}

/// What `compare --json` prints.
#[derive(Serialize)]
pub struct Comparison<'a> {
    red: &'a TestRef,
    blue: &'a TestRef,
    similarity: f64,
    relation: &'static str,
    methods: Vec<ComparedMethod<'a>>,
    self_calls: Vec<SelfCall<'a>>,
    inherits: Vec<Inherits<'a>>,
}

/// Figures are red's, then blue's.
#[derive(Serialize)]
struct ComparedMethod<'a> {
    method: &'a str,
    color: &'static str,
    calls: [u64; 2],
    receivers: Option<[u32; 2]>,
}

#[derive(Serialize)]
struct SelfCall<'a> {
    from: &'a str,
    to: &'a str,
}

#[derive(Serialize)]
struct Inherits<'a> {
    class: &'a str,
    superclass: &'a str,
}

impl<'a> Comparison<'a> {
    /// Without `has_receivers` those figures are null, as 0 would claim a measurement.
    pub fn new(red: &'a TestRef, blue: &'a TestRef, blueprint: &Blueprint<'a>, has_receivers: bool) -> Self {
        let methods = blueprint.methods.iter().map(|shown| ComparedMethod {
            method: &shown.method.id,
            color: color_name(shown.color),
            calls: [shown.calls.red, shown.calls.blue],
            receivers: has_receivers.then_some([shown.receivers.red, shown.receivers.blue]),
        });
        let self_calls = blueprint.self_calls.iter().map(|call| SelfCall { from: call.from, to: call.to });
        let inherits =
            blueprint.inherits.iter().map(|link| Inherits { class: link.class, superclass: link.superclass });
        Self {
            red,
            blue,
            similarity: blueprint.similarity,
            relation: relation_name(blueprint.relation),
            methods: methods.collect(),
            self_calls: self_calls.collect(),
            inherits: inherits.collect(),
        }
    }
}

fn relation_name(relation: Relation) -> &'static str {
    match relation {
        Relation::SameMethods => "same-methods",
        Relation::RedSuperset => "red-superset",
        Relation::BlueSuperset => "blue-superset",
        Relation::Overlap => "overlap",
        Relation::Disjoint => "disjoint",
    }
}

/// Its word in JSON, which the terminal shows too, for those who see no colours.
pub fn color_name(color: Color) -> &'static str {
    match color {
        Color::Red => "red",
        Color::Blue => "blue",
        Color::Gray => "gray",
    }
}

/// What `clones --json` prints, and the report's part `clones`.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Clones<'a> {
    pairs: Vec<ClonePair<'a>>,
    correlation: Option<f64>,
}

#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
struct ClonePair<'a> {
    /// A test, then its partner.
    tests: [&'a str; 2],
    source_share: f64,
    execution_share: f64,
}

impl<'a> Clones<'a> {
    /// Keeps every pair; only the terminal picks among them.
    pub fn new(clones: &surgeon::Clones<'a>) -> Self {
        let pairs = clones.pairs.iter().map(|pair| ClonePair {
            tests: [pair.test.as_str(), pair.partner.as_str()],
            source_share: pair.source_share,
            execution_share: pair.execution_share,
        });
        Self { pairs: pairs.collect(), correlation: clones.correlation }
    }
}
