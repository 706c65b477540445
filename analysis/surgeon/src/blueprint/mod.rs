//! The data of the test difference blueprint: what a red and a blue test ran, and how those methods are related.

mod hierarchy;
mod self_calls;

use std::collections::{BTreeMap, BTreeSet};

pub use hierarchy::Hierarchy;
use suitescope_profile::{Call, Method, MethodIndex, ProfileFile, StoreError, TestIndex};

use crate::similarity;
use crate::similarity::{side_by_side, stored_weight, together};

#[derive(Clone, Debug, PartialEq)]
pub struct Blueprint<'p> {
    pub similarity: f64,
    pub relation: Relation,
    /// Sorted by id.
    pub methods: Vec<MethodBox<'p>>,
    /// The ids of a caller and of a method that its call on `this` or `super` can reach; sorted.
    pub self_calls: Vec<(&'p str, &'p str)>,
    /// A listed class and its nearest listed superclass; sorted.
    pub inherits: Vec<(&'p str, &'p str)>,
}

/// How the sets of methods that two tests ran lie to each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    SameMethods,
    RedSuperset,
    BlueSuperset,
    Overlap,
    Disjoint,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Color {
    Red,
    Blue,
    /// Both ran it.
    Gray,
}

/// Pairs are red, then blue.
#[derive(Clone, Debug, PartialEq)]
pub struct MethodBox<'p> {
    pub method: &'p Method,
    pub color: Color,
    pub calls: [u64; 2],
    pub receivers: [u32; 2],
}

/// Each side is one row, or a test's cases.
pub fn compare<'p>(file: &'p ProfileFile, red: &[TestIndex], blue: &[TestIndex]) -> Result<Blueprint<'p>, StoreError> {
    let (red_calls, blue_calls) = (together(file, red)?, together(file, blue)?);
    let mut weights = BTreeMap::new();
    let mut boxes = BTreeMap::new();
    for (index, pair) in side_by_side(&red_calls, &blue_calls) {
        weights.insert(index, stored_weight(file, index)?);
        boxes.insert(index, MethodBox::new(file.methods.get(index)?, pair));
    }
    let hierarchy = Hierarchy::around(file, boxes.iter().map(|(&index, shown)| (index, shown.method)).collect())?;

    let mut self_calls = BTreeSet::new();
    for (from, calls) in file.calls_of(&[red, blue].concat())? {
        let mut covered = BTreeSet::new();
        for trace in calls.iter().map(|call| call.trace).collect::<BTreeSet<_>>() {
            covered.extend(file.traces.get(trace)?.lines.iter().map(|&(number, _)| number));
        }
        let id = |index: MethodIndex| boxes[&index].method.id.as_str();
        for (_, targets) in hierarchy.self_call_sites(from).into_iter().filter(|(line, _)| covered.contains(line)) {
            self_calls.extend(targets.into_iter().map(|to| (id(from), id(to))));
        }
    }

    let listed = boxes.values().map(|shown| Ok(file.classes.get(shown.method.class)?.name.as_str()));
    let listed: BTreeSet<&str> = listed.collect::<Result<_, StoreError>>()?;
    let nearest = |class: &str| hierarchy.ancestors(class).iter().find_map(|name| listed.get(name.as_str()).copied());
    let methods: Vec<_> = boxes.into_values().collect();
    Ok(Blueprint {
        similarity: similarity(|method| weights[&method], &red_calls, &blue_calls).similarity,
        relation: Relation::of(&methods),
        methods,
        self_calls: self_calls.into_iter().collect(),
        inherits: listed.iter().filter_map(|&class| Some((class, nearest(class)?))).collect(),
    })
}

impl<'p> MethodBox<'p> {
    fn new(method: &'p Method, pair: [Option<&Call>; 2]) -> Self {
        let color = match pair {
            [Some(_), Some(_)] => Color::Gray,
            [Some(_), None] => Color::Red,
            [None, _] => Color::Blue,
        };
        let pair = pair.map(|call| call.copied().unwrap_or_default());
        Self { method, color, calls: pair.map(|call| call.calls), receivers: pair.map(|call| call.receivers) }
    }

    pub fn ran_alike(&self) -> bool {
        self.color == Color::Gray && self.calls[0] == self.calls[1] && self.receivers[0] == self.receivers[1]
    }
}

impl Relation {
    fn of(methods: &[MethodBox]) -> Self {
        match [Color::Red, Color::Blue, Color::Gray].map(|color| methods.iter().any(|shown| shown.color == color)) {
            [false, false, _] => Self::SameMethods,
            [_, _, false] => Self::Disjoint,
            [true, false, true] => Self::RedSuperset,
            [false, true, true] => Self::BlueSuperset,
            [true, true, true] => Self::Overlap,
        }
    }
}
