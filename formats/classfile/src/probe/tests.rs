//! Holds plans and inference against every way through a method, up to a length.

use std::collections::BTreeSet;

use suitescope_specimens::{Compiled, java};

use super::{Alignment, Edge, Flow, Probe, is_listed};
use crate::op::{LOOKUPSWITCH, TABLESWITCH};
use crate::{ClassFile, Code, text};

/// Enough for two turns of the specimens' loops.
const LONGEST_WAY: usize = 60;

/// The method `A.m` gets this many probes. However a call of it ends, they prove all that ran, no line that never
/// began, and each branch exactly.
#[track_caller]
fn check(specimen: Compiled, probes: usize) {
    let bytes = specimen.class("A");
    let class = ClassFile::parse(&bytes).unwrap();
    let code = class.code(class.methods.iter().find(|method| method.name == b"m").unwrap()).unwrap().unwrap();
    let flow = Flow::of(&code);
    let plan = flow.plan();
    let mut ways = Vec::new();
    explore(&code, 0, Vec::new(), &mut ways);
    assert!(!ways.is_empty());
    for way in ways {
        let proved = flow.infer(plan.iter().copied().filter(|probe| way.contains(probe)));
        let (mut lines_begun, mut lines_proved) = (BTreeSet::new(), BTreeSet::new());
        for (index, instruction) in (0..).zip(&code.instructions) {
            if way.contains(&Probe::Reached(index)) {
                assert!(proved.instructions[index as usize], "{index} ran on {way:?}");
                lines_begun.insert(instruction.line);
            }
            if proved.instructions[index as usize] {
                lines_proved.insert(instruction.line);
            }
            let edges = edges_from(&code, index);
            if edges.len() > 1 {
                for (edge, _) in edges {
                    assert_eq!(proved.edges.contains(&edge), way.contains(&Probe::Taken(edge)), "{edge:?} on {way:?}");
                }
            }
        }
        assert_eq!(lines_proved, lines_begun, "on {way:?}");
    }
    assert_eq!(plan.len(), probes);
}

/// Adds each way that leaves the method, with all probes that it could hit. Any call may throw.
fn explore(code: &Code, at: u32, mut way: Vec<Probe>, ways: &mut Vec<Vec<Probe>>) {
    if way.iter().filter(|probe| matches!(probe, Probe::Reached(_))).count() > LONGEST_WAY {
        return;
    }
    way.push(Probe::Reached(at));
    let (edges, is_call) = (edges_from(code, at), code.instructions[at as usize].is_call());
    if edges.is_empty() || is_call {
        ways.push(way.clone());
    }
    if is_call {
        for handler in code.handlers.iter().filter(|handler| (handler.start..handler.end).contains(&at)) {
            explore(code, handler.target, way.clone(), ways);
        }
    }
    for (edge, target) in edges {
        explore(code, target, [&way[..], &[Probe::Taken(edge)]].concat(), ways);
    }
}

/// Each with its target.
fn edges_from(code: &Code, source: u32) -> Vec<(Edge, u32)> {
    let instruction = &code.instructions[source as usize];
    let first_jump = if matches!(instruction.op, TABLESWITCH | LOOKUPSWITCH) { 0 } else { 1 };
    let mut targets: Vec<_> = (first_jump..).zip(instruction.targets()).collect();
    if instruction.falls_through() {
        targets.push((0, source + 1));
    }
    targets.into_iter().map(|(branch, target)| (Edge { source, branch }, target)).collect()
}

#[test]
fn code_that_cannot_throw_or_branch_needs_no_probe() {
    let specimen = java(
        r#"
        class A {
            int m(int a) {
                a++;
                return a * 2;
            }
        }
    "#,
    );
    check(specimen, 0);
}

#[test]
fn each_line_after_a_call_needs_a_probe() {
    let specimen = java(
        r#"
        class A {
            void m() {
                notify();
                notify();
            }
        }
    "#,
    );
    check(specimen, 2);
}

#[test]
fn conditions_that_share_a_target_are_proved_apart() {
    let specimen = java(
        r#"
        class A {
            int m(boolean a, boolean b) {
                if (a && b)
                    return 1;
                return 0;
            }
        }
    "#,
    );
    check(specimen, 3);
}

#[test]
fn a_loop_is_proved_however_it_is_left() {
    let specimen = java(
        r#"
        class A {
            void m(int a) {
                for (int i = 0; i < a; i++) {
                    if (i == 3) break;
                    notify();
                }
            }
        }
    "#,
    );
    check(specimen, 4);
}

#[test]
fn a_case_is_told_from_falling_into_it() {
    let specimen = java(
        r#"
        class A {
            void m(int a) {
                switch (a) {
                    case 1: notify();
                    case 2: case 3: notify(); break;
                    default: a++;
                }
            }
        }
    "#,
    );
    check(specimen, 5);
}

#[test]
fn handlers_and_finally_blocks_are_proved() {
    let specimen = java(
        r#"
        class A {
            void m(boolean a) {
                try { notify(); }
                catch (Error error) { notify(); }
                finally { if (a) notify(); }
            }
        }
    "#,
    );
    check(specimen, 11);
}

#[test]
fn lambdas_are_listed_and_what_the_compiler_adds_is_not() {
    let specimen = java(
        r#"
        //- release 8
        abstract class A implements Comparable<A> {
            private int secret;
            class Inner { int peek() { return secret; } }
            public int compareTo(A other) { return 0; }
            abstract void none();
            Runnable task() { return () -> {}; }
        }
    "#,
    );
    let bytes = specimen.class("A");
    let class = ClassFile::parse(&bytes).unwrap();
    let unlisted = class.methods.iter().filter(|method| !is_listed(&class, method));
    assert_eq!(unlisted.map(|method| text(method.name)).collect::<Vec<_>>(), ["none", "compareTo", "access$000"]);
}

#[test]
fn probes_find_their_places_among_jacocos_and_in_no_other_code() {
    let specimen = java(
        r#"
        class A {
            static boolean[] probes;
            void compiled() { notify(); }
            void probed() { boolean[] hit = probes; notify(); hit[0] = true; }
            void altered() { boolean[] hit = probes; notify(); notify(); }
        }
    "#,
    );
    let bytes = specimen.class("A");
    let class = ClassFile::parse(&bytes).unwrap();
    let [compiled, probed, altered] = [1, 2, 3].map(|method| class.code(&class.methods[method]).unwrap().unwrap());
    let flow = Flow::of(&compiled);
    assert_eq!(Alignment::of(&flow, &probed).unwrap().place(Probe::Reached(2)), Probe::Reached(8));
    assert!(Alignment::of(&flow, &altered).is_none());
}
