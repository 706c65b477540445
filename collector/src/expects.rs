//! Decides whether a test that reached no assertion checks something all the same, by expecting an exception.

use rustc_hash::FxHashMap;
use suitescope_classfile::{Annotation, ClassFile, Code, Instruction, Member, op, text};
use suitescope_profile::{Class, Helper, Outcome, Profile};

/// Those of `@Test` in JUnit 4 and in TestNG.
const EXPECTING_ELEMENTS: [&str; 2] = ["expected", "expectedExceptions"];

/// Until now a row's `asserts` says only whether it reached an assertion.
pub fn settle_asserts(profile: &mut Profile) {
    let Profile { tests, helpers, classes, .. } = profile;
    let mut known = FxHashMap::default();
    let mut expects =
        |&index: &u32| *known.entry(index).or_insert_with(|| helper_expects(&helpers[index as usize], classes));
    for test in tests {
        let Some(timing) = test.timing.as_mut().filter(|timing| timing.asserts == Some(false)) else { continue };
        if test.outcome == Outcome::FailAe || test.helpers.iter().any(&mut expects) {
            timing.asserts = Some(true);
        } else if test.helpers.is_empty() && test.outcome != Outcome::Skip {
            // Its code is a library's, where the agent marks no assertions.
            timing.asserts = None;
        }
    }
}

fn helper_expects(helper: &Helper, classes: &[Class]) -> bool {
    let Ok(class) = ClassFile::parse(&classes[helper.class as usize].bytes) else { return false };
    let method =
        class.methods.iter().find(|it| text(it.name) == helper.name && text(it.descriptor) == helper.descriptor);
    method.is_some_and(|method| expects_exception(&class, method))
}

fn expects_exception(class: &ClassFile, method: &Member) -> bool {
    let names_one = |it: &Annotation| EXPECTING_ELEMENTS.iter().any(|element| it.element(element).is_some());
    if Annotation::all(&method.attributes, &class.pool).iter().any(names_one) {
        return true;
    }
    let Ok(Some(code)) = class.code(method) else { return false };
    let catches = code.handlers.iter().any(|handler| handler.catches != 0);
    code.instructions.iter().any(|instruction| tells_the_framework(class, instruction))
        || catches && without_exceptions(&code).any(|instruction| fails(class, instruction))
}

/// JUnit 4's `ExpectedException` rule, and what Spock makes of `thrown()`.
fn tells_the_framework(class: &ClassFile, instruction: &Instruction) -> bool {
    let Some(Ok(callee)) = instruction.constant().map(|constant| class.pool.member(constant)) else { return false };
    callee.owner.ends_with(b"/ExpectedException") && callee.name.starts_with(b"expect")
        || [&b"thrownImpl"[..], b"checkExceptionThrown"].contains(&callee.name)
}

/// A call of `fail`, or the making of an `AssertionError`.
fn fails(class: &ClassFile, instruction: &Instruction) -> bool {
    let Some(constant) = instruction.constant() else { return false };
    match instruction.op {
        op::NEW => class.pool.class(constant).is_ok_and(|name| text(name).contains("Assertion")),
        _ => instruction.is_call() && class.pool.member(constant).is_ok_and(|callee| callee.name.starts_with(b"fail")),
    }
}

/// The instructions that can run though nothing is thrown.
fn without_exceptions<'c>(code: &'c Code) -> impl Iterator<Item = &'c Instruction> {
    let mut is_reached = vec![false; code.instructions.len()];
    let mut pending = vec![0];
    while let Some(index) = pending.pop() {
        if let Some(reached @ false) = is_reached.get_mut(index as usize) {
            *reached = true;
            let instruction = &code.instructions[index as usize];
            pending.extend(instruction.targets());
            pending.extend(instruction.falls_through().then_some(index + 1));
        }
    }
    code.instructions.iter().zip(is_reached).filter(|(_, is_reached)| *is_reached).map(|(instruction, _)| instruction)
}

#[cfg(test)]
mod tests {
    use suitescope_specimens::java;

    use super::*;

    #[test]
    fn a_test_expects_an_exception_only_if_it_would_fail_without_one() {
        let bytes = java(
            r#"
            package rules;
            @interface Test { Class<?> expected() default Object.class; }
            class ExpectedException { void expect(Class<?> type) {} static void none() {} }
            class T {
                static void fail() {}
                static void act() {}
                @Test(expected = Error.class) void byAnnotation() {}
                void byRule(ExpectedException rule) { rule.expect(Error.class); }
                void byFail() { try { act(); fail(); } catch (RuntimeException expected) {} }
                void byFailAfterwards() { try { act(); } catch (RuntimeException expected) { return; } fail(); }
                void byThrow() { try { act(); throw new AssertionError(); } catch (RuntimeException expected) {} }
                @Test void plain() { ExpectedException.none(); }
                void forbids() { try { act(); } catch (RuntimeException unexpected) { fail(); } }
                void cleansUp(boolean odd) { try { if (odd) fail(); } finally { act(); } }
            }
            "#,
        )
        .class("rules.T");
        let class = ClassFile::parse(&bytes).unwrap();
        for method in &class.methods {
            assert_eq!(expects_exception(&class, method), method.name.starts_with(b"by"), "{}", text(method.name));
        }
    }
}
