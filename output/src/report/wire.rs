//! Generates the page's types for the parts from the types that are packed, so that `tsc` sees where the two differ.
//!
//! A new part needs a line in [`parts`]. The types that it holds are found from there.

use std::collections::BTreeMap;

use expect_test::expect_file;
use serde::Serialize;
use suitescope_classifier::{Category, Change, Outcomes, Reason, Repair, Rule};
use suitescope_mutants::Status;
use suitescope_order::Kind as FlakyKind;
use suitescope_profile::Outcome;
use suitescope_surgeon::Kind;
use ts_rs::{Config, TS, TypeVisitor};

use super::advice::{AdviceList, Patch};
use super::files::{FileRow, Source};
use super::flaky::Flaky;
use super::history::PairDetail;
use super::mutants::Mutants;
use super::program::Program;
use super::summary::Summary;
use super::suspects::FailureGroup;
use super::test_table::{Failures, Tests};
use super::time::Time;
use crate::advice::kind_name;
use crate::compare::Clones;
use crate::read::OUTCOMES;

const HEADER: &str = "// @generated from output/src/report/ by `UPDATE_EXPECT=1 cargo quick wire`. DO NOT EDIT.\n";

/// Each part's name, as a key in TypeScript, with its type.
fn parts(types: &mut Declarations) -> Vec<(&'static str, String)> {
    vec![
        ("summary", types.name_of::<Summary>()),
        ("tests", types.name_of::<Tests>()),
        ("program", types.name_of::<Program>()),
        ("files", types.name_of::<Vec<FileRow>>()),
        ("advice", types.name_of::<AdviceList>()),
        ("clones", types.name_of::<Clones>()),
        ("mutants", types.name_of::<Mutants>()),
        ("suspects", types.name_of::<Vec<FailureGroup>>()),
        ("time", types.name_of::<Time>()),
        ("flaky", types.name_of::<Flaky>()),
        ("[failures: `failures/${number}`]", types.name_of::<Failures>()),
        ("[patches: `patches/${number}`]", types.name_of::<Vec<Patch>>()),
        ("[source: `source/${number}`]", types.name_of::<Source>()),
        ("[pair: `pair/${number}`]", types.name_of::<PairDetail>()),
    ]
}

/// Other crates' types cannot derive `TS` for our tests, so they are declared from their values. Fields name them with
/// `ts(type = "...")`.
fn vocabulary() -> Vec<String> {
    // The page lists these two in order, and skipped tests last.
    let mut outcomes = OUTCOMES;
    outcomes.sort_by_key(|&outcome| outcome == Outcome::Skip);
    let four_runs: BTreeMap<String, ()> = serde_json::from_str(&json(&Outcomes::default())).unwrap();
    let worst_first = [Status::Survived, Status::NotCovered, Status::TimedOut, Status::Killed];
    vec![
        format!("export const STATUSES = [{}] as const;", joined(worst_first, ", ")),
        "export type Status = (typeof STATUSES)[number];".into(),
        format!(
            "export type FlakyKind = {};",
            joined([FlakyKind::Victim, FlakyKind::Brittle, FlakyKind::Random], " | ")
        ),
        format!("export const OUTCOMES = [{}] as const;", joined(outcomes, ", ")),
        "export type Outcome = (typeof OUTCOMES)[number];".into(),
        format!("export const CATEGORIES = [{}] as const;", joined(Category::ALL, ", ")),
        "export type Category = (typeof CATEGORIES)[number];".into(),
        "export type Counts = Record<Category, number>;".into(),
        format!("export type Outcomes = Record<{}, Outcome | null>;", joined(four_runs.keys(), " | ")),
        format!("export type Change = {};", joined(Change::ALL, " | ")),
        format!("export type Reason = {};", joined(Reason::ALL, " | ")),
        format!("export type Repair = {};", joined(Repair::ALL, " | ")),
        format!("export type Rule = {};", joined(Rule::ALL, " | ")),
        format!("export type AdviceKind = {};", joined(Kind::ALL.map(kind_name), " | ")),
    ]
}

fn json(value: &impl Serialize) -> String {
    serde_json::to_string(value).unwrap()
}

fn joined(values: impl IntoIterator<Item = impl Serialize>, separator: &str) -> String {
    values.into_iter().map(|value| json(&value)).collect::<Vec<_>>().join(separator)
}

/// Gathers the declaration of each type that it meets, and of all that those hold.
struct Declarations {
    config: Config,
    by_name: BTreeMap<String, String>,
}

impl Declarations {
    fn name_of<T: TS + 'static>(&mut self) -> String {
        self.visit::<T>();
        T::name(&self.config)
    }
}

impl TypeVisitor for Declarations {
    fn visit<T: TS + 'static + ?Sized>(&mut self) {
        // Only derived types have a path. The others, such as lists and numbers, need no declaration.
        if T::output_path().is_some() {
            let text = format!("{}export {}", T::docs().unwrap_or_default(), T::decl(&self.config));
            let lines: Vec<_> = text.lines().map(str::trim_end).collect();
            if self.by_name.insert(T::ident(&self.config), lines.join("\n")).is_some() {
                return;
            }
        }
        T::visit_generics(self);
        T::visit_dependencies(self);
    }
}

#[test]
fn the_pages_wire_types_are_current() {
    // `JSON.parse` gives no `bigint`.
    let mut types = Declarations { config: Config::new().with_large_int("number"), by_name: BTreeMap::new() };
    let parts: Vec<_> = parts(&mut types).iter().map(|(key, name)| format!("  {key}: {name};")).collect();
    let mut sections = vec![vocabulary().join("\n"), format!("export interface Parts {{\n{}\n}}", parts.join("\n"))];
    sections.extend(types.by_name.into_values());
    expect_file!["../../page/src/data/wire.ts"].assert_eq(&format!("{HEADER}\n{}\n", sections.join("\n\n")));
}
