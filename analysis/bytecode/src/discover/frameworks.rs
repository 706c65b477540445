//! How each test framework marks its tests. To find the tests of another, add a row to [`MARKERS`].
//!
//! Classes and annotations go by their binary names here. They are known by name, as their jar may not be at hand.

use suitescope_classfile::{Annotation, ElementValue, Member, access, binary_name, descriptor};
use suitescope_profile::{JUNIT_ENGINE, Module, TESTNG_ENGINE};

/// A way in which our runner can start tests.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Framework {
    JUnit3,
    JUnit4,
    /// Jupiter, or another engine of the JUnit Platform.
    Platform,
    TestNg,
}

/// The annotations of one library.
struct Markers {
    framework: Framework,
    /// These make a method a test, and its class a test class.
    tests: &'static [&'static str],
    /// These make a method a test, where something else makes its class a test class.
    method_only: &'static [&'static str],
    /// These make a test class, and no test.
    class_only: &'static [&'static str],
    /// These make a class run the tests of others.
    suites: &'static [&'static str],
    /// How the annotations start that mark a fixture which may serve other classes.
    shared_fixtures: &'static [&'static str],
    /// The package of its engine on the Platform. An engine is listed only if all its test classes bear a marker, which
    /// may be its own annotation that bears `@Testable`.
    engine_package: Option<&'static str>,
}

/// An engine of the Platform of which nothing is known by name.
const ENGINE: Markers = Markers {
    framework: Framework::Platform,
    tests: &[],
    method_only: &[],
    class_only: &[],
    suites: &[],
    shared_fixtures: &[],
    engine_package: None,
};

const MARKERS: &[Markers] = &[
    Markers {
        framework: Framework::JUnit4,
        tests: &["org.junit.Test"],
        method_only: &["org.junit.experimental.theories.Theory"],
        suites: &[RUN_WITH],
        ..ENGINE
    },
    Markers {
        framework: Framework::TestNg,
        tests: &[TESTNG_TEST],
        class_only: &["org.testng.annotations.Factory"],
        shared_fixtures: &["org.testng.annotations.Before", "org.testng.annotations.After"],
        ..ENGINE
    },
    Markers {
        tests: &[
            "org.junit.jupiter.api.Test",
            "org.junit.jupiter.api.RepeatedTest",
            "org.junit.jupiter.api.TestFactory",
            "org.junit.jupiter.api.TestTemplate",
            "org.junit.jupiter.params.ParameterizedTest",
            "org.junit.platform.commons.annotation.Testable",
        ],
        class_only: &[NESTED],
        suites: &["org.junit.platform.suite.api.Suite"],
        engine_package: Some("org.junit."),
        ..ENGINE
    },
    Markers {
        method_only: &["net.jqwik.api.Property", "net.jqwik.api.Example"],
        engine_package: Some("net.jqwik."),
        ..ENGINE
    },
    Markers { engine_package: Some("org.spockframework."), ..ENGINE },
    Markers { engine_package: Some("com.tngtech.archunit."), ..ENGINE },
    Markers { engine_package: Some("io.cucumber."), ..ENGINE },
];

/// The file in which a jar lists its engines for the Platform.
pub(super) const ENGINE_SERVICES: &str = "META-INF/services/org.junit.platform.engine.TestEngine";
/// Lets Jupiter run an inner class.
pub(super) const NESTED: &str = "org.junit.jupiter.api.Nested";
/// Hands a class to JUnit 4, even one that is written for JUnit 3.
pub(super) const RUN_WITH: &str = "org.junit.runner.RunWith";
/// Only JUnit 4 honours it, even on a class that is written for JUnit 3.
pub(super) const IGNORE: &str = "org.junit.Ignore";
/// The base class of JUnit 3's tests.
pub(super) const TEST_CASE: &str = "junit.framework.TestCase";
/// On a class, it makes a test of each public method that bears nothing from [`TESTNG_PACKAGE`].
pub(super) const TESTNG_TEST: &str = "org.testng.annotations.Test";
pub(super) const TESTNG_PACKAGE: &str = "org.testng.annotations.";

impl Framework {
    /// Whether the module's build runs this framework. The Platform's own engines are filtered as it runs.
    pub fn runs_in(self, module: &Module) -> bool {
        let (include, exclude) = (&module.engine_include, &module.engine_exclude);
        let engine = match self {
            Self::JUnit3 | Self::JUnit4 => JUNIT_ENGINE,
            Self::TestNg => TESTNG_ENGINE,
            Self::Platform => {
                return include.is_empty() || include.iter().any(|id| id != JUNIT_ENGINE && id != TESTNG_ENGINE);
            }
        };
        (include.is_empty() || include.iter().any(|id| id == engine)) && !exclude.iter().any(|id| id == engine)
    }

    /// The framework whose test a method is, if it bears this annotation.
    pub(super) fn of_test_marker(annotation: &str) -> Option<Self> {
        let row = MARKERS.iter().find(|row| row.tests.contains(&annotation) || row.method_only.contains(&annotation));
        row.map(|row| row.framework)
    }

    /// Whether it runs a class in which this annotation stands.
    pub(super) fn runs_class_with(self, annotation: &str) -> bool {
        self.rows().any(|row| row.tests.contains(&annotation) || row.class_only.contains(&annotation))
    }

    /// Whether it needs a class in which this annotation stands, even to run another.
    pub(super) fn shares_fixture_with(self, annotation: &str) -> bool {
        self.rows().flat_map(|row| row.shared_fixtures).any(|start| annotation.starts_with(start))
    }

    fn rows(self) -> impl Iterator<Item = &'static Markers> {
        MARKERS.iter().filter(move |row| row.framework == self)
    }
}

/// Whether an annotation makes a method a test, to judge by its name alone.
///
/// One that is named like a known marker counts too, such as a project's own `@SlowTest`.
pub fn is_test_marker(annotation_descriptor: &[u8]) -> bool {
    const ENDINGS: [&str; 4] = ["Test", "TestFactory", "TestTemplate", "Theory"];
    const FIXTURE_ENDINGS: [&str; 2] = ["BeforeTest", "AfterTest"];
    let Some(name) = descriptor::class_in(annotation_descriptor).map(binary_name) else { return false };
    let ends_in = |endings: &[&str]| endings.iter().any(|ending| name.ends_with(ending));
    Framework::of_test_marker(&name).is_some() || (ends_in(&ENDINGS) && !ends_in(&FIXTURE_ENDINGS))
}

pub(super) fn is_suite_marker(annotation: &str) -> bool {
    MARKERS.iter().any(|row| row.suites.contains(&annotation))
}

/// Whether every test class of the engine with this class name can be told by a marker.
pub(super) fn marks_its_classes(engine: &str) -> bool {
    MARKERS.iter().filter_map(|row| row.engine_package).any(|package| engine.starts_with(package))
}

/// Whether it hands a class to JUnit 4's runner for the static classes within it.
pub(super) fn names_enclosed_runner(annotation: &Annotation) -> bool {
    annotation.element("value") == Some(&ElementValue::Class(b"Lorg/junit/experimental/runners/Enclosed;"))
}

/// JUnit 3 goes by a method's name.
pub(super) fn is_junit3_test(method: &Member) -> bool {
    method.is(access::PUBLIC) && method.name.starts_with(b"test") && method.descriptor == b"()V"
}

/// Whether it is the `suite()` that lists a class's tests for JUnit 3.
pub(super) fn is_junit3_suite(method: &Member) -> bool {
    let is_callable = method.is(access::PUBLIC) && method.is(access::STATIC);
    is_callable && method.name == b"suite" && method.descriptor.starts_with(b"()Ljunit/")
}

/// Libraries' base classes for JUnit 3, whose files may not be at hand, follow [`TEST_CASE`] in name.
pub(super) fn is_named_like_test_case(class: &str) -> bool {
    class.ends_with("TestCase")
}

/// The binary name of an annotation's type.
pub(super) fn name_of(annotation: &Annotation) -> Option<String> {
    descriptor::class_in(annotation.descriptor).map(binary_name)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_marks_and_their_namesakes_mark_tests_and_fixtures_do_not() {
        for (descriptor, expected) in [
            ("Lorg/junit/Test;", true),
            ("Lnet/jqwik/api/Example;", true),
            ("Lcom/acme/SlowTest;", true),
            ("Lcom/acme/Example;", false),
            ("Lorg/testng/annotations/BeforeTest;", false),
            ("Lorg/testng/annotations/Factory;", false),
            ("Lorg/junit/jupiter/api/Nested;", false),
        ] {
            assert_eq!(is_test_marker(descriptor.as_bytes()), expected, "{descriptor}");
        }
    }

    #[test]
    fn a_build_that_names_engines_runs_only_those() {
        use Framework::*;
        for (include, exclude, expected) in [
            (None, None, &[JUnit3, JUnit4, Platform, TestNg][..]),
            (Some(JUNIT_ENGINE), None, &[JUnit3, JUnit4]),
            (Some("junit-jupiter"), None, &[Platform]),
            (None, Some(JUNIT_ENGINE), &[Platform, TestNg]),
        ] {
            let [engine_include, engine_exclude] = [include, exclude].map(|id| Vec::from_iter(id.map(String::from)));
            let module = Module { engine_include, engine_exclude, ..Module::default() };
            let running = [JUnit3, JUnit4, Platform, TestNg].into_iter().filter(|it| it.runs_in(&module));
            assert_eq!(Vec::from_iter(running), expected);
        }
    }
}
