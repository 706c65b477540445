//! Which mutants a class has, what their ids outlast, and which marks a change touches.

use expect_test::{Expect, expect};
use suitescope_profile::{Build, Module};
use suitescope_specimens::{Compiled, java};

use crate::{Outline, Program, Weaving};

fn program(compiled: &Compiled) -> Program {
    let module = Module { program: vec![compiled.folder.clone()], ..Module::default() };
    Program::read(&Build { modules: vec![module], ..Build::default() }, &|_| true).unwrap()
}

/// Lists the source lines that have mutants, each with its changes.
#[track_caller]
fn check(compiled: Compiled, expected: Expect) {
    let source = std::fs::read_to_string(compiled.sources.join("Specimen.java")).unwrap();
    let program = program(&compiled);
    let mut listing = String::new();
    for (number, line) in (1..).zip(source.lines()) {
        let on_line = program.mutants.iter().filter(|placed| placed.mutant.line == number);
        let changes: Vec<_> = on_line.map(|placed| placed.mutant.change.as_str()).collect();
        if !changes.is_empty() {
            listing += &format!("{} // {}\n", line.trim(), changes.join("; "));
        }
    }
    expected.assert_eq(&listing);
    assert!(Weaving::new(&program, 0, &|_| true).left_out.is_empty());
}

#[test]
fn each_operator_says_what_it_changes() {
    let specimen = java(
        r#"
        class A {
            void m(int a, long b, double c, Object d, boolean e) {
                if (a < 3) a++;
                if (c >= 1) c = -c;
                if (d == null) b = b >>> a ^ b % 2;
                if (e) notify();
                a -= 300;
                new Object();
            }
        }
    "#,
    );
    check(
        specimen,
        expect![[r#"
        if (a < 3) a++; // < became >=; < became <=; += 1 became -= 1
        if (c >= 1) c = -c; // >= became <; >= became >; -x became x
        if (d == null) b = b >>> a ^ b % 2; // == null became != null; >>> became <<; % became *; ^ became &
        if (e) notify(); // the condition became its opposite; the call to notify was dropped
        a -= 300; // -= 300 became += 300
    "#]],
    );
}

#[test]
fn the_declared_type_decides_what_a_result_becomes() {
    let specimen = java(
        r#"
        import java.util.*;
        class A {
            Boolean a(Boolean x) { return x; }
            char b(char x) { return x; }
            Short c(Short x) { return x; }
            Byte d(Byte x) { return x; }
            Iterable<A> e(List<A> x) { return x; }
            HashSet<A> f(HashSet<A> x) { return x; }
            String g() { return null; }
        }
    "#,
    );
    check(
        specimen,
        expect![[r#"
        Boolean a(Boolean x) { return x; } // the result became true; the result became false
        char b(char x) { return x; } // the result became 0
        Short c(Short x) { return x; } // the result became 0
        Byte d(Byte x) { return x; } // the result became null
        Iterable<A> e(List<A> x) { return x; } // the result became an empty list
        HashSet<A> f(HashSet<A> x) { return x; } // the result became null
        String g() { return null; } // the result became ""
    "#]],
    );
}

#[test]
fn no_mutant_returns_what_was_returned_anyway() {
    let specimen = java(
        r#"
        import java.util.*;
        class A {
            Boolean a() { return Boolean.TRUE; }
            Long b() { return 0L; }
            Optional<A> c() { return Optional.empty(); }
            int[] d() { return (int[]) null; }
            int e() { synchronized (this) { return 0; } }
            int f() { try { return 0; } finally { hashCode(); } }
            int g(Object a) { int r = 0; try { r = a.hashCode(); } catch (Error e) { r = 0; } return r; }
            int h(int[] a) { return a == null ? 1 : 0; }
            String i() { return String.valueOf(0); }
        }
    "#,
    );
    check(
        specimen,
        expect![[r#"
        Boolean a() { return Boolean.TRUE; } // the result became false
        int g(Object a) { int r = 0; try { r = a.hashCode(); } catch (Error e) { r = 0; } return r; } // the result became 0
        int h(int[] a) { return a == null ? 1 : 0; } // == null became != null; the result became 0
        String i() { return String.valueOf(0); } // the result became ""
    "#]],
    );
}

#[test]
fn only_a_loop_that_was_written_out_has_mutants() {
    let specimen = java(
        r#"
        import java.util.*;
        class A {
            void m(List<A> list, int[][] rows) {
                for (A a : list) hashCode();
                for (int[] row : rows) for (int cell : row) hashCode();
                for (int[] row : rows) break;
                for (Iterator<A> it = list.iterator(); it.hasNext(); )
                    it.next();
                int[][] copy = rows;
                for (int length = copy.length, i = 0; i < length; i++) hashCode();
            }
        }
    "#,
    );
    check(
        specimen,
        expect![[r#"
        for (Iterator<A> it = list.iterator(); it.hasNext(); ) // the condition became its opposite
        for (int length = copy.length, i = 0; i < length; i++) hashCode(); // < became >=; < became <=; += 1 became -= 1
    "#]],
    );
}

#[test]
fn assertions_and_logging_have_no_mutants_even_in_their_lambdas() {
    let specimen = java(
        r#"
        import java.util.*;
        class A {
            void m(List<Integer> list, int a, System.Logger log) {
                if (a == 1)
                    assert list.stream().allMatch(each -> each > a) : a + 1;
                else
                    notify();
            }
            void n(int a, System.Logger log) {
                log.log(System.Logger.Level.INFO, () -> "at " + (a + 1));
                System.out.println(a + 1);
            }
        }
    "#,
    );
    check(
        specimen,
        expect![[r#"
        if (a == 1) // == became !=
        notify(); // the call to notify was dropped
        System.out.println(a + 1); // + became -; the call to println was dropped
    "#]],
    );
}

#[test]
fn what_the_compiler_wrote_or_copied_adds_no_mutant() {
    let specimen = java(
        r#"
        enum E { ONE }
        record R(int a) {}
        class A implements Comparable<A> {
            public int compareTo(A other) { return 0; }
            void m(String s, E e) throws Exception {
                switch (s) { case "a": hashCode(); }
                switch (e) { case ONE: hashCode(); }
                try (AutoCloseable c = null) { hashCode(); }
                try { hashCode(); } catch (Error error) { return; }
                finally { notify(); }
            }
        }
    "#,
    );
    check(
        specimen,
        expect![[r#"
        finally { notify(); } // the call to notify was dropped
    "#]],
    );
}

fn before() -> Program {
    program(&java(
        r#"
        class A {
            Runnable a() { return () -> notify(); }
            int b(int x) { return x + 1; }
        }
        class B extends A { int c() { return 2; } }
        class C { Object d() { return B.class; } int e() { return 3; } }
    "#,
    ))
}

/// The methods of [`before`] that an edit touches.
#[track_caller]
fn check_touched(edited: Compiled, expected: &[&str]) {
    let old = before();
    let marks = Outline::of(&old).renumbering(&program(&edited), false);
    let methods = old.classes.iter().flat_map(|class| class.marked_methods());
    let touched = methods.filter(|&(mark, _)| marks.get(mark).is_none()).map(|(_, method)| method.id.as_str());
    assert_eq!(touched.filter(|id| !id.contains("<init>")).collect::<Vec<_>>(), expected);
}

#[test]
fn an_edit_touches_only_its_method_and_moved_lines_touch_nothing() {
    let edited = java(
        r#"

        class A {
            Runnable a() {
                return () -> notify();
            }
            int b(int x) { return x + 100000; }
        }
        class B extends A { int c() { return 2; } }
        class C { Object d() { return B.class; } int e() { return 3; } }
    "#,
    );
    check_touched(edited, &["A#b(int)"]);
}

#[test]
fn a_new_override_touches_its_class_and_the_code_that_names_that() {
    let edited = java(
        r#"
        class A {
            Runnable a() { return () -> notify(); }
            int b(int x) { return x + 1; }
        }
        class B extends A { int c() { return 2; } int b(int x) { return x; } }
        class C { Object d() { return B.class; } int e() { return 3; } }
    "#,
    );
    check_touched(edited, &["B#c()", "C#d()"]);
}

#[test]
fn ids_outlast_a_new_neighbour_that_renumbers_the_lambdas() {
    let edited = program(&java(
        r#"
        class A {
            Runnable first() { return () -> notifyAll(); }
            Runnable a() { return () -> notify(); }
            int b(int x) { return x + 1; }
        }
    "#,
    ));
    let old = before();
    let of_a: Vec<_> = old.mutants.iter().map(|placed| &placed.mutant).filter(|mutant| mutant.class() == "A").collect();
    assert_eq!(of_a.len(), 4);
    for mutant in of_a {
        let same = edited.mutants.iter().find(|placed| placed.mutant.id == mutant.id);
        assert_eq!(same.map(|placed| &placed.mutant.change), Some(&mutant.change));
    }
}
