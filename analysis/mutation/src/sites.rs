//! The eleven operators: which instructions have mutants, and what those do.

use suitescope_classfile::op::*;
use suitescope_classfile::{Operand, descriptor, probe, text};
use suitescope_collector::filters;
use suitescope_mutants::Operator;

use crate::body::Body;
use crate::constants::{self, Constant};
use crate::excluded::Excluded;

/// The types that have an empty value, with that in words. `Switch.java` knows them by their positions.
pub(crate) const EMPTY: [(&str, &str); 14] = [
    ("Ljava/lang/String;", "\"\""),
    ("Ljava/util/Optional;", "an empty Optional"),
    ("Ljava/util/stream/Stream;", "an empty stream"),
    ("Ljava/lang/Iterable;", "an empty list"),
    ("Ljava/util/Collection;", "an empty list"),
    ("Ljava/util/List;", "an empty list"),
    ("Ljava/util/Set;", "an empty set"),
    ("Ljava/util/Map;", "an empty map"),
    ("Ljava/lang/Character;", "0"),
    ("Ljava/lang/Short;", "0"),
    ("Ljava/lang/Integer;", "0"),
    ("Ljava/lang/Long;", "0"),
    ("Ljava/lang/Float;", "0"),
    ("Ljava/lang/Double;", "0"),
];
pub(crate) const BOXED_BOOLEAN: &[u8] = b"Ljava/lang/Boolean;";

/// An instruction that has mutants.
#[derive(Clone, Debug)]
pub(crate) struct Site {
    pub instruction: u32,
    /// The same place in the other copies of a `finally` block.
    pub copies: Vec<u32>,
    pub line: u16,
    /// `Switch.java` tells a site's two mutants apart by their positions here.
    pub changes: [Option<Change>; 2],
}

#[derive(Clone, Debug)]
pub(crate) struct Change {
    pub operator: Operator,
    pub words: String,
}

/// One of the six comparisons, in the order of their opcodes.
pub(crate) struct Comparison {
    /// Its method in `Switch.java`.
    pub name: &'static str,
    sign: &'static str,
    /// The sign with the other boundary.
    moved: Option<&'static str>,
}

const COMPARISONS: [Comparison; 6] = [
    Comparison { name: "same", sign: "==", moved: None },
    Comparison { name: "other", sign: "!=", moved: None },
    Comparison { name: "less", sign: "<", moved: Some("<=") },
    Comparison { name: "atLeast", sign: ">=", moved: Some(">") },
    Comparison { name: "greater", sign: ">", moved: Some(">=") },
    Comparison { name: "atMost", sign: "<=", moved: Some("<") },
];

/// An operation on two numbers.
pub(crate) struct Arithmetic {
    /// Its method in `Switch.java`.
    pub name: &'static str,
    /// Its opcode for ints. Those for longs, floats and doubles follow.
    pub first: u8,
    words: &'static str,
}

const ARITHMETIC: [Arithmetic; 11] = [
    Arithmetic { name: "add", first: IADD, words: "+ became -" },
    Arithmetic { name: "subtract", first: ISUB, words: "- became +" },
    Arithmetic { name: "multiply", first: IMUL, words: "* became /" },
    Arithmetic { name: "divide", first: IDIV, words: "/ became *" },
    Arithmetic { name: "remainder", first: IREM, words: "% became *" },
    Arithmetic { name: "shiftLeft", first: ISHL, words: "<< became >>" },
    Arithmetic { name: "shiftRight", first: ISHR, words: ">> became <<" },
    Arithmetic { name: "shiftUnsigned", first: IUSHR, words: ">>> became <<" },
    Arithmetic { name: "and", first: IAND, words: "& became |" },
    Arithmetic { name: "or", first: IOR, words: "| became &" },
    Arithmetic { name: "xor", first: IXOR, words: "^ became &" },
];

/// The position among [`COMPARISONS`] of the one under which the jump is taken. Its opposite differs in the last bit.
fn comparison_number(op: u8) -> usize {
    usize::from(if op >= IFNULL { op - IFNULL } else { (op - IFEQ) % 6 })
}

pub(crate) fn comparison(op: u8) -> &'static Comparison {
    &COMPARISONS[comparison_number(op)]
}

pub(crate) fn arithmetic(op: u8) -> Option<&'static Arithmetic> {
    ARITHMETIC.iter().rfind(|it| it.first <= op).filter(|_| matches!(op, IADD..=DREM | ISHL..=LXOR))
}

/// In the order of the code.
pub(crate) fn sites(body: Body, excluded: &Excluded) -> Vec<Site> {
    if !probe::is_listed(body.class, body.method) {
        return Vec::new();
    }
    let (filtered, excluded) = (filters::apply(body.class, body.method, body.code), excluded.in_method(body));
    let mut sites = Vec::new();
    for (position, instruction) in body.instructions().filter(|&(at, _)| filtered.counts(at) && !excluded[at as usize])
    {
        let changes = changes(body, position);
        if changes.iter().any(Option::is_some) {
            let copies = filtered.copies().filter(|&(_, original)| original == position).map(|(copy, _)| copy);
            sites.push(Site { instruction: position, copies: copies.collect(), line: instruction.line, changes });
        }
    }
    sites
}

fn changes(body: Body, position: u32) -> [Option<Change>; 2] {
    let instruction = &body.code.instructions[position as usize];
    let only = |operator, words: String| [Some(Change { operator, words }), None];
    match (instruction.op, &instruction.operand) {
        _ if instruction.is_conditional() => of_condition(body, position),
        (op, _) if let Some(arithmetic) = arithmetic(op) => only(Operator::Arithmetic, arithmetic.words.into()),
        (INEG..=DNEG, _) => only(Operator::Sign, "-x became x".into()),
        (_, &Operand::Increment { by, .. }) if by != 0 => {
            let (old, new) = if by > 0 { ('+', '-') } else { ('-', '+') };
            only(Operator::Increment, format!("{old}= {0} became {new}= {0}", by.unsigned_abs()))
        }
        (INVOKEVIRTUAL..=INVOKEINTERFACE, _) => match body.member(position) {
            Some(callee) if callee.descriptor.ends_with(b")V") && callee.name != b"<init>" => {
                only(Operator::VoidCall, format!("the call to {} was dropped", text(callee.name)))
            }
            _ => [None, None],
        },
        (IRETURN..=ARETURN, _) => of_return(body, position),
        _ => [None, None],
    }
}

/// Compilers mostly jump when the source's condition does not hold, so the words are for the jump's opposite.
fn of_condition(body: Body, position: u32) -> [Option<Change>; 2] {
    let op = body.code.instructions[position as usize].op;
    let (jumps, written) = (comparison(op), &COMPARISONS[comparison_number(op) ^ 1]);
    let follows_comparison = position > 0 && matches!(body.code.instructions[position as usize - 1].op, LCMP..=DCMPG);
    let words = match op {
        // It may test a boolean, which has no sign in the source.
        IFEQ | IFNE if !follows_comparison => "the condition became its opposite".into(),
        IFNULL | IFNONNULL => format!("{} null became {} null", written.sign, jumps.sign),
        _ => format!("{} became {}", written.sign, jumps.sign),
    };
    let boundary = |moved| Change { operator: Operator::Boundary, words: format!("{} became {moved}", written.sign) };
    [Some(Change { operator: Operator::Negate, words }), written.moved.map(boundary)]
}

fn of_return(body: Body, position: u32) -> [Option<Change>; 2] {
    let (declared, constant) = (descriptor::return_type(body.method.descriptor), constants::returned(body, position));
    let unless = |same: Constant, operator, value: &str| {
        (constant != Some(same)).then(|| Change { operator, words: format!("the result became {value}") })
    };
    match declared {
        b"Z" | BOXED_BOOLEAN => [
            unless(Constant::One, Operator::ReturnTrue, "true"),
            unless(Constant::Zero, Operator::ReturnFalse, "false"),
        ],
        [_] => [unless(Constant::Zero, Operator::ReturnZero, "0"), None],
        _ => match EMPTY.iter().find(|(name, _)| name.as_bytes() == declared) {
            Some((_, value)) => [unless(Constant::Zero, Operator::ReturnEmpty, value), None],
            None => [unless(Constant::Null, Operator::ReturnNull, "null"), None],
        },
    }
}
