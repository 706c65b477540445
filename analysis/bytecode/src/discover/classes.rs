//! Finds the classes that our runner starts, and the framework for each, from class files alone.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use suitescope_classfile::{
    Annotation, Attribute, ClassFile, ClassFilter, ElementValue, RootError, access, binary_name, class_names, text,
};
use suitescope_profile::{JUNIT_ENGINE, Module, TESTNG_ENGINE};

use super::methods::Framework;
use crate::class_path::ClassPath;

const TESTABLE: &str = "org.junit.platform.commons.annotation.Testable";
/// Jupiter's own are known by name, as their jar may have to be fetched first.
const JUPITER: [&str; 6] = ["Test", "TestFactory", "TestTemplate", "RepeatedTest", "ParameterizedTest", "Nested"];

impl Framework {
    /// Whether the module's build runs this framework. The Platform's own engines are filtered as it runs.
    pub fn runs_in(self, module: &Module) -> bool {
        let direct = [JUNIT_ENGINE, TESTNG_ENGINE];
        let (include, exclude) = (&module.engine_include, &module.engine_exclude);
        let engine = match self {
            Self::JUnit3 | Self::JUnit4 => JUNIT_ENGINE,
            Self::TestNg => TESTNG_ENGINE,
            Self::Platform => return include.is_empty() || include.iter().any(|id| !direct.contains(&id.as_str())),
        };
        (include.is_empty() || include.iter().any(|id| id == engine)) && !exclude.iter().any(|id| id == engine)
    }
}

#[derive(Clone, Debug)]
pub struct TestClass {
    pub name: String,
    /// Several where it mixes their annotations.
    pub frameworks: Vec<Framework>,
    /// Whether it may run tests of other classes, as a suite does.
    pub hosts: bool,
    /// It has TestNG's fixtures, which may serve other classes, and no test.
    pub only_fixtures: bool,
}

/// Admits the classes that run by themselves. An inner class runs with its outer one.
pub fn test_filter(module: &Module) -> ClassFilter {
    ClassFilter::new(&module.test_include, &module.test_exclude)
}

/// The classes that run by themselves, after the module's filters; sorted.
pub fn test_classes(module: &Module) -> Result<Vec<String>, RootError> {
    let filter = test_filter(module);
    let all = discover(&module.tests, &ClassPath::open(&module.class_path())?)?;
    let has_engine = |class: &TestClass| class.frameworks.iter().any(|framework| framework.runs_in(module));
    let runs = |class: &TestClass| !class.only_fixtures && filter.admits(&class.name) && has_engine(class);
    Ok(all.into_iter().filter(runs).map(|class| class.name).collect())
}

pub fn discover(tests: &[PathBuf], path: &ClassPath) -> Result<Vec<TestClass>, RootError> {
    let mut finder = Finder { path, has_other_engine: path.has_other_engine(), outlines: HashMap::new() };
    Ok(class_names(tests)?.into_iter().filter_map(|name| finder.test_class(name)).collect())
}

/// What matters here of one class file.
struct Outline {
    access: u16,
    /// It is inner, local or anonymous, and so cannot be built by itself.
    needs_outer: bool,
    is_built_by_outer: bool,
    supertypes: Vec<String>,
    inner_classes: Vec<String>,
    annotations: Vec<String>,
    member_annotations: Vec<String>,
    runs_enclosed: bool,
    has_suite: bool,
    has_test_method: bool,
}

impl Outline {
    fn read(bytes: &[u8]) -> Option<Self> {
        let class = ClassFile::parse(bytes).ok()?;
        let annotations = |attributes: &[Attribute]| -> Vec<String> {
            let all = Annotation::all(attributes, &class.pool);
            all.iter()
                .filter_map(|found| found.descriptor.strip_prefix(b"L")?.strip_suffix(b";"))
                .map(binary_name)
                .collect()
        };
        let public = || class.methods.iter().filter(|method| method.is(access::PUBLIC));
        let enclosed = ElementValue::Class(b"Lorg/junit/experimental/runners/Enclosed;");
        Some(Self {
            access: class.access,
            needs_outer: class.needs_outer_instance(),
            is_built_by_outer: class.is_built_by_its_outer_class(),
            supertypes: class.supertypes().map(binary_name).collect(),
            inner_classes: class.inner_classes().into_iter().map(binary_name).collect(),
            annotations: annotations(&class.attributes),
            member_annotations: class
                .methods
                .iter()
                .chain(&class.fields)
                .flat_map(|m| annotations(&m.attributes))
                .collect(),
            runs_enclosed: Annotation::all(&class.attributes, &class.pool)
                .iter()
                .any(|a| a.element("value") == Some(&enclosed)),
            has_suite: public().any(|method| {
                method.is(access::STATIC) && method.name == b"suite" && text(method.descriptor).starts_with("()Ljunit/")
            }),
            has_test_method: public().any(|method| method.name.starts_with(b"test") && method.descriptor == b"()V"),
        })
    }
}

struct Finder<'a> {
    path: &'a ClassPath,
    has_other_engine: bool,
    outlines: HashMap<String, Option<Rc<Outline>>>,
}

impl Finder<'_> {
    fn test_class(&mut self, name: String) -> Option<TestClass> {
        let own = self.outline(&name)?;
        let outer = name.rsplit_once('$').and_then(|(outer, _)| self.outline(outer));
        let is_abstract = own.access & (access::ABSTRACT | access::INTERFACE) != 0 && !own.runs_enclosed;
        if is_abstract || own.needs_outer || outer.as_ref().is_some_and(|outer| outer.runs_enclosed) {
            return None;
        }
        let family = self.reachable(&name, |outline| outline.supertypes.clone());
        let extends = |name: &str| family.iter().any(|outline| outline.supertypes.iter().any(|parent| parent == name));
        let used = annotations_in(&family);
        let has_runner = used.contains(&"org.junit.runner.RunWith");
        let is_case = own.access & access::PUBLIC != 0
            && extends("junit.framework.TestCase")
            && family.iter().any(|outline| outline.has_test_method);
        let is_ignored = own.annotations.iter().any(|annotation| annotation == "org.junit.Ignore");

        let mut frameworks = Vec::new();
        if own.is_built_by_outer && !has_runner && !own.has_suite {
            // It runs only where its outer class's suite gathers it.
        } else if has_runner || is_ignored && is_case {
            frameworks.push(Framework::JUnit4);
        } else if own.has_suite && !is_ignored || is_case {
            frameworks.push(Framework::JUnit3);
        } else if used.contains(&"org.junit.Test") {
            frameworks.push(Framework::JUnit4);
        }
        let with_inner = self.reachable(&name, |outline| [&outline.supertypes[..], &outline.inner_classes].concat());
        // Only the engine itself knows its tests, and Kotest's bear no mark.
        let may_be_other_engines = self.has_other_engine && outer.is_none() && frameworks.is_empty();
        if may_be_other_engines
            || annotations_in(&with_inner).iter().any(|annotation| self.marks_platform_test(annotation))
        {
            frameworks.push(Framework::Platform);
        }
        let test_ng: Vec<_> = used.iter().filter_map(|name| name.strip_prefix("org.testng.annotations.")).collect();
        let has_test_ng_tests = test_ng.contains(&"Test") || test_ng.contains(&"Factory");
        let only_fixtures = frameworks.is_empty() && !has_test_ng_tests;
        if has_test_ng_tests || test_ng.iter().any(|name| name.starts_with("Before") || name.starts_with("After")) {
            frameworks.push(Framework::TestNg);
        }
        let hosts = has_runner
            || own.has_suite
            || with_inner.len() > family.len()
            || used.contains(&"org.junit.platform.suite.api.Suite");
        (!frameworks.is_empty()).then_some(TestClass { name, frameworks, hosts, only_fixtures })
    }

    /// Every engine's test annotation bears `@Testable`, directly or through others.
    fn marks_platform_test(&mut self, annotation: &str) -> bool {
        let marks = |name: &str| {
            let simple = name.strip_prefix("org.junit.jupiter.").and_then(|rest| rest.rsplit('.').next());
            name == TESTABLE || simple.is_some_and(|simple| JUPITER.contains(&simple))
        };
        marks(annotation)
            || (self.reachable(annotation, |outline| outline.annotations.clone()).iter())
                .any(|outline| outline.annotations.iter().any(|name| marks(name)))
    }

    /// The class and all that `links` leads to from it.
    fn reachable(&mut self, start: &str, links: impl Fn(&Outline) -> Vec<String>) -> Vec<Rc<Outline>> {
        let (mut found, mut pending) = (Vec::<Rc<Outline>>::new(), vec![start.to_owned()]);
        while let Some(name) = pending.pop() {
            if let Some(outline) = self.outline(&name).filter(|new| !found.iter().any(|old| Rc::ptr_eq(old, new))) {
                pending.extend(links(&outline));
                found.push(outline);
            }
        }
        found
    }

    fn outline(&mut self, name: &str) -> Option<Rc<Outline>> {
        if !self.outlines.contains_key(name) {
            let outline = self.path.class(name).and_then(|bytes| Outline::read(&bytes));
            self.outlines.insert(name.into(), outline.map(Rc::new));
        }
        self.outlines[name].clone()
    }
}

fn annotations_in(outlines: &[Rc<Outline>]) -> Vec<&str> {
    let all = outlines.iter().flat_map(|outline| outline.annotations.iter().chain(&outline.member_annotations));
    let mut names: Vec<&str> = all.map(String::as_str).collect();
    names.sort_unstable();
    names.dedup();
    names
}
