//! Reads the orders that test classes declare, which every build keeps.

use suitescope_bytecode::normal::Normaliser;
use suitescope_classfile::op::LDC;
use suitescope_classfile::{Annotation, ClassFile, Constant, ElementValue, descriptor, internal_name};
use suitescope_profile::class_names::enclosing;

const METHOD_ORDER: &[u8] = b"Lorg/junit/jupiter/api/TestMethodOrder;";
const CLASS_ORDER: &[u8] = b"Lorg/junit/jupiter/api/TestClassOrder;";
/// Each of these orders all methods of its class.
const FIXING: [&[u8]; 3] = [b"Lorg/junit/FixMethodOrder;", b"Lorg/junit/runner/OrderWith;", b"Lspock/lang/Stepwise;"];
const TESTNG_TEST: &[u8] = b"Lorg/testng/annotations/Test;";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Declared {
    Free,
    /// Its class asks for a random order, whatever the configuration says.
    Shuffled,
    /// It has a declared place among the other tied tests of its class.
    Tied,
}

pub(crate) fn order_of(classes: &Normaliser, class: &str, method: &str) -> Declared {
    // Jupiter's nested classes take their outer class's order.
    if let Some(mark) = enclosing(class).find_map(|class| mark_on(classes, class, METHOD_ORDER)) {
        return if is_random(&mark) { Declared::Shuffled } else { Declared::Tied };
    }
    let family = classes.ancestry(&internal_name(class));
    let is_tied = FIXING.iter().any(|mark| mark_on(classes, class, mark).is_some())
        || family.first().is_some_and(|own| lists_its_tests(own, &family))
        || is_tied_for_testng(&family, method);
    if is_tied { Declared::Tied } else { Declared::Free }
}

pub(crate) fn orders_nested_classes(classes: &Normaliser, outer: &str) -> bool {
    enclosing(outer).find_map(|class| mark_on(classes, class, CLASS_ORDER)).is_some_and(|mark| !is_random(&mark))
}

/// On the class or a supertype, or on one of the project's own annotations there.
fn mark_on<'a>(classes: &Normaliser<'a>, class: &str, wanted: &[u8]) -> Option<Annotation<'a>> {
    let marks_of = |class: &ClassFile<'a>| Annotation::all(&class.attributes, &class.pool);
    let marks: Vec<_> = classes.ancestry(&internal_name(class)).into_iter().flat_map(marks_of).collect();
    let own_marks = marks.iter().filter_map(|mark| classes.class(descriptor::class_in(mark.descriptor)?));
    marks.iter().cloned().chain(own_marks.flat_map(marks_of)).find(|mark| mark.descriptor == wanted)
}

fn is_random(mark: &Annotation) -> bool {
    matches!(mark.element("value"), Some(ElementValue::Class(orderer)) if orderer.ends_with(b"$Random;"))
}

/// Whether a JUnit 3 `suite()` adds tests by name, and so does not leave their order to reflection.
fn lists_its_tests(class: &ClassFile, family: &[&ClassFile]) -> bool {
    let suite = class.method(b"suite", b"()Ljunit/framework/Test;");
    let Some(code) = suite.and_then(|suite| class.code(suite).ok()?) else { return false };
    let loaded = code.instructions.iter().filter(|instruction| instruction.op == LDC).filter_map(|it| it.constant());
    let mut strings = loaded.filter_map(|constant| match class.pool.get(constant) {
        Constant::String(text) => class.pool.utf8(text).ok(),
        _ => None,
    });
    strings.any(|name| family.iter().any(|class| class.method(name, b"()V").is_some()))
}

/// A priority orders the whole class. A dependency orders only the tests at its two ends.
fn is_tied_for_testng(family: &[&ClassFile], method: &str) -> bool {
    let mut marks = Vec::new();
    for class in family {
        for member in &class.methods {
            let all = Annotation::all(&member.attributes, &class.pool).into_iter();
            marks.extend(all.filter(|mark| mark.descriptor == TESTNG_TEST).map(|mark| (member.name, mark)));
        }
    }
    let named_by = |element| Vec::from_iter(marks.iter().flat_map(|(_, mark)| strings_in(mark, element)));
    let (needed_methods, needed_groups) = (named_by("dependsOnMethods"), named_by("dependsOnGroups"));
    let is_needed = |wanted: &[&[u8]], name: &[u8]| wanted.iter().any(|pattern| may_match(pattern, name));
    let mut own = marks.iter().filter(|(name, _)| *name == method.as_bytes()).map(|(_, mark)| mark);
    marks.iter().any(|(_, mark)| mark.element("priority").is_some())
        || is_needed(&needed_methods, method.as_bytes())
        || own.any(|mark| {
            ["dependsOnMethods", "dependsOnGroups"].iter().any(|element| mark.element(element).is_some())
                || strings_in(mark, "groups").into_iter().any(|group| is_needed(&needed_groups, group))
        })
}

/// TestNG takes these names for regular expressions, and a method's may have its class before it.
fn may_match(pattern: &[u8], name: &[u8]) -> bool {
    let is_expression = pattern.iter().any(|byte| b"*+?[|".contains(byte));
    is_expression || pattern.strip_suffix(name).is_some_and(|head| head.is_empty() || head.ends_with(b"."))
}

fn strings_in<'a>(mark: &Annotation<'a>, element: &str) -> Vec<&'a [u8]> {
    let Some(ElementValue::Array(values)) = mark.element(element) else { return Vec::new() };
    let string = |value: &ElementValue<'a>| match value {
        ElementValue::Constant(Constant::Utf8(text)) => Some(*text),
        _ => None,
    };
    values.iter().filter_map(string).collect()
}
