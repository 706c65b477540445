//! Which tests have a declared order.

use suitescope_bytecode::normal::Normaliser;
use suitescope_specimens::{Compiled, java};

use crate::declared::{Declared, order_of, orders_nested_classes};

/// Each word of `expected` is a test, with `=` after it if it is tied.
#[track_caller]
fn check(compiled: Compiled, expected: &str) {
    let specimens = compiled.classes();
    let classes = Normaliser::new(specimens.iter().map(|class| &class.bytes[..]));
    let found = expected.split(' ').map(|word| {
        let test = word.trim_end_matches('=');
        let (class, method) = test.split_once('#').unwrap();
        format!("{test}{}", if order_of(&classes, class, method) == Declared::Tied { "=" } else { "" })
    });
    assert_eq!(Vec::from_iter(found).join(" "), expected);
}

#[test]
fn a_fixed_order_is_inherited() {
    let compiled = java(
        r#"
        @org.junit.FixMethodOrder class Base {} class Heir extends Base {} class Free {}
        //- org/junit/FixMethodOrder.java
        package org.junit; public @interface FixMethodOrder {}
    "#,
    );
    check(compiled, "Base#t= Heir#t= Free#t");
}

#[test]
fn jupiters_order_reaches_nested_classes_unless_it_is_random() {
    let compiled = java(
        r#"
        import org.junit.jupiter.api.*;
        class Orderer { class Name {} class Random {} }
        @TestMethodOrder(Orderer.Name.class) @interface Stepwise {}
        @Stepwise class Outer { class Inner {} @TestMethodOrder(Orderer.Random.class) class Dice {} }
        //- org/junit/jupiter/api/TestMethodOrder.java
        package org.junit.jupiter.api; public @interface TestMethodOrder { Class<?> value(); }
    "#,
    );
    check(compiled, "Outer#t= Outer$Inner#t= Outer$Dice#t");
}

#[test]
fn only_a_suite_that_names_its_tests_orders_them() {
    let compiled = java(
        r#"
        import junit.framework.*;
        class Listed extends TestCase {
            Listed(String name) { super(name); }
            public static Test suite() { return new Listed("testIt"); }
            public void testIt() {}
        }
        class Found extends TestCase { public static Test suite() { return new TestSuite(Found.class); } }
    "#,
    );
    check(compiled, "Listed#testIt= Found#testIt");
}

#[test]
fn testngs_dependencies_tie_their_ends_and_a_priority_ties_all() {
    let compiled = java(
        r#"
        import org.testng.annotations.Test;
        class T {
            @Test void opens() {} @Test(dependsOnMethods = "opens") void reads() {} @Test void reopens() {}
            @Test(groups = "db") void fills() {} @Test(dependsOnGroups = "db") void asks() {} @Test(groups = "x") void apart() {}
        }
        class Ranked { @Test(priority = 2) void late() {} @Test void early() {} }
        //- org/testng/annotations/Test.java
        package org.testng.annotations;
        public @interface Test {
            String[] groups() default {}; String[] dependsOnGroups() default {}; String[] dependsOnMethods() default {};
            int priority() default 0;
        }
    "#,
    );
    check(compiled, "T#opens= T#reads= T#reopens T#fills= T#asks= T#apart Ranked#early=");
}

#[test]
fn nested_classes_can_have_a_declared_order() {
    let specimens = java(
        r#"
        @org.junit.jupiter.api.TestClassOrder(Object.class) class Placed {} class Free {}
        //- org/junit/jupiter/api/TestClassOrder.java
        package org.junit.jupiter.api; public @interface TestClassOrder { Class<?> value(); }
    "#,
    )
    .classes();
    let classes = Normaliser::new(specimens.iter().map(|class| &class.bytes[..]));
    assert!(orders_nested_classes(&classes, "Placed") && !orders_nested_classes(&classes, "Free"));
}
