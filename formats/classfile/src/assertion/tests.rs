//! Which statements assert. Each specimen marks the lines on which they start.

use std::fs;

use suitescope_specimens::{Compiled, java};

use super::{Assertions, Project};
use crate::{ClassFile, text};

/// Its test classes are those whose names start with `T`, and its program is `Cart`.
impl Project for Compiled {
    fn test_class(&self, name: &[u8]) -> Option<Vec<u8>> {
        name.starts_with(b"T").then(|| self.class(&text(name)))
    }

    fn is_program(&self, name: &[u8]) -> bool {
        name == b"Cart"
    }
}

#[track_caller]
fn check(specimen: Compiled) {
    let source = fs::read_to_string(specimen.sources.join("Specimen.java")).unwrap();
    let marked = (1..).zip(source.lines()).filter(|(_, line)| line.ends_with("// asserts"));
    let expected: Vec<u16> = marked.map(|(number, _)| number).collect();

    let bytes = specimen.class("T");
    let class = ClassFile::parse(&bytes).unwrap();
    let code = class.code(class.method(b"test", b"(I)V").unwrap()).unwrap().unwrap();
    let asserting = Assertions::default().find(&specimen, &class, &code);
    let starts = code.statement_starts(&class.pool, &asserting).unwrap();
    assert_eq!(starts.iter().map(|&start| code.instructions[start as usize].line).collect::<Vec<_>>(), expected);
}

#[test]
fn a_java_assert_and_a_call_named_like_one_assert() {
    check(java(
        r#"
        class T {
            void test(int a) {
                assert a > 0; // asserts
                Library.verifyAll(); // asserts
                Library.check();
            }
        }
        class Library { static void verifyAll() {} static void check() {} }
    "#,
    ));
}

#[test]
fn the_programs_own_methods_never_assert() {
    check(java(
        r#"
        class T {
            void test(int a) {
                Cart.verifyTotal();
                org.junit.Assert.fail(""); // asserts
            }
        }
        class Cart { static void verifyTotal() {} }
    "#,
    ));
}

#[test]
fn a_helper_asserts_if_what_it_calls_does() {
    check(java(
        r#"
        class T extends TBase {
            void test(int a) {
                outer(); // asserts
                ping();
            }
            void outer() { inherited(); }
            void ping() { pong(); }
            void pong() { ping(); }
        }
        class TBase { void inherited() { org.junit.Assert.fail(""); } }
    "#,
    ));
}

#[test]
fn a_lambda_or_an_anonymous_class_asserts_where_it_is_made() {
    check(java(
        r#"
        class T {
            void test(int a) {
                Runnable loud = () -> org.junit.Assert.fail(""); // asserts
                Runnable quiet = () -> notify();
                new Thread() { public void run() { org.junit.Assert.fail(""); } }; // asserts
            }
        }
    "#,
    ));
}

#[test]
fn a_statement_starts_before_its_arguments_and_inside_its_loop() {
    check(java(
        r#"
        class T {
            void test(int a) {
                while (a-- > 0) {
                    notify();
                    org.junit.Assert.assertTrue(a > 1 // asserts
                        ? equals(this)
                        : equals(null));
                }
            }
        }
    "#,
    ));
}
