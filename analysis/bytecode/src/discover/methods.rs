//! Finds a class's tests without loading it.

use suitescope_classfile::{Annotation, Attribute, ClassFile, access};

use crate::hierarchy::hierarchy;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Framework {
    JUnit3,
    JUnit4,
    /// Jupiter, or another engine of the JUnit Platform.
    Platform,
    TestNg,
}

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
    let any_class_has = |annotation: &[u8]| classes.iter().any(|c| has_annotation(c, &c.attributes, annotation));
    if class.needs_outer_instance() && !any_class_has(b"Lorg/junit/jupiter/api/Nested;") {
        return Vec::new();
    }
    // Libraries' base classes, which `lookup` may not know, follow JUnit's own in name.
    let is_junit3 = classes
        .iter()
        .filter_map(|c| c.superclass)
        .any(|name| name == b"junit/framework/TestCase" || (name.ends_with(b"TestCase") && lookup(name).is_none()))
        && !any_class_has(b"Lorg/junit/runner/RunWith;");

    let tests_all = any_class_has(TESTNG);

    let mut tests = Vec::<TestMethod>::new();
    let mut overriding = rustc_hash::FxHashMap::default();
    for declarer in &classes {
        for method in declarer.methods.iter().filter(|m| !m.is(access::SYNTHETIC) && !m.name.starts_with(b"<")) {
            let annotations = Annotation::all(&method.attributes, &declarer.pool);
            let is_public = method.is(access::PUBLIC) && !method.is(access::STATIC);
            let is_testng_fixture = annotations.iter().any(|a| a.descriptor.starts_with(b"Lorg/testng/annotations/"));
            let framework = match annotations.iter().find_map(|a| framework_of(a.descriptor, lookup, 0)) {
                Some(Framework::JUnit4) | None if is_junit3 => {
                    let is_test = is_public && method.name.starts_with(b"test") && method.descriptor == b"()V";
                    is_test.then_some(Framework::JUnit3)
                }
                None if tests_all && is_public && !is_testng_fixture && method.descriptor.ends_with(b")V") => {
                    Some(Framework::TestNg)
                }
                marked => marked,
            };
            // JUnit 4 alone runs an override that lacks the annotation.
            let (owner, listed) = overriding.entry((method.name, method.descriptor)).or_insert((declarer.name, false));
            if let Some(framework) =
                framework.filter(|&f| !*listed && (*owner == declarer.name || f == Framework::JUnit4))
            {
                *listed = true;
                tests.push(TestMethod { owner, name: method.name, descriptor: method.descriptor, framework });
            }
        }
    }
    tests
}

const TESTNG: &[u8] = b"Lorg/testng/annotations/Test;";

fn framework_of<'a>(annotation: &[u8], lookup: &impl Fn(&[u8]) -> Option<&'a [u8]>, depth: u32) -> Option<Framework> {
    match annotation {
        b"Lorg/junit/Test;" | b"Lorg/junit/experimental/theories/Theory;" => Some(Framework::JUnit4),
        TESTNG => Some(Framework::TestNg),
        b"Lorg/junit/jupiter/api/Test;"
        | b"Lorg/junit/jupiter/api/RepeatedTest;"
        | b"Lorg/junit/jupiter/api/TestFactory;"
        | b"Lorg/junit/jupiter/api/TestTemplate;"
        | b"Lorg/junit/jupiter/params/ParameterizedTest;"
        | b"Lorg/junit/platform/commons/annotation/Testable;"
        | b"Lnet/jqwik/api/Property;"
        | b"Lnet/jqwik/api/Example;" => Some(Framework::Platform),
        // Jupiter also follows a project's own annotations.
        _ if depth < 4 => {
            let own = ClassFile::parse(lookup(suitescope_classfile::descriptor::class_in(annotation)?)?).ok()?;
            let marks = Annotation::all(&own.attributes, &own.pool);
            marks.iter().find_map(|mark| framework_of(mark.descriptor, lookup, depth + 1))
        }
        _ => None,
    }
}

fn has_annotation<'a>(class: &ClassFile<'a>, attributes: &[Attribute<'a>], descriptor: &[u8]) -> bool {
    Annotation::all(attributes, &class.pool).iter().any(|annotation| annotation.descriptor == descriptor)
}
