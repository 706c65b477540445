//! Tells from source which framework a test is written for, and what else in its class is a test or a fixture.

use suitescope_source::{Class, JavaFile, Method, Node};

/// Annotations that make no method a test.
const NOT_TESTS: [&str; 5] = ["Override", "SuppressWarnings", "Deprecated", "SafeVarargs", "DataProvider"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Framework {
    JUnit3,
    JUnit4,
    Jupiter,
    TestNg,
}

impl Framework {
    /// `None` for a test that is marked by an annotation of the project's own.
    pub fn of(java: &JavaFile, test: Method) -> Option<Self> {
        let class = test.node.ancestors().find_map(Class::of)?;
        let marks = ["Test", "ParameterizedTest", "RepeatedTest", "TestFactory", "TestTemplate"];
        let own_mark = marks.iter().find_map(|name| annotation(test.node, name));
        let Some(mark) = own_mark.or_else(|| annotation(class.node, "Test")) else {
            return is_named_for_junit3(test).then_some(Self::JUnit3);
        };
        let written = mark.field("name")?.compact();
        let single = java.imports().find(|import| import.ends_with(&format!(".{written}")));
        let wildcards = java.imports().filter_map(|import| Some(format!("{}{written}", import.strip_suffix('*')?)));
        [written.clone()].into_iter().chain(single).chain(wildcards).find_map(|name| Self::of_mark(&name))
    }

    fn of_mark(name: &str) -> Option<Self> {
        match name {
            "org.junit.Test" => Some(Self::JUnit4),
            "org.testng.annotations.Test" => Some(Self::TestNg),
            _ => name.starts_with("org.junit.jupiter.").then_some(Self::Jupiter),
        }
    }

    /// The annotation on a fixture that runs before each test. JUnit 3 goes by the name `setUp`.
    pub fn fixture_mark(self) -> Option<&'static str> {
        match self {
            Self::JUnit3 => None,
            Self::JUnit4 => Some("org.junit.Before"),
            Self::Jupiter => Some("org.junit.jupiter.api.BeforeEach"),
            Self::TestNg => Some("org.testng.annotations.BeforeMethod"),
        }
    }

    /// The class's own fixtures of that kind.
    pub fn fixtures(self, class: Class<'_>) -> Vec<Method<'_>> {
        let is_fixture = |method: &Method| match self.fixture_mark().and_then(|mark| mark.rsplit('.').next()) {
            Some(mark) => annotation(method.node, mark).is_some(),
            None => method.name() == "setUp" && method.parameters().next().is_none(),
        };
        class.methods().filter(is_fixture).collect()
    }
}

/// Without its package.
pub(crate) fn annotation_name(annotation: Node<'_>) -> &str {
    annotation.field("name").and_then(|name| name.tokens().next_back()).map_or("", |token| token.text())
}

pub(crate) fn annotation<'f>(declaration: Node<'f>, name: &str) -> Option<Node<'f>> {
    declaration.annotations().find(|&annotation| annotation_name(annotation) == name)
}

/// Every method that may be a test, whether or not it ran. Any unknown annotation may mark one.
pub(crate) fn possible_tests<'f>(java: &JavaFile, class: Class<'f>) -> Vec<Method<'f>> {
    let is_lifecycle = |name: &str| name.starts_with("Before") || name.starts_with("After");
    let may_be_a_test = |method: &Method| {
        let names: Vec<&str> = method.node.annotations().map(annotation_name).collect();
        let is_marked = names.iter().any(|name| !NOT_TESTS.contains(name) && !is_lifecycle(name));
        let is_implied = method.node.has_modifier("public")
            && !names.iter().any(|&name| is_lifecycle(name) || name == "DataProvider")
            && Framework::of(java, *method).is_some();
        let can_run = !method.node.has_modifier("private") && !method.node.has_modifier("static");
        method.name() != "<init>" && can_run && (is_marked || is_implied)
    };
    class.methods().filter(may_be_a_test).collect()
}

/// Whether the class's fixtures also serve the tests of a class within it.
pub(crate) fn has_nested_tests(class: Class) -> bool {
    class.members().filter_map(Class::of).any(|inner| annotation(inner.node, "Nested").is_some())
}

/// Whether a class can have a static method in every release of Java: an inner one cannot.
pub(crate) fn takes_static_methods(class: Class) -> bool {
    class.node.has_modifier("static") || class.node.ancestors().all(|outer| Class::of(outer).is_none())
}

fn is_named_for_junit3(method: Method) -> bool {
    let has_no_mark = method.node.annotations().all(|annotation| NOT_TESTS.contains(&annotation_name(annotation)));
    has_no_mark && method.name().starts_with("test") && method.parameters().next().is_none()
}
