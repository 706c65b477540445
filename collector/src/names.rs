//! From a framework's name for a test to its id, and to what tells its cases apart.

use std::rc::Rc;

use rustc_hash::FxHashMap;
use suitescope_bytecode::discover::{class_run_as, test_methods};
use suitescope_bytecode::hierarchy;
use suitescope_classfile::{binary_name, descriptor, internal_name, text};
use suitescope_profile::{ModuleIndex, TestId};
use suitescope_recording::{Case, TestName};

use crate::inventory::Inventory;

/// A test method, or a test that has none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Subject {
    pub module: ModuleIndex,
    /// Without a case or a module.
    pub id: TestId,
    pub class: String,
    pub method: Option<String>,
}

/// What a framework said of the case.
pub enum Said {
    NoCase,
    Numbers(Vec<u32>),
    /// Cases are numbered in the order in which their labels come. A label that comes again in one round is a new case.
    Label {
        label: Label,
        round: u32,
        row: u32,
        /// The test is known to have cases, even if only this one comes.
        certain: bool,
    },
}

/// What tells cases apart where the framework does not number them.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Label {
    /// JUnit 4's whole name for the case.
    Name(String),
    /// The instance that TestNG runs it on.
    Instance(u32),
}

struct Signature {
    name: String,
    /// As an id lists them.
    parameters: String,
}

impl Signature {
    fn of(name: &[u8], method_descriptor: &[u8]) -> Self {
        Self { name: text(name).into_owned(), parameters: descriptor::parameter_list(method_descriptor) }
    }
}

/// The methods that a class declares or inherits.
#[derive(Default)]
struct Members {
    tests: Vec<Signature>,
    /// The parameters that a bare name means: a test's before its overloads', and otherwise the shortest list.
    by_name: FxHashMap<String, String>,
}

impl Members {
    fn read(inventory: &Inventory, module: ModuleIndex, class: &str) -> Option<Self> {
        let lookup = |name: &[u8]| inventory.bytes_of(module, &binary_name(name));
        let parsed = class_run_as(&internal_name(class), &lookup)?;
        let tests: Vec<_> =
            test_methods(&parsed, &lookup).iter().map(|test| Signature::of(test.name, test.descriptor)).collect();
        let declarers = hierarchy(&parsed, &lookup);
        let methods = declarers.iter().flat_map(|declarer| &declarer.methods);
        let mut all: Vec<_> = methods.map(|method| Signature::of(method.name, method.descriptor)).collect();
        // Of several with one name, the map keeps the last.
        all.sort_by_key(|method| std::cmp::Reverse(method.parameters.len()));
        let by_name = all.iter().chain(&tests).map(|it| (it.name.clone(), it.parameters.clone())).collect();
        Some(Self { tests, by_name })
    }
}

/// Completes the frameworks' names from class files, each of which it reads once.
pub struct Namer<'i> {
    inventory: &'i Inventory,
    members: FxHashMap<(ModuleIndex, String), Rc<Members>>,
}

impl<'i> Namer<'i> {
    pub fn new(inventory: &'i Inventory) -> Self {
        Self { inventory, members: FxHashMap::default() }
    }

    /// Every test that the class file shows.
    pub fn tests_of(&mut self, module: ModuleIndex, class: &str) -> Vec<Subject> {
        let members = self.members(module, class);
        members.tests.iter().map(|test| subject(module, class, &test.name, &test.parameters)).collect()
    }

    /// The test that a name is about, and what it says of the case.
    pub fn name(&mut self, module: ModuleIndex, name: &TestName) -> (Subject, Said) {
        if name.method.is_empty() {
            return (without_method(module, name), Said::NoCase);
        }
        let members = self.members(module, &name.class);
        let (method, said) = match &name.case {
            Case::UniqueId(id) => (&*name.method, numbers_in(id)),
            &Case::Invocation { round, instance, row, certain } => {
                (&*name.method, Said::Label { label: Label::Instance(instance), round, row, certain })
            }
            &Case::InName { round } => match method_in(&name.method, &members) {
                Some(method) => {
                    (method, Said::Label { label: Label::Name(name.method.clone()), round, row: 0, certain: true })
                }
                None => (&*name.method, Said::NoCase),
            },
        };
        let parameters = match &name.parameters {
            Some(list) => parameter_list(list),
            None => members.by_name.get(method).cloned().unwrap_or_default(),
        };
        (subject(module, &name.class, method, &parameters), said)
    }

    fn members(&mut self, module: ModuleIndex, class: &str) -> Rc<Members> {
        let known = self.members.entry((module, class.into()));
        Rc::clone(known.or_insert_with(|| Rc::new(Members::read(self.inventory, module, class).unwrap_or_default())))
    }
}

fn subject(module: ModuleIndex, class: &str, method: &str, parameters: &str) -> Subject {
    let id = TestId::of_method(class, method, parameters);
    Subject { module, id, class: class.into(), method: Some(method.into()) }
}

/// A unique id from its innermost engine on, which drops any suite around it.
fn own_part(unique_id: &str) -> &str {
    unique_id.rsplit_once("[engine:").map_or(unique_id, |(_, own)| own)
}

fn without_method(module: ModuleIndex, name: &TestName) -> Subject {
    let (engine, rest) = match &name.case {
        Case::UniqueId(id) => own_part(id).split_once("]/").unwrap_or((own_part(id).trim_end_matches(']'), "")),
        _ => ("junit4", name.class.as_str()),
    };
    Subject { module, id: TestId::of_engine(engine, rest), class: engine.into(), method: None }
}

/// Jupiter's segments count from `#1`, and Spock's iterations from 0.
fn numbers_in(unique_id: &str) -> Said {
    let number = |segment: &str| match segment.trim_end_matches(']').split_once(':')? {
        ("iteration", index) => index.parse::<u32>().ok()?.checked_add(1),
        (_, value) => value.strip_prefix('#')?.parse().ok(),
    };
    let numbers: Vec<u32> = own_part(unique_id).split("]/[").filter_map(number).collect();
    if numbers.is_empty() { Said::NoCase } else { Said::Numbers(numbers) }
}

/// The method in a JUnit 4 name that also names a case: `adds[2]`, `adds(1, 2) [0]` or `[0] 1, 2 (adds)`.
fn method_in<'n>(name: &'n str, members: &Members) -> Option<&'n str> {
    if members.by_name.contains_key(name) {
        return None;
    }
    let head = name.split(['[', '(']).next().unwrap_or_default().trim_end();
    let is_test = |word: &&str| members.tests.iter().any(|test| test.name == *word);
    let mut words = name.rsplit(|c: char| !c.is_alphanumeric() && c != '_' && c != '$');
    let is_head = members.by_name.contains_key(head) || !head.is_empty() && name.ends_with(']');
    if is_head { Some(head) } else { words.find(is_test) }
}

/// `int, [Ljava.lang.String;` as `int,java.lang.String[]`.
fn parameter_list(types: &str) -> String {
    let source_name =
        |name: &str| if name.starts_with('[') { descriptor::type_name(name.as_bytes()) } else { name.into() };
    types.split(',').map(str::trim).filter(|name| !name.is_empty()).map(source_name).collect::<Vec<_>>().join(",")
}
