//! The JSON of `similar`, `compare`, `clones`, `advise` and `minimize`.

mod advice;

pub use advice::{AdviceList, AdviceRow, Location, kind_name};
use serde::Serialize;
use suitescope_profile::{ProfileFile, StoreError};
use suitescope_selection::Minimal;
use suitescope_surgeon::{self as surgeon, Blueprint, Color, Relation};

#[derive(Serialize)]
pub struct Similar<'a> {
    pub test: &'a str,
    pub neighbours: Vec<Neighbour<'a>>,
}

#[derive(Serialize)]
pub struct Neighbour<'a> {
    pub id: &'a str,
    pub similarity: f64,
    pub shared_methods: u32,
}

impl<'a> Similar<'a> {
    pub fn new(file: &'a ProfileFile, test: &'a str, found: &[surgeon::Neighbour]) -> Result<Self, StoreError> {
        let row = |found: &surgeon::Neighbour| {
            let surgeon::Likeness { similarity, shared_methods } = found.likeness;
            Ok(Neighbour { id: &file.tests.get(found.test)?.id, similarity, shared_methods })
        };
        Ok(Self { test, neighbours: found.iter().map(row).collect::<Result<_, StoreError>>()? })
    }
}

#[derive(Serialize)]
pub struct Comparison<'a> {
    red: &'a str,
    blue: &'a str,
    similarity: f64,
    relation: &'static str,
    methods: Vec<ComparedMethod<'a>>,
    self_calls: Vec<SelfCall<'a>>,
    inherits: Vec<Inherits<'a>>,
}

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
    pub fn new(red: &'a str, blue: &'a str, blueprint: &Blueprint<'a>, has_receivers: bool) -> Self {
        let relation = match blueprint.relation {
            Relation::SameMethods => "same-methods",
            Relation::RedSuperset => "red-superset",
            Relation::BlueSuperset => "blue-superset",
            Relation::Overlap => "overlap",
            Relation::Disjoint => "disjoint",
        };
        let methods = blueprint.methods.iter().map(|shown| ComparedMethod {
            method: &shown.method.id,
            color: color_name(shown.color),
            calls: shown.calls,
            receivers: has_receivers.then_some(shown.receivers),
        });
        Self {
            red,
            blue,
            similarity: blueprint.similarity,
            relation,
            methods: methods.collect(),
            self_calls: blueprint.self_calls.iter().map(|&(from, to)| SelfCall { from, to }).collect(),
            inherits: blueprint.inherits.iter().map(|&(class, superclass)| Inherits { class, superclass }).collect(),
        }
    }
}

pub fn color_name(color: Color) -> &'static str {
    match color {
        Color::Red => "red",
        Color::Blue => "blue",
        Color::Gray => "gray",
    }
}

#[derive(Serialize)]
pub struct Clones<'a> {
    pairs: Vec<ClonePair<'a>>,
    correlation: Option<f64>,
}

#[derive(Serialize)]
struct ClonePair<'a> {
    tests: [&'a str; 2],
    source_share: f64,
    execution_share: f64,
}

impl<'a> Clones<'a> {
    pub fn new(clones: &surgeon::Clones<'a>) -> Self {
        let pairs = clones.pairs.iter().map(|pair| ClonePair {
            tests: pair.tests,
            source_share: pair.source_share,
            execution_share: pair.execution_share,
        });
        Self { pairs: pairs.collect(), correlation: clones.correlation }
    }
}

#[derive(Serialize)]
pub struct Minimized<'a> {
    pub keep: Vec<&'a str>,
    pub drop: &'a [&'a suitescope_profile::TestRef],
}

impl<'a> Minimized<'a> {
    pub fn new(minimal: &'a Minimal) -> Self {
        let keep =
            minimal.covering.iter().map(|kept| kept.id).chain(minimal.unjudged.iter().copied()).map(|id| id.as_str());
        Self { keep: keep.collect(), drop: &minimal.dropped }
    }
}
