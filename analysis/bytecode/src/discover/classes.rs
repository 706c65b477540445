//! Finds the classes that our runner starts, and the framework for each, from class files alone.

use std::collections::HashMap;
use std::path::PathBuf;
use std::rc::Rc;

use suitescope_classfile::{Annotation, ClassFile, ClassFilter, RootError, access, binary_name, class_names};
use suitescope_profile::Module;
use suitescope_profile::class_names::enclosing;

use super::frameworks::{self, ENGINE_SERVICES, Framework, IGNORE, RUN_WITH, TEST_CASE};
use crate::class_path::ClassPath;
use crate::hierarchy::{Order, walk};

/// A class that a framework can start by itself.
#[derive(Clone, Debug)]
pub struct TestClass {
    /// The binary name.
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
    let mut names = Vec::new();
    for class in discover(&module.tests, &ClassPath::open(&module.class_path())?)? {
        let has_engine = class.frameworks.iter().any(|framework| framework.runs_in(module));
        if has_engine && !class.only_fixtures && filter.admits(&class.name) {
            names.push(class.name);
        }
    }
    Ok(names)
}

/// The test classes in the roots `tests`, before any filter; sorted. `path` holds them, and all that they extend.
pub fn discover(tests: &[PathBuf], path: &ClassPath) -> Result<Vec<TestClass>, RootError> {
    let mut finder = Finder { path, has_unknown_engine: has_unknown_engine(path), known: HashMap::new() };
    Ok(class_names(tests)?.into_iter().filter_map(|name| finder.test_class(name)).collect())
}

/// Whether the Platform has an engine whose test classes may bear no marker.
fn has_unknown_engine(path: &ClassPath) -> bool {
    path.copies(ENGINE_SERVICES).flatten().any(|(_, list)| {
        let list = String::from_utf8_lossy(&list);
        let mut engines = list.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
        engines.any(|engine| !frameworks::marks_its_classes(engine))
    })
}

/// What one class file shows of being a test class.
struct Signs {
    is_public: bool,
    is_abstract: bool,
    /// It is inner, local or anonymous, and so cannot be built by itself.
    needs_outer: bool,
    is_built_by_outer: bool,
    supertypes: Vec<String>,
    inner_classes: Vec<String>,
    annotations: Vec<String>,
    member_annotations: Vec<String>,
    runs_enclosed: bool,
    has_junit3_suite: bool,
    has_junit3_test: bool,
}

impl Signs {
    fn read(bytes: &[u8]) -> Option<Self> {
        let class = ClassFile::parse(bytes).ok()?;
        let on_class = Annotation::all(&class.attributes, &class.pool);
        let members = class.methods.iter().chain(&class.fields);
        let on_members = members.flat_map(|member| Annotation::all(&member.attributes, &class.pool));
        Some(Self {
            is_public: class.is(access::PUBLIC),
            is_abstract: class.is(access::ABSTRACT | access::INTERFACE),
            needs_outer: class.needs_outer_instance(),
            is_built_by_outer: class.is_built_by_its_outer_class(),
            supertypes: class.supertypes().map(binary_name).collect(),
            inner_classes: class.inner_classes().into_iter().map(binary_name).collect(),
            annotations: on_class.iter().filter_map(frameworks::name_of).collect(),
            member_annotations: on_members.filter_map(|annotation| frameworks::name_of(&annotation)).collect(),
            runs_enclosed: on_class.iter().any(frameworks::names_enclosed_runner),
            has_junit3_suite: class.methods.iter().any(frameworks::is_junit3_suite),
            has_junit3_test: class.methods.iter().any(frameworks::is_junit3_test),
        })
    }
}

struct Finder<'a> {
    path: &'a ClassPath,
    has_unknown_engine: bool,
    /// By binary name; `None` for a class that is not on the path.
    known: HashMap<String, Option<Rc<Signs>>>,
}

impl Finder<'_> {
    fn test_class(&mut self, name: String) -> Option<TestClass> {
        let own = self.signs(&name)?;
        let outer = enclosing(&name).nth(1).and_then(|outer| self.signs(outer));
        // `Enclosed` never builds the class that it is on.
        let cannot_be_built = own.needs_outer || (own.is_abstract && !own.runs_enclosed);
        if cannot_be_built || outer.as_ref().is_some_and(|outer| outer.runs_enclosed) {
            return None;
        }
        let family = self.reachable(&name, |signs| signs.supertypes.clone());
        let with_inner = self.reachable(&name, |signs| [&signs.supertypes[..], &signs.inner_classes].concat());
        let used = annotations_in(&family);

        let mut running = Vec::from_iter(junit_for(&own, &family, &used));
        // Only the engine itself knows its tests, and Kotest's bear no marker.
        let may_be_unmarked = self.has_unknown_engine && outer.is_none() && running.is_empty();
        if may_be_unmarked || annotations_in(&with_inner).iter().any(|marker| self.marks_platform_class(marker)) {
            running.push(Framework::Platform);
        }
        let has_testng_tests = used.iter().any(|marker| Framework::TestNg.runs_class_with(marker));
        let only_fixtures = running.is_empty() && !has_testng_tests;
        if has_testng_tests || used.iter().any(|marker| Framework::TestNg.shares_fixture_with(marker)) {
            running.push(Framework::TestNg);
        }
        if running.is_empty() {
            return None;
        }
        let has_inner_classes = with_inner.len() > family.len();
        let hosts = own.has_junit3_suite || has_inner_classes || used.iter().copied().any(frameworks::is_suite_marker);
        Some(TestClass { name, frameworks: running, hosts, only_fixtures })
    }

    /// Every engine's test annotation bears `@Testable`, directly or through others.
    fn marks_platform_class(&mut self, annotation: &str) -> bool {
        if Framework::Platform.runs_class_with(annotation) {
            return true;
        }
        let borne = self.reachable(annotation, |signs| signs.annotations.clone());
        borne.iter().flat_map(|signs| &signs.annotations).any(|marker| Framework::Platform.runs_class_with(marker))
    }

    /// The class and all that `links` leads to from it.
    fn reachable(&mut self, start: &str, links: impl Fn(&Signs) -> Vec<String>) -> Vec<Rc<Signs>> {
        walk(start.to_owned(), Order::DepthFirst, |name| self.signs(name), |signs| links(signs)).collect()
    }

    fn signs(&mut self, name: &str) -> Option<Rc<Signs>> {
        if !self.known.contains_key(name) {
            let signs = self.path.class(name).and_then(|bytes| Signs::read(&bytes));
            self.known.insert(name.into(), signs.map(Rc::new));
        }
        self.known[name].clone()
    }
}

/// Which of JUnit 3 and 4 runs a class. `family` is the class with its supertypes, and `used` are their annotations.
fn junit_for(own: &Signs, family: &[Rc<Signs>], used: &[&str]) -> Option<Framework> {
    let has_runner = used.contains(&RUN_WITH);
    if own.is_built_by_outer && !has_runner && !own.has_junit3_suite {
        // It runs only where its outer class's suite gathers it.
        return None;
    }
    let extends_test_case = family.iter().flat_map(|signs| &signs.supertypes).any(|parent| parent == TEST_CASE);
    let is_test_case = own.is_public && extends_test_case && family.iter().any(|signs| signs.has_junit3_test);
    let is_ignored = own.annotations.iter().any(|annotation| annotation == IGNORE);
    if has_runner || (is_ignored && is_test_case) {
        Some(Framework::JUnit4)
    } else if is_test_case || (own.has_junit3_suite && !is_ignored) {
        Some(Framework::JUnit3)
    } else if used.iter().any(|marker| Framework::JUnit4.runs_class_with(marker)) {
        Some(Framework::JUnit4)
    } else {
        None
    }
}

/// The distinct annotations on these classes and their members.
fn annotations_in(classes: &[Rc<Signs>]) -> Vec<&str> {
    let all = classes.iter().flat_map(|signs| signs.annotations.iter().chain(&signs.member_annotations));
    let mut names: Vec<&str> = all.map(String::as_str).collect();
    names.sort_unstable();
    names.dedup();
    names
}

#[cfg(test)]
mod tests {
    use suitescope_specimens::{Compiled, java};

    use super::*;

    #[track_caller]
    fn check(compiled: Compiled, expected: &[&str]) {
        let path = ClassPath::open(&[compiled.folder.clone(), suitescope_specimens::frameworks()]).unwrap();
        let describe = |class: &TestClass| {
            let hosts = if class.hosts { " hosts" } else { "" };
            let fixtures = if class.only_fixtures { " only fixtures" } else { "" };
            format!("{} {:?}{hosts}{fixtures}", class.name, class.frameworks)
        };
        assert_eq!(Vec::from_iter(discover(&[compiled.folder], &path).unwrap().iter().map(describe)), expected);
    }

    #[test]
    fn junit3_needs_a_public_test_case_with_a_test_or_else_a_suite() {
        let compiled = java(
            r#"
            import junit.framework.*;
            public abstract class Base extends TestCase { public void testIt() {} }
            public class Heir extends Base {}
            class Hidden extends Base {}
            public class Empty extends TestCase {}
            public class Plain { public void testIt() {} }
            public class All { public static Test suite() { return null; } }
        "#,
        );
        check(compiled, &["All [JUnit3] hosts", "Heir [JUnit3]"]);
    }

    #[test]
    fn junit4s_annotations_take_a_test_case_from_junit3() {
        let compiled = java(
            r#"
            @org.junit.Ignore public class Ignored extends junit.framework.TestCase { public void testIt() {} }
            @org.junit.runner.RunWith(Object.class)
            public class Handed extends junit.framework.TestCase { public void testIt() {} }
            public class Marked extends junit.framework.TestCase { @org.junit.Test public void testIt() {} }
        "#,
        );
        check(compiled, &["Handed [JUnit4] hosts", "Ignored [JUnit4]", "Marked [JUnit3]"]);
    }

    #[test]
    fn a_static_class_runs_by_itself_unless_its_outer_class_runs_or_builds_it() {
        let compiled = java(
            r#"
            import org.junit.*;
            @org.junit.runner.RunWith(org.junit.experimental.runners.Enclosed.class)
            public abstract class Around { public static class Within { @Test public void t() {} } }
            public class Outer {
                public static class Free { @Test public void t() {} }
                public static class Built { Built(int size) {} @Test public void t() {} }
            }
        "#,
        );
        check(compiled, &["Around [JUnit4] hosts", "Outer$Free [JUnit4]"]);
    }

    #[test]
    fn jupiter_runs_the_class_around_a_nested_one() {
        let compiled = java(
            r#"
            import org.junit.jupiter.api.*;
            class Outer { @Nested class Inner { @Test void t() {} } }
            class Fixtures { @BeforeEach void start() {} }
        "#,
        );
        check(compiled, &["Outer [Platform] hosts"]);
    }

    #[test]
    fn an_annotation_that_bears_testable_marks_a_platform_class() {
        let compiled = java(
            r#"
            @org.junit.platform.commons.annotation.Testable @interface Rule {}
            @Rule @interface SlowRule {}
            @Loop @interface Loop {}
            class Marked { @SlowRule Object field; }
            class Unmarked { @Loop void t() {} }
        "#,
        );
        check(compiled, &["Marked [Platform]"]);
    }

    #[test]
    fn testngs_fixtures_are_kept_without_a_test() {
        let compiled = java(
            r#"
            import org.testng.annotations.*;
            class Maker { @Factory Object[] make() { return null; } }
            class Mixed { @Test void a() {} @org.junit.Test public void b() {} }
            class Setup { @BeforeSuite void start() {} }
            class Data { @DataProvider Object[] cases() { return null; } }
        "#,
        );
        check(compiled, &["Maker [TestNg]", "Mixed [JUnit4, TestNg]", "Setup [TestNg] only fixtures"]);
    }

    #[test]
    fn an_unknown_engine_is_offered_every_top_level_class() {
        let compiled = java(r#"class Spec { static class Part {} }"#);
        for (engines, expected) in [("# ours\nnet.jqwik.Engine\n", &[][..]), ("io.kotest.Engine\n", &["Spec"])] {
            let library = tempfile::tempdir().unwrap();
            let list = library.path().join(ENGINE_SERVICES);
            std::fs::create_dir_all(list.parent().unwrap()).unwrap();
            std::fs::write(list, engines).unwrap();
            let (tests, test_libraries) = (vec![compiled.folder.clone()], vec![library.path().into()]);
            assert_eq!(test_classes(&Module { tests, test_libraries, ..Module::default() }).unwrap(), expected);
        }
    }
}
