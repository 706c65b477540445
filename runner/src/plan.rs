//! Turns a batch into instructions for the JVMs.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use suitescope_bytecode::ClassPath;
use suitescope_bytecode::discover::{Framework, TestClass, test_filter};
use suitescope_profile::class_names::top_level;
use suitescope_profile::{Module, Selected, TestId};

use crate::batch::Order;
use crate::protocol::instruction;

/// What one instruction runs: a class, or several of TestNG's, whose fixtures and dependencies reach across classes.
pub(crate) struct Unit {
    pub framework: Framework,
    pub classes: Vec<String>,
    /// The instructions that say which of their tests run, and in what order.
    pub choice: Arc<str>,
}

impl Unit {
    pub fn instruction(&self) -> String {
        let framework = match self.framework {
            Framework::JUnit3 => "run\tjunit3",
            Framework::JUnit4 => "run\tjunit4",
            Framework::Platform => "run\tplatform",
            Framework::TestNg => "run\ttestng",
        };
        instruction(framework, &self.classes)
    }
}

/// The test classes of a pool's module.
pub(crate) struct Planner<'a> {
    pub module: &'a Module,
    /// Sorted by name.
    pub known: Vec<TestClass>,
}

impl Planner<'_> {
    pub fn needs_platform(&self) -> bool {
        let has_such_tests = self.known.iter().any(|class| class.frameworks.contains(&Framework::Platform));
        has_such_tests && Framework::Platform.runs_in(self.module)
    }

    /// In the order in which they are to run.
    pub fn units(&self, tests: &[Selected], order: Order) -> Vec<Unit> {
        match order {
            Order::Natural { .. } => self.units_of(tests, order),
            Order::Given => stretches(tests).into_iter().flat_map(|stretch| self.units_of(stretch, order)).collect(),
        }
    }

    /// Each class runs once.
    fn units_of(&self, tests: &[Selected], order: Order) -> Vec<Unit> {
        let named: HashSet<&str> = tests.iter().map(|selected| selected.class.as_str()).collect();
        let choice = self.choice(tests, &named, order);
        let mut classes = self.classes_to_start(&named);
        if order == Order::Given {
            let mut ranks = HashMap::new();
            for (rank, selected) in tests.iter().enumerate() {
                ranks.entry(top_level(&selected.class)).or_insert(rank);
            }
            classes.sort_by_key(|class| ranks.get(top_level(&class.name)).copied().unwrap_or(usize::MAX));
        }

        let mut units = Vec::<Unit>::new();
        for class in &classes {
            for &framework in class.frameworks.iter().filter(|framework| framework.runs_in(self.module)) {
                let joined = if framework == Framework::TestNg { test_ng_unit(&mut units) } else { None };
                match joined {
                    Some(unit) => unit.classes.push(class.name.clone()),
                    None => units.push(Unit { framework, classes: vec![class.name.clone()], choice: choice.clone() }),
                }
            }
        }
        if let Some(unit) = test_ng_unit(&mut units) {
            unit.classes.extend(self.other_fixtures(&classes));
        }
        if order != Order::Given {
            units.sort_by_key(|unit| unit.framework == Framework::TestNg);
        }
        units
    }

    /// A class that cannot run by itself is looked for in every class that may hold it.
    fn classes_to_start(&self, named: &HashSet<&str>) -> Vec<&TestClass> {
        let filter = test_filter(self.module);
        let is_named = |class: &TestClass| named.contains(class.name.as_str());
        let has_strays = self.known.iter().filter(|class| is_named(class)).count() < named.len();
        let may_hold_a_stray = |class: &TestClass| has_strays && class.hosts && filter.admits(&class.name);
        self.known.iter().filter(|class| is_named(class) || may_hold_a_stray(class)).collect()
    }

    /// The classes with nothing but TestNG's fixtures, which may serve any other.
    fn other_fixtures(&self, started: &[&TestClass]) -> Vec<String> {
        let filter = test_filter(self.module);
        let fixtures = self.known.iter().filter(|class| class.only_fixtures && !filter.excludes(&class.name));
        let others = fixtures.filter(|class| started.iter().all(|other| other.name != class.name));
        others.map(|class| class.name.clone()).collect()
    }

    /// `Selection.java` says what each of these lists means.
    fn choice(&self, tests: &[Selected], named: &HashSet<&str>, order: Order) -> Arc<str> {
        let filter = test_filter(self.module);
        let names = self.known.iter().map(|class| class.name.as_str());
        let elsewhere = names.filter(|name| named.contains(name) || filter.admits(name) || filter.excludes(name));
        let whole: BTreeSet<_> = tests.iter().filter(|it| it.methods.is_none()).map(|it| &it.class).collect();
        let wanted: Vec<TestId> = tests.iter().flat_map(ids_of).collect();
        let ordered = if order == Order::Given { &wanted[..] } else { &[] };
        let lines = [
            instruction("elsewhere", elsewhere),
            instruction("whole", whole),
            instruction("only", wanted.iter().map(|id| id.as_str())),
            instruction("order", ordered.iter().map(|id| id.as_str())),
        ];
        lines.concat().into()
    }
}

fn test_ng_unit(units: &mut [Unit]) -> Option<&mut Unit> {
    units.iter_mut().find(|unit| unit.framework == Framework::TestNg)
}

fn ids_of(selected: &Selected) -> Vec<TestId> {
    match &selected.methods {
        Some(methods) => methods.iter().map(|method| TestId::of_method(&selected.class, method, "")).collect(),
        None => vec![TestId::of_class(&selected.class)],
    }
}

/// Cuts the list before each class that comes back after another.
fn stretches(tests: &[Selected]) -> Vec<&[Selected]> {
    let (mut stretches, mut start) = (Vec::new(), 0);
    let mut finished = HashSet::new();
    for (position, pair) in tests.windows(2).enumerate() {
        let (last, next) = (top_level(&pair[0].class), top_level(&pair[1].class));
        if last != next {
            finished.insert(last);
        }
        if finished.contains(next) {
            stretches.push(&tests[start..=position]);
            start = position + 1;
            finished.clear();
        }
    }
    stretches.push(&tests[start..]);
    stretches
}

/// What each new JVM is told first: the build's own filters.
pub(crate) fn settings(module: &Module, class_path: &ClassPath) -> String {
    // Surefire matches a JUnit 4 category by any ending of its name, unless it leaves that to the Platform's tags.
    let has_vintage = class_path.find("org.junit.vintage.engine.VintageTestEngine").is_some();
    let tag_rules = if module.surefire.is_some() && !has_vintage { "surefire" } else { "exact" };
    [
        instruction("tag-include", &module.tag_include),
        instruction("tag-exclude", &module.tag_exclude),
        instruction("tag-rules", [tag_rules]),
        instruction("engine-include", &module.engine_include),
        instruction("engine-exclude", &module.engine_exclude),
        instruction("suite-files", module.suite_files.iter().map(|file| file.to_string_lossy())),
        instruction("method-include", &module.method_include),
        instruction("method-exclude", &module.method_exclude),
    ]
    .concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    const NATURAL: Order = Order::Natural { most_jvms: 1 };

    /// `tests` are classes and `class#method`s. In `expected`, `|` parts the units.
    #[track_caller]
    fn check(tests: &str, order: Order, expected: &str) {
        let class = |name: &str, framework| TestClass {
            name: name.into(),
            frameworks: vec![framework],
            hosts: name == "Suite",
            only_fixtures: name == "NgFixtures",
        };
        let mut known = Vec::from(["A", "B", "Suite"].map(|name| class(name, Framework::JUnit4)));
        known.extend(["Ng1", "Ng2", "NgFixtures"].map(|name| class(name, Framework::TestNg)));
        known.sort_by(|a, b| a.name.cmp(&b.name));
        let select = |word: &str| word.split_once('#').map_or(Selected::whole(word), |(c, m)| Selected::method(c, m));
        let tests: Vec<_> = tests.split(' ').map(select).collect();
        let units = Planner { module: &Module::default(), known }.units(&tests, order);
        assert_eq!(units.iter().map(|unit| unit.classes.join(" ")).collect::<Vec<_>>().join(" | "), expected);
    }

    #[test]
    fn the_natural_order_is_by_name_with_testng_last() {
        check("Suite Ng2 B#x A B#y Ng1", NATURAL, "A | B | Suite | Ng1 Ng2 NgFixtures");
    }

    #[test]
    fn a_given_order_is_kept() {
        check("B#y B#x Ng2 Ng1 A", Order::Given, "B | Ng2 Ng1 NgFixtures | A");
    }

    #[test]
    fn a_class_that_comes_back_runs_again() {
        check("A#x B#x A#y A#z B#y", Order::Given, "A | B | A | B");
    }

    #[test]
    fn a_class_that_cannot_run_by_itself_is_sought_in_suites() {
        check("Gathered#x", NATURAL, "Suite");
    }
}
