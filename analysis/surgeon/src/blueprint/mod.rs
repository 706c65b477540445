//! The data of the test difference blueprint: what a red and a blue test ran, and how those methods are related.

mod hierarchy;
mod self_calls;

use std::collections::{BTreeMap, BTreeSet};

use hierarchy::Listed;
pub use hierarchy::{CallSite, Hierarchy};
use suitescope_profile::{Call, Method, MethodIndex, ProfileFile, StoreError, TestIndex, TraceIndex};

use crate::similarity::{Sides, calls_together, likeness, side_by_side, stored_weight};

/// How two tests' work differs, method by method.
#[derive(Clone, Debug, PartialEq)]
pub struct Blueprint<'p> {
    pub similarity: f64,
    pub relation: Relation,
    /// All that either ran, sorted by id.
    pub methods: Vec<MethodBox<'p>>,
    /// Sorted.
    pub self_calls: Vec<SelfCall<'p>>,
    /// Sorted.
    pub inherits: Vec<Inheritance<'p>>,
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

/// Which of the two ran a method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Color {
    Red,
    Blue,
    /// Both.
    Gray,
}

/// One method, with each test's figures; 0 for a test that did not run it.
#[derive(Clone, Debug, PartialEq)]
pub struct MethodBox<'p> {
    pub method: &'p Method,
    /// The binary name of its class.
    pub class: &'p str,
    pub color: Color,
    pub calls: Sides<u64>,
    pub receivers: Sides<u32>,
}

/// A call on `this` or `super`, on a line that either test ran, and a listed method that it can reach. Both are ids.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct SelfCall<'p> {
    pub from: &'p str,
    pub to: &'p str,
}

/// A listed class and its nearest listed superclass.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Inheritance<'p> {
    pub class: &'p str,
    pub superclass: &'p str,
}

type Boxes<'p> = BTreeMap<MethodIndex, MethodBox<'p>>;

/// Each side is one row, or a test's cases.
pub fn compare<'p>(file: &'p ProfileFile, red: &[TestIndex], blue: &[TestIndex]) -> Result<Blueprint<'p>, StoreError> {
    let red_calls = calls_together(file, red)?;
    let blue_calls = calls_together(file, blue)?;
    let mut weights = BTreeMap::new();
    let mut boxes = Boxes::new();
    for (index, calls) in side_by_side(&red_calls, &blue_calls) {
        weights.insert(index, stored_weight(file, index)?);
        boxes.insert(index, MethodBox::read(file, index, calls)?);
    }

    let listed = boxes.iter().map(|(&index, shown)| (index, Listed { class: shown.class, method: shown.method }));
    let hierarchy = Hierarchy::around(file, listed.collect())?;
    Ok(Blueprint {
        similarity: likeness(|method| weights[&method], &red_calls, &blue_calls).similarity,
        relation: Relation::of(&boxes),
        self_calls: self_calls(file, &[red, blue].concat(), &boxes, &hierarchy)?,
        inherits: inheritances(&boxes, &hierarchy),
        methods: boxes.into_values().collect(),
    })
}

fn self_calls<'p>(
    file: &ProfileFile,
    rows: &[TestIndex],
    boxes: &Boxes<'p>,
    hierarchy: &Hierarchy,
) -> Result<Vec<SelfCall<'p>>, StoreError> {
    let id_of = |method: MethodIndex| boxes[&method].method.id.as_str();
    let mut found = BTreeSet::new();
    for (caller, calls) in file.calls_of(rows)? {
        let covered = covered_lines(file, &calls)?;
        for site in hierarchy.self_call_sites(caller).into_iter().filter(|site| covered.contains(&site.line)) {
            found.extend(site.targets.into_iter().map(|target| SelfCall { from: id_of(caller), to: id_of(target) }));
        }
    }
    Ok(found.into_iter().collect())
}

/// Line 0 is among them, so that code without line numbers has its arrows too.
fn covered_lines(file: &ProfileFile, calls: &[Call]) -> Result<BTreeSet<u32>, StoreError> {
    let traces: BTreeSet<TraceIndex> = calls.iter().map(|call| call.trace).collect();
    let mut lines = BTreeSet::new();
    for trace in traces {
        lines.extend(file.traces.get(trace)?.lines.iter().map(|&(number, _)| number));
    }
    Ok(lines)
}

fn inheritances<'p>(boxes: &Boxes<'p>, hierarchy: &Hierarchy) -> Vec<Inheritance<'p>> {
    let listed: BTreeSet<&str> = boxes.values().map(|shown| shown.class).collect();
    let mut found = Vec::new();
    for &class in &listed {
        if let Some(&superclass) = hierarchy.superclasses(class).iter().find_map(|name| listed.get(name.as_str())) {
            found.push(Inheritance { class, superclass });
        }
    }
    found
}

impl<'p> MethodBox<'p> {
    fn read(file: &'p ProfileFile, index: MethodIndex, uses: Sides<Option<&Call>>) -> Result<Self, StoreError> {
        let method = file.methods.get(index)?;
        let color = match (uses.red, uses.blue) {
            (Some(_), Some(_)) => Color::Gray,
            (Some(_), None) => Color::Red,
            (None, _) => Color::Blue,
        };
        Ok(Self {
            method,
            class: &file.classes.get(method.class)?.name,
            color,
            calls: uses.map(|call| call.map_or(0, |call| call.calls)),
            receivers: uses.map(|call| call.map_or(0, |call| call.receivers)),
        })
    }

    /// Whether it tells the two tests apart in no way, so that a picture may fold it away.
    pub fn ran_alike(&self) -> bool {
        self.color == Color::Gray && self.calls.red == self.calls.blue && self.receivers.red == self.receivers.blue
    }
}

impl Relation {
    fn of(boxes: &Boxes) -> Self {
        let has = |color| boxes.values().any(|shown| shown.color == color);
        match (has(Color::Red), has(Color::Blue)) {
            (false, false) => Self::SameMethods,
            _ if !has(Color::Gray) => Self::Disjoint,
            (true, false) => Self::RedSuperset,
            (false, true) => Self::BlueSuperset,
            (true, true) => Self::Overlap,
        }
    }
}

#[cfg(test)]
mod tests {
    use expect_test::{Expect, expect};
    use suitescope_specimens::java;

    use super::*;
    use crate::pretend;

    /// The relation and the colours, and then the arrows.
    #[track_caller]
    fn check(red: &str, blue: &str, expected: Expect) {
        let compiled = java(
            r#"
            class Base {
                void run() { step(); }
                void step() {}
                void visit(Base other) { other.step(); }
                void either(Base other, boolean own) { (own ? this : other).step(); }
            }
            class Middle extends Base {}
            class Leaf extends Middle { void step() { super.step(); } }
            class Box<T> { void fill() { put(null); } void put(T item) {} }
            class Words extends Box<String> { void put(String item) {} }
            interface Plain { default void greet() {} }
            interface Polite extends Plain { default void greet() {} }
            class Host implements Plain {}
            class Butler extends Host implements Polite { void open() { greet(); } }
            "#,
        );
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("profile");
        pretend::profile(&compiled, &format!("Test#a: {red}; Test#b: {blue}")).save(&path).unwrap();
        let file = ProfileFile::open(&path).unwrap();
        let blueprint = compare(&file, &[0], &[1]).unwrap();

        let colors: Vec<_> = blueprint.methods.iter().map(|shown| shown.color).collect();
        let mut parts = vec![format!("{:?} {colors:?}", blueprint.relation)];
        parts.extend(blueprint.self_calls.iter().map(|call| format!("{} -> {}", call.from, call.to)));
        parts.extend(blueprint.inherits.iter().map(|it| format!("{} extends {}", it.class, it.superclass)));
        expected.assert_eq(&parts.join("\n"));
    }

    #[test]
    fn the_relation_follows_the_colours() {
        check("visit", "visit*2", expect!["SameMethods [Gray]"]);
        check("visit fill", "visit", expect!["RedSuperset [Gray, Red]"]);
        check("visit", "visit fill", expect!["BlueSuperset [Gray, Blue]"]);
        check("run visit", "visit fill", expect!["Overlap [Red, Gray, Blue]"]);
        check("visit", "fill", expect!["Disjoint [Red, Blue]"]);
    }

    #[test]
    fn a_call_on_this_reaches_overrides_and_one_on_super_does_not() {
        check(
            "run Base#step",
            "run Base#step Leaf#step",
            expect![[r#"
            BlueSuperset [Gray, Gray, Blue]
            Base#run() -> Base#step()
            Base#run() -> Leaf#step()
            Leaf#step() -> Base#step()
            Leaf extends Base"#]],
        );
    }

    #[test]
    fn a_call_that_may_be_on_another_object_is_no_self_call() {
        check("visit Base#step", "either Base#step", expect!["Overlap [Blue, Gray, Red]"]);
    }

    #[test]
    fn a_call_goes_through_a_bridge() {
        check(
            "fill",
            "fill Words#put",
            expect![[r#"
            BlueSuperset [Gray, Blue]
            Box#fill() -> Words#put(java.lang.String)
            Words extends Box"#]],
        );
    }

    #[test]
    fn a_call_reaches_the_nearest_default_method() {
        check(
            "open Polite#greet",
            "Plain#greet",
            expect![[r#"
            Disjoint [Red, Blue, Red]
            Butler#open() -> Polite#greet()"#]],
        );
    }
}
