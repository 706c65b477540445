//! The tests that a build's class files declare, and how they are tied to each other.

use std::collections::BTreeMap;

use memchr::memmem;
use rustc_hash::FxHashSet;
use suitescope_bytecode::discover::{runs_within, test_methods};
use suitescope_bytecode::normal::Normaliser;
use suitescope_classfile::{ClassFile, binary_name, descriptor, internal_name, text};
use suitescope_profile::class_names::enclosing;
use suitescope_profile::{ModuleIndex, TestId};

/// A test within one build.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct TestKey {
    /// Without a module or a case.
    pub id: TestId,
    pub module: ModuleIndex,
}

#[derive(Clone, Debug)]
pub(crate) struct Declared {
    pub class: String,
    /// `None` for a class whose tests are known only once it runs.
    pub method: Option<String>,
}

/// `runnable` are the classes that each module's filters let run.
pub(crate) fn in_build(runnable: &[Vec<String>], classes: &Normaliser) -> BTreeMap<TestKey, Declared> {
    let lookup = |name: &[u8]| classes.class(name).map(|class| class.bytes);
    let mut declared = BTreeMap::new();
    for (module, names) in (0..).zip(runnable) {
        for name in names {
            let known = declared.len();
            for run in classes.class(&internal_name(name)).map(|class| runs_within(class, &lookup)).unwrap_or_default()
            {
                for (id, method) in tests_of(&run.class, &binary_name(&run.run_name), classes) {
                    let class = binary_name(&run.run_name);
                    declared.insert(TestKey { id, module }, Declared { class, method: Some(method) });
                }
            }
            if declared.len() == known {
                let key = TestKey { id: TestId::of_class(name), module };
                declared.insert(key, Declared { class: name.clone(), method: None });
            }
        }
    }
    declared
}

/// The ids of the tests of the class that runs under this name; `None` if there is no such class.
pub(crate) fn in_class(run_name: &str, classes: &Normaliser) -> Option<FxHashSet<TestId>> {
    Some(tests_of(classes.class_run_as(&internal_name(run_name))?, run_name, classes).into_keys().collect())
}

/// Each test's id, with its method's name.
fn tests_of(class: &ClassFile, run_name: &str, classes: &Normaliser) -> BTreeMap<TestId, String> {
    let lookup = |name: &[u8]| classes.class(name).map(|class| class.bytes);
    let mut tests = BTreeMap::new();
    for test in test_methods(class, &lookup) {
        let name = text(test.name);
        tests.insert(TestId::of_method(run_name, &name, &descriptor::parameter_list(test.descriptor)), name.into());
    }
    tests
}

/// A test class with its supertypes, the classes around it, and theirs: all that can say how its tests run.
pub(crate) fn surroundings<'n, 'a>(class: &str, classes: &'n Normaliser<'a>) -> Vec<&'n ClassFile<'a>> {
    enclosing(class).flat_map(|class| classes.ancestry(&internal_name(class))).collect()
}

/// How a test class's tests depend on others.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Ties {
    None,
    /// By a declared order or prerequisite, or through an instance that they share.
    WithinClass,
    /// By TestNG's groups, which reach across classes.
    Groups,
}

pub(crate) fn ties(class: &str, classes: &Normaliser) -> Ties {
    let surroundings = surroundings(class, classes);
    let has = |word| mentions(&surroundings, word);
    let is_test_ng = has("org/testng/annotations/");
    let is_ordered = ["MethodOrder;", "TestClassOrder;", "spock/lang/Stepwise;", "PER_CLASS"].into_iter().any(has);
    if is_test_ng && (has("dependsOnGroups") || has("groups")) {
        Ties::Groups
    } else if is_ordered || is_test_ng && (has("dependsOnMethods") || has("priority")) {
        Ties::WithinClass
    } else {
        Ties::None
    }
}

/// Whether the word stands anywhere in these class files.
pub(crate) fn mentions(classes: &[&ClassFile], word: &str) -> bool {
    classes.iter().any(|class| memmem::find(class.bytes, word.as_bytes()).is_some())
}
