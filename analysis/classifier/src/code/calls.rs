//! What a method's bytecode says about the calls in it, and the rewriting that makes all JUnits' calls alike.

use rustc_hash::FxHashMap;
use suitescope_bytecode::normal::{Kind, Node};
use suitescope_classfile::{MemberRef, descriptor, text};

use crate::side::Located;

const VARARGS: u16 = 0x0080;

/// Whose assertions and assumptions a call is one of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Family {
    JUnit3,
    JUnit4,
    Jupiter,
    /// Where JUnit 4's `assertThat` went.
    Hamcrest,
    TestNg,
}

struct Callee {
    descriptor: String,
    family: Option<Family>,
    asserts: bool,
    takes_varargs: bool,
}

/// By name, which is all that source has to go by.
pub(super) struct Calls(FxHashMap<String, Vec<Callee>>);

impl Family {
    fn of(owner: &[u8]) -> Option<Self> {
        match owner {
            b"junit/framework/Assert" | b"junit/framework/TestCase" | b"org/testng/AssertJUnit" => Some(Self::JUnit3),
            b"org/junit/Assert" | b"org/junit/Assume" => Some(Self::JUnit4),
            b"org/junit/jupiter/api/Assertions" | b"org/junit/jupiter/api/Assumptions" => Some(Self::Jupiter),
            b"org/hamcrest/MatcherAssert" => Some(Self::Hamcrest),
            b"org/testng/Assert" => Some(Self::TestNg),
            _ => None,
        }
    }
}

impl Callee {
    fn of(method: Located, member: MemberRef) -> Self {
        let owner = method.classes().owner(method.place.0, member).unwrap_or(member.owner);
        let mut known = [method.classes(), method.side.program()].into_iter().flat_map(|code| code.ancestry(owner));
        let last = descriptor::parameters(member.descriptor).last().unwrap_or_default();
        let is_declared_so = || {
            let declared = known.find_map(|class| class.method(member.name, member.descriptor));
            // Of a library's method only the type is known.
            declared.map_or(last.starts_with(b"[Ljava/lang/Object"), |declared| declared.is(VARARGS))
        };
        let is_check = [&b"assert"[..], b"assume", b"fail"].iter().any(|prefix| member.name.starts_with(prefix));
        let family = Family::of(owner).filter(|_| is_check);
        Self {
            descriptor: text(member.descriptor).into(),
            family,
            asserts: member.name != b"<init>" && method.side.asserts(member),
            takes_varargs: last.starts_with(b"[") && family.is_none() && { is_declared_so }(),
        }
    }

    fn starts_with_message(&self, name: &str) -> bool {
        let needed = match name {
            "assertTrue" | "assertFalse" | "assertNull" | "assertNotNull" | "fail" => 1,
            "assumeTrue" | "assumeFalse" | "assumeNoException" => 1,
            _ => 2,
        };
        matches!(self.family, Some(Family::JUnit3 | Family::JUnit4 | Family::Hamcrest))
            && self.descriptor.starts_with("(Ljava/lang/String;")
            && self.arity() > needed
    }

    fn arity(&self) -> usize {
        descriptor::parameters(self.descriptor.as_bytes()).count()
    }
}

impl Calls {
    pub fn of(method: Located) -> Self {
        let mut calls = FxHashMap::<String, Vec<Callee>>::default();
        let mut seen = rustc_hash::FxHashSet::default();
        for (class, part) in method.classes().parts(method.place) {
            let instructions = class.code(part).ok().flatten().map(|code| code.instructions).unwrap_or_default();
            for constant in instructions.iter().filter(|i| i.is_call()).filter_map(|i| i.constant()) {
                let members = class.handles_of(constant).chain(class.pool.member(constant));
                for member in members.filter(|member| !member.owner.is_empty() && seen.insert(*member)) {
                    let name = if member.name == b"<init>" { "new".into() } else { text(member.name) };
                    calls.entry(name.into()).or_default().push(Callee::of(method, member));
                }
            }
        }
        Self(calls)
    }

    pub fn asserts(&self, node: &Node) -> bool {
        node.kind == Kind::Call && (node.label == "assert" || self.candidates(node).any(|callee| callee.asserts))
    }

    /// Gives the frameworks' assertions one order of arguments (expected, actual, message), spreads variable
    /// arguments, makes a Java `assert` one call, and drops what only a framework or the compiler asks for.
    pub fn neutralise(&self, node: &mut Node) {
        if node.kind == Kind::Block {
            node.children.retain(|statement| !is_ceremony(statement));
            fold_asserts(&mut node.children);
        }
        node.children.iter_mut().for_each(|child| self.neutralise(child));
        let Some(callee) = self.callee(node) else { return };
        let is_spread = |last: &mut Node| callee.takes_varargs && last.label == "[]" && last.children.len() > 1;
        if let Some(array) = node.children.pop_if(is_spread) {
            node.children.extend(array.children.into_iter().skip(1));
        }
        let Some(family) = callee.family else { return };
        if callee.starts_with_message(&node.label) {
            node.children[1..].rotate_left(1);
        } else if family == Family::TestNg && (node.label.contains("Equals") || node.label.ends_with("Same")) {
            node.children.swap(1, 2);
        }
        node.children[0] = Node::new(Kind::Type, "", Vec::new());
        node.detail = format!("{family:?}:{}", node.callee().map_or("", |(_, descriptor)| descriptor));
    }

    fn candidates<'c>(&'c self, call: &Node) -> impl Iterator<Item = &'c Callee> + use<'c> {
        self.0.get(&call.label).filter(|_| call.kind == Kind::Call).into_iter().flatten()
    }

    fn callee(&self, call: &Node) -> Option<&Callee> {
        let fitting = self.candidates(call).filter(|callee| callee.arity() == call.arguments().len());
        // In source, `assertEquals(a, b, c)` may start with a message or end with a tolerance.
        let is_text = |node: &Node| node.kind == Kind::Literal && node.label.starts_with('"');
        let first = call.arguments().first();
        let has_message = first.is_some_and(|first| is_text(first) || first.label == "+" || first.label == "concat");
        fitting.max_by_key(|callee| {
            let is_exact = call.callee().is_some_and(|(_, descriptor)| descriptor == callee.descriptor);
            (is_exact, callee.starts_with_message(&call.label) == has_message)
        })
    }
}

/// Whether two neutralised calls belong to different JUnits.
pub(super) fn is_move_between_junits(old: &Node, new: &Node) -> bool {
    fn family(node: &Node) -> Option<&str> {
        node.detail.split_once(':').map(|(family, _)| family).filter(|&f| node.kind == Kind::Call && f != "TestNg")
    }
    family(old).zip(family(new)).is_some_and(|(old, new)| old != new)
}

fn is_ceremony(statement: &Node) -> bool {
    let is_inherited = matches!(statement.callee(), Some(("junit/framework/TestCase" | "java/lang/Object", _)));
    let is_outer_instance = statement.label == "set this$";
    (is_inherited && matches!(statement.label.as_str(), "<init>" | "setUp" | "tearDown"))
        || is_outer_instance
        || statement.label == "set $assertionsDisabled"
}

/// Compiled, an `assert` runs from a test of the class's flag to a `throw`.
fn fold_asserts(statements: &mut Vec<Node>) {
    let reads_flag = |node: &Node| node.children.first().is_some_and(|flag| flag.label == ".$assertionsDisabled");
    while let Some(start) = statements.iter().position(reads_flag) {
        let length = statements[start..].iter().position(|statement| statement.label == "throw").unwrap_or(0);
        let mut parts: Vec<_> = statements.drain(start..=start + length).collect();
        parts[0] = Node::new(Kind::Type, "", Vec::new());
        statements.insert(start, Node::new(Kind::Call, "assert", parts));
    }
}
