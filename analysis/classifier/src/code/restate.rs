//! Restates an assertion about a condition as the plain one that says the same.
//!
//! | written | restated |
//! |---|---|
//! | `assertTrue(!x)` | `assertFalse(x)` |
//! | `assertTrue(x == 2)`, `assertTrue(x.equals(2))` | `assertEquals(2, x)` |
//! | `assertTrue(x != null)` | `assertNotNull(x)` |
//! | `assertTrue(x.isEmpty())` | `assertEquals(0, x)`, where 0 stands for any empty value |

use suitescope_bytecode::normal::{Kind, Node};
use suitescope_classfile::op::{IF_ACMPEQ, IF_ACMPNE, IF_ICMPEQ, IFEQ, IFNE, IFNONNULL, IFNULL, LCMP};

use super::assertion::{Assertion, is_spelled_out};
use super::calls::Calls;

const IF_ICMPNE: u8 = IF_ICMPEQ + 1;

/// What one operator says of its operands.
enum Test<'n> {
    Truth(&'n Node),
    Equal(&'n Node, &'n Node),
    Null(&'n Node),
    Empty(&'n Node),
}

/// A test, or its opposite.
struct Condition<'n> {
    test: Test<'n>,
    holds: bool,
}

/// `None` for an assertion that is plain already.
pub(super) fn restated(assertion: &Assertion, calls: &Calls) -> Option<Node> {
    let (subject, expects_true) = assertion.condition(calls)?;
    let mut condition = Condition::of(subject)?;
    condition.holds = condition.holds == expects_true;
    while let Test::Truth(operand) = condition.test
        && let Some(inner) = Condition::of(operand)
    {
        condition = Condition { test: inner.test, holds: inner.holds == condition.holds };
    }
    Some(Node { span: assertion.whole.span.clone(), ..condition.as_assertion() })
}

impl<'n> Condition<'n> {
    fn of(node: &'n Node) -> Option<Self> {
        let (test, holds) = match (node.kind, node.label.as_str(), &node.children[..]) {
            (Kind::Other, "!", [operand]) => (Test::Truth(operand), false),
            (Kind::Other, "==", [left, right]) => (Test::equal(left, right), true),
            (Kind::Other, "!=", [left, right]) => (Test::equal(left, right), false),
            (Kind::Other, "?", [jump, one, zero]) if one.label == "1" && zero.label == "0" => {
                return Self::compiled(jump);
            }
            (Kind::Call, "equals", [left, right] | [_, left, right]) => (Test::equal(left, right), true),
            (Kind::Call, "isEmpty", [subject]) => (Test::Empty(subject), true),
            _ => return None,
        };
        Some(Self { test, holds })
    }

    /// The compiler jumps where a condition does not hold. It spells `n == 0` as it does `!n`.
    fn compiled(jump: &'n Node) -> Option<Self> {
        let op: u8 = jump.label.strip_prefix("jump ")?.parse().ok()?;
        let test = match (op, &jump.children[..]) {
            (IFEQ | IFNE, [longs]) if longs.label.starts_with(&LCMP.to_string()) && longs.children.len() == 2 => {
                Test::equal(&longs.children[0], &longs.children[1])
            }
            (IFEQ | IFNE, [operand]) => return Some(Self { test: Test::Truth(operand), holds: op == IFEQ }),
            (IF_ICMPEQ | IF_ICMPNE | IF_ACMPEQ | IF_ACMPNE, [left, right]) => Test::equal(left, right),
            (IFNULL | IFNONNULL, [operand]) => Test::Null(operand),
            _ => return None,
        };
        Some(Self { test, holds: matches!(op, IFNE | IF_ICMPNE | IF_ACMPNE | IFNONNULL) })
    }

    fn as_assertion(&self) -> Node {
        let ([affirming, denying], arguments) = match self.test {
            Test::Truth(operand) => (["assertTrue", "assertFalse"], vec![operand.clone()]),
            Test::Null(operand) => (["assertNull", "assertNotNull"], vec![operand.clone()]),
            Test::Empty(operand) => {
                (["assertEquals", "assertNotEquals"], vec![Node::new(Kind::Literal, "0", Vec::new()), operand.clone()])
            }
            Test::Equal(value, operand) if is_spelled_out(value) => {
                (["assertEquals", "assertNotEquals"], vec![value.clone(), operand.clone()])
            }
            // Which of the two is expected is unknown.
            Test::Equal(left, right) => {
                (["assertTrue", "assertFalse"], vec![Node::new(Kind::Other, "==", vec![left.clone(), right.clone()])])
            }
        };
        let children = [Node::new(Kind::Type, "", Vec::new())].into_iter().chain(arguments).collect();
        Node::new(Kind::Call, if self.holds { affirming } else { denying }, children)
    }
}

impl<'n> Test<'n> {
    /// A value that is spelled out comes first.
    fn equal(left: &'n Node, right: &'n Node) -> Self {
        let (value, operand) = if is_spelled_out(right) { (right, left) } else { (left, right) };
        if value.kind == Kind::Literal && value.label == "null" {
            Self::Null(operand)
        } else {
            Self::Equal(value, operand)
        }
    }
}
