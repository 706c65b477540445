//! Tells from class files which tests can run without which others.
//!
//! Most rules look for a word in a class and its relatives. A word that is there by chance only makes more tests run.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::path::PathBuf;

use suitescope_bytecode::discover::{mentions, runs_within, test_methods};
use suitescope_bytecode::{ClassPath, hierarchy};
use suitescope_classfile::{ClassFile, binary_name, class_names};

use crate::Result;

/// The marks of a class that may run the tests of others.
const GATHERS: [&str; 5] = [
    "org/junit/runner/RunWith",
    "org/junit/platform/suite/",
    "()Ljunit/framework/Test;",
    "()Ljunit/framework/TestSuite;",
    "org/testng/annotations/Factory",
];
/// The marks of a class whose tests come in a set order, and so may build on each other.
const ORDERS: [&str; 4] = ["TestMethodOrder", "FixMethodOrder", "dependsOnMethods", "spock/lang/Stepwise"];
const TESTNG: &str = "org/testng/annotations/";
/// TestNG's annotations that act on the tests of other classes too.
const SERVES_OTHERS: [&str; 7] = [
    "org/testng/annotations/BeforeSuite",
    "org/testng/annotations/AfterSuite",
    "org/testng/annotations/BeforeTest",
    "org/testng/annotations/AfterTest",
    "org/testng/annotations/BeforeGroups",
    "org/testng/annotations/AfterGroups",
    "org/testng/annotations/Listeners",
];

/// The test methods that run under one class's name.
pub(super) struct Methods {
    pub class: String,
    /// Overloads count as one, as no filter tells them apart.
    pub names: BTreeSet<String>,
}

/// The classes of one task.
pub(super) struct TestClasses {
    /// Also has the project's other folders, for base classes. It has no jars, as a framework's own classes hold every word.
    path: ClassPath,
    /// Those of the task's own roots, by internal name.
    files: HashMap<Vec<u8>, Vec<u8>>,
}

impl TestClasses {
    pub fn open(roots: &[PathBuf], class_path: &[PathBuf]) -> Result<Self> {
        let folders: Vec<PathBuf> = roots.iter().chain(class_path.iter().filter(|it| it.is_dir())).cloned().collect();
        let path = ClassPath::open(&folders)?;
        let names = class_names(roots)?;
        let files = names.iter().filter_map(|name| Some((internal(name), path.class(name)?))).collect();
        Ok(Self { path, files })
    }

    /// Whether the class is in one of the project's folders, but not in the task's own.
    pub fn is_elsewhere(&self, class: &str) -> bool {
        !self.files.contains_key(&internal(class)) && self.path.class(class).is_some()
    }

    pub fn may_gather(&self, class: &str) -> bool {
        mentions(&self.path, class, &GATHERS)
    }

    /// A runner or a suite may also name its tests in ways that no filter knows.
    pub fn must_run_whole(&self, class: &str) -> bool {
        self.may_gather(class) || mentions(&self.path, class, &ORDERS) || self.has_priorities(class)
    }

    fn has_priorities(&self, class: &str) -> bool {
        self.is_testng(class) && mentions(&self.path, class, &["priority"])
    }

    pub fn is_testng(&self, class: &str) -> bool {
        mentions(&self.path, class, &[TESTNG])
    }

    pub fn serves_others(&self, class: &str) -> bool {
        mentions(&self.path, class, &SERVES_OTHERS)
    }

    /// Whether TestNG would refuse to run it without some of the `others`.
    pub fn may_depend_on(&self, class: &str, others: &[&str]) -> bool {
        if mentions(&self.path, class, &["dependsOnGroups"]) {
            return true;
        }
        let prefixes: Vec<String> = others.iter().map(|other| format!("{other}.")).collect();
        let prefixes: Vec<&str> = prefixes.iter().map(String::as_str).collect();
        mentions(&self.path, class, &["dependsOnMethods"]) && mentions(&self.path, class, &prefixes)
    }

    /// The class's own tests, and then those of each inner class that runs with it.
    pub fn methods_within(&self, class: &str) -> Vec<Methods> {
        let Some(class) = self.parse(class) else { return Vec::new() };
        let lookup = |name: &[u8]| self.bytes(name);
        let mut all = Vec::new();
        for inner in runs_within(&class, &lookup) {
            let tests = test_methods(&inner.class, &lookup);
            let names = tests.iter().filter_map(|test| str::from_utf8(test.name).ok()).map(String::from).collect();
            all.push(Methods { class: binary_name(&inner.run_name), names });
        }
        all
    }

    /// All that these classes inherit from.
    pub fn supertypes(&self, classes: &[&str]) -> HashSet<String> {
        let mut supertypes = HashSet::new();
        for class in classes.iter().filter_map(|class| self.parse(class)) {
            let family = hierarchy(&class, &|name: &[u8]| self.bytes(name));
            supertypes.extend(family.iter().filter(|it| it.name != class.name).map(|it| binary_name(it.name)));
        }
        supertypes
    }

    fn parse(&self, class: &str) -> Option<ClassFile<'_>> {
        ClassFile::parse(self.bytes(&internal(class))?).ok()
    }

    fn bytes(&self, internal_name: &[u8]) -> Option<&[u8]> {
        self.files.get(internal_name).map(Vec::as_slice)
    }
}

fn internal(class: &str) -> Vec<u8> {
    class.replace('.', "/").into_bytes()
}
