//! Finds a class's tests without loading it.

use rustc_hash::FxHashMap;
use suitescope_classfile::{Annotation, ClassFile, Member, access, binary_name, descriptor};

use super::frameworks::{self, Framework, NESTED, RUN_WITH, TEST_CASE, TESTNG_PACKAGE, TESTNG_TEST};
use crate::hierarchy::hierarchy;

/// How many of a project's own annotations may lie between a method and a known marker. It also ends a circle of them.
const MAX_INDIRECTION: u32 = 4;

/// A method that a framework runs as a test.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TestMethod<'a> {
    /// The class that declares it.
    pub owner: &'a [u8],
    pub name: &'a [u8],
    pub descriptor: &'a [u8],
    pub framework: Framework,
}

/// The tests that running this class would run, inherited ones included; none if no framework can instantiate it.
pub fn test_methods<'a>(class: &ClassFile<'a>, lookup: &impl Fn(&[u8]) -> Option<&'a [u8]>) -> Vec<TestMethod<'a>> {
    if class.is(access::ABSTRACT | access::INTERFACE) {
        return Vec::new();
    }
    let classes = hierarchy(class, lookup);
    let style = ClassStyle::of(&classes, lookup);
    if class.needs_outer_instance() && !style.is_nested {
        return Vec::new();
    }
    let mut tests = Vec::new();
    let mut nearest = FxHashMap::default();
    for declarer in &classes {
        for method in declarer.methods.iter().filter(|it| !it.is(access::SYNTHETIC) && !it.name.starts_with(b"<")) {
            let (name, descriptor) = (method.name, method.descriptor);
            let called = nearest.entry((name, descriptor)).or_insert(Called { owner: declarer.name, is_listed: false });
            let Some(framework) = style.framework_of(declarer, method, lookup) else { continue };
            // JUnit 4 alone runs an override that lacks the annotation.
            if !called.is_listed && (called.owner == declarer.name || framework == Framework::JUnit4) {
                called.is_listed = true;
                tests.push(TestMethod { owner: called.owner, name, descriptor, framework });
            }
        }
    }
    tests
}

/// Of the methods with one signature, the one that overrides the rest.
struct Called<'a> {
    owner: &'a [u8],
    is_listed: bool,
}

/// What a class and its supertypes settle for all their methods.
struct ClassStyle {
    is_nested: bool,
    is_junit3: bool,
    /// TestNG's `@Test` is on the class.
    tests_all: bool,
}

impl ClassStyle {
    fn of<'a>(classes: &[ClassFile], lookup: &impl Fn(&[u8]) -> Option<&'a [u8]>) -> Self {
        let annotations = classes.iter().flat_map(|class| Annotation::all(&class.attributes, &class.pool));
        let markers: Vec<String> = annotations.filter_map(|annotation| frameworks::name_of(&annotation)).collect();
        let has = |wanted: &str| markers.iter().any(|marker| marker == wanted);
        let extends_test_case = classes.iter().filter_map(|class| class.superclass).any(|superclass| {
            let name = binary_name(superclass);
            name == TEST_CASE || (frameworks::is_named_like_test_case(&name) && lookup(superclass).is_none())
        });
        Self { is_nested: has(NESTED), is_junit3: extends_test_case && !has(RUN_WITH), tests_all: has(TESTNG_TEST) }
    }

    /// The framework that takes this method for a test.
    fn framework_of<'a>(
        &self,
        declarer: &ClassFile,
        method: &Member,
        lookup: &impl Fn(&[u8]) -> Option<&'a [u8]>,
    ) -> Option<Framework> {
        let annotations = Annotation::all(&method.attributes, &declarer.pool);
        match marked_for(&annotations, lookup, 0) {
            // JUnit 3 does not read annotations.
            Some(Framework::JUnit4) | None if self.is_junit3 => {
                (frameworks::is_junit3_test(method) && !method.is(access::STATIC)).then_some(Framework::JUnit3)
            }
            None if self.tests_all && is_implied_testng_test(method, &annotations) => Some(Framework::TestNg),
            marked => marked,
        }
    }
}

fn is_implied_testng_test(method: &Member, annotations: &[Annotation]) -> bool {
    let has_other_role = annotations.iter().filter_map(frameworks::name_of).any(|it| it.starts_with(TESTNG_PACKAGE));
    method.is(access::PUBLIC) && !method.is(access::STATIC) && method.descriptor.ends_with(b")V") && !has_other_role
}

/// The framework of the first of these annotations that marks a test.
fn marked_for<'a>(
    annotations: &[Annotation],
    lookup: &impl Fn(&[u8]) -> Option<&'a [u8]>,
    indirection: u32,
) -> Option<Framework> {
    annotations.iter().find_map(|annotation| {
        let name = descriptor::class_in(annotation.descriptor)?;
        let known = Framework::of_test_marker(&binary_name(name));
        if known.is_some() || indirection == MAX_INDIRECTION {
            return known;
        }
        // Jupiter also follows a project's own annotations.
        let own = ClassFile::parse(lookup(name)?).ok()?;
        marked_for(&Annotation::all(&own.attributes, &own.pool), lookup, indirection + 1)
    })
}

#[cfg(test)]
mod tests {
    use suitescope_classfile::text;
    use suitescope_specimens::{Compiled, java};

    use super::*;
    use crate::testing::Loaded;

    #[track_caller]
    fn check(compiled: &Compiled, class: &str, expected: &[&str]) {
        let loaded = Loaded::of(compiled);
        let tests = test_methods(&loaded.parse(class), &|name| loaded.bytes(name));
        let found = tests.iter().map(|it| format!("{}.{} {:?}", text(it.owner), text(it.name), it.framework));
        assert_eq!(Vec::from_iter(found), expected);
    }

    #[test]
    fn junit3_goes_by_name_and_not_by_annotation() {
        let compiled = java(
            r#"
            public class T extends junit.framework.TestCase {
                public void testIt() {}
                void testHidden() {}
                public void testWith(int value) {}
                public static void testStatic() {}
                @org.junit.Test public void marked() {}
            }
            @org.junit.runner.RunWith(Object.class) public class Handed extends T {}
        "#,
        );
        check(&compiled, "T", &["T.testIt JUnit3"]);
        check(&compiled, "Handed", &["T.marked JUnit4"]);
    }

    #[test]
    fn only_junit4_runs_an_override_that_lacks_the_mark() {
        let compiled = java(
            r#"
            abstract class Base {
                @org.junit.Test public void four() {}
                @org.junit.jupiter.api.Test void five() {}
                @org.junit.jupiter.api.Test void kept() {}
            }
            class T extends Base { public void four() {} void five() {} }
        "#,
        );
        check(&compiled, "T", &["T.four JUnit4", "Base.kept Platform"]);
        check(&compiled, "Base", &[]);
    }

    #[test]
    fn a_projects_own_annotation_can_mark_a_test() {
        let compiled = java(
            r#"
            @org.junit.jupiter.api.Test @interface Slow {}
            @Loop @interface Loop {}
            class T { @Slow void slow() {} @Loop void looping() {} }
        "#,
        );
        check(&compiled, "T", &["T.slow Platform"]);
    }

    #[test]
    fn testngs_mark_on_a_class_makes_tests_of_its_public_methods() {
        let compiled = java(
            r#"
            import org.testng.annotations.*;
            @Test class T {
                public void plain() {}
                @BeforeMethod public void start() {}
                public int value() { return 0; }
                void hidden() {}
            }
        "#,
        );
        check(&compiled, "T", &["T.plain TestNg"]);
    }

    #[test]
    fn an_inner_class_has_tests_only_if_it_is_marked_as_nested() {
        let compiled = java(
            r#"
            import org.junit.jupiter.api.*;
            class T { @Nested class Marked { @Test void t() {} } class Unmarked { @Test void t() {} } }
        "#,
        );
        check(&compiled, "T$Marked", &["T$Marked.t Platform"]);
        check(&compiled, "T$Unmarked", &[]);
    }
}
