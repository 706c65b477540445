//! Splices markers into a method, and walks the result to see which of them each way passes.

use std::borrow::Cow;

use expect_test::{Expect, expect};
use suitescope_specimens::java;

use super::frames::{self, Frame};
use super::{Asm, ClassEditor, Splice, rename};
use crate::op::*;
use crate::probe::Edge;
use crate::{ClassFile, Code, Error, Operand, Result};

/// The positions of its methods.
const CHOOSE: usize = 1;
const SWITCH: usize = 2;
const GUARDED: usize = 3;

/// In the first two methods the decision is instruction 1.
fn specimen() -> Vec<u8> {
    java(
        r#"
        class A {
            static void choose(boolean a) {
                if (a)
                    System.gc();
            }
            static int pick(int a) {
                switch (a) {
                    case 1: return 1;
                    case 900: return 2;
                    default: return 3;
                }
            }
            static void guarded() {
                try { System.gc(); }
                catch (Error error) { }
            }
        }
    "#,
    )
    .class("A")
}

/// Pushes the letter's code, which no code of the specimen does, and pops it.
fn marker(letter: char) -> Asm {
    Asm::default().with_constant(SIPUSH, letter as u16).op(POP)
}

fn on_edges(letters: &str) -> Splice {
    let on_edge = (0..).zip(letters.chars()).map(|(branch, letter)| (Edge { source: 1, branch }, marker(letter)));
    Splice { on_edge: on_edge.collect(), ..Splice::default() }
}

fn edited(method: usize, splice: &Splice) -> Result<Vec<u8>> {
    let bytes = specimen();
    let class = ClassFile::parse(&bytes)?;
    let mut editor = ClassEditor::new(&class);
    editor.splice(method, &class.code(&class.methods[method])?.unwrap(), splice)?;
    Ok(editor.finish().unwrap())
}

/// Shows the lines and markers along each branch of the method's decision, and from each handler on.
#[track_caller]
fn check(method: usize, splice: Splice, expected: Expect) {
    let bytes = edited(method, &splice).unwrap();
    let class = ClassFile::parse(&bytes).unwrap();
    let code = class.code(&class.methods[method]).unwrap().unwrap();

    let frames = frames::read(&code, &Frame::initial(&class, &class.methods[method])).unwrap();
    let jump_targets = code.instructions.iter().flat_map(|instruction| instruction.targets());
    for target in jump_targets.chain(code.handlers.iter().map(|handler| handler.target)) {
        assert!(frames.iter().any(|&(at, _)| at == target), "the verifier needs a frame at {target}");
    }

    let branches = match method {
        CHOOSE => 2,
        SWITCH => 3,
        _ => 1,
    };
    let mut ways: Vec<_> = (0..branches).map(|branch| walk(&code, 0, branch)).collect();
    for handler in &code.handlers {
        let guarded = &code.instructions[handler.start as usize..handler.end as usize];
        let markers: String = guarded.iter().filter_map(letter_of).collect();
        ways.push(format!("around [{markers}]: {}", walk(&code, handler.target, 0)));
    }
    expected.assert_eq(&ways.join("\n"));
}

fn letter_of(instruction: &crate::Instruction) -> Option<char> {
    if let (SIPUSH, &Operand::Int(code)) = (instruction.op, &instruction.operand) {
        char::from_u32(code as u32)
    } else {
        None
    }
}

fn walk(code: &Code, mut at: u32, branch: u32) -> String {
    let mut passed = Vec::new();
    loop {
        let instruction = &code.instructions[at as usize];
        // Added jumps lie on the line of whatever they were put beside.
        match letter_of(instruction) {
            Some(letter) => passed.push(letter.to_string()),
            None if !matches!(instruction.op, GOTO | POP | NOP) => passed.push(instruction.line.to_string()),
            None => {}
        }
        let edge = Edge { source: at, branch: if instruction.op == GOTO { 1 } else { branch } };
        at = match edge.jump_target(code) {
            Some(target) => target,
            None if instruction.falls_through() => at + 1,
            None => break,
        };
    }
    passed.dedup();
    passed.join(" ")
}

#[test]
fn code_before_an_instruction_runs_on_every_way_to_it() {
    let splice = Splice { prologue: marker('p'), before: [(3, marker('r'))].into(), ..Splice::default() };
    check(
        CHOOSE,
        splice,
        expect![[r#"
        p 3 4 r 5
        p 3 r 5"#]],
    );
}

#[test]
fn code_on_an_edge_runs_on_that_edge_alone() {
    check(
        CHOOSE,
        on_edges("fj"),
        expect![[r#"
        3 f 4 5
        3 j 5"#]],
    );
}

#[test]
fn each_target_of_a_switch_is_an_edge_and_the_default_is_the_first() {
    check(
        SWITCH,
        Splice { prologue: Asm::default().op(NOP), ..on_edges("dab") },
        expect![[r#"
        7 d 10
        7 a 8
        7 b 9"#]],
    );
}

#[test]
fn a_jump_that_no_longer_reaches_goes_by_an_island() {
    check(
        CHOOSE,
        Splice { before: [(2, Asm(vec![NOP; 33_000]))].into(), ..on_edges("fj") },
        expect![[r#"
        3 f 4 5
        3 j 5"#]],
    );
}

#[test]
fn added_code_shares_the_handlers_of_its_instruction() {
    let before = [(0, marker('i')), (1, marker('o'))].into();
    check(
        GUARDED,
        Splice { prologue: marker('p'), before, on_throw: Some(marker('t')), ..Splice::default() },
        expect![[r#"
            p i 14 o 16
            around [i]: 15 16
            around [io]: t 16"#]],
    );
}

#[test]
fn a_method_that_would_be_too_long_is_refused() {
    let splice = Splice { prologue: Asm(vec![NOP; 65_535]), ..Splice::default() };
    assert_eq!(edited(CHOOSE, &splice), Err(Error::CodeTooLong));
}

#[test]
fn other_methods_are_copied_byte_for_byte() {
    let (old, new) = (specimen(), edited(CHOOSE, &on_edges("fj")).unwrap());
    let from_the_switch = |bytes: &[u8]| bytes[ClassFile::parse(bytes).unwrap().methods[SWITCH].span.start..].to_vec();
    assert_eq!(from_the_switch(&old), from_the_switch(&new));
    assert_eq!(ClassEditor::new(&ClassFile::parse(&old).unwrap()).finish(), None);
}

#[test]
fn a_constant_is_appended_once_until_the_pool_is_full() {
    let bytes = specimen();
    let class = ClassFile::parse(&bytes).unwrap();
    let mut editor = ClassEditor::new(&class);
    assert_eq!(editor.string(b"once"), editor.string(b"once"));
    assert_eq!((0..70_000).find_map(|value| editor.integer(value).err()), Some(Error::PoolFull));
}

#[test]
fn a_class_is_renamed_in_its_constants() {
    let bytes = specimen();
    let class = ClassFile::parse(&bytes).unwrap();
    let renamed = rename(&class, |text| Cow::Borrowed(if text == b"A" { b"java/lang/A" } else { text })).unwrap();
    assert_eq!(ClassFile::parse(&renamed).unwrap().name, b"java/lang/A");
}
