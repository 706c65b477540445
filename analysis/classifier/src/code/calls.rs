//! What a method's bytecode says about the calls in it, and the rewriting that makes all JUnits' calls alike.

use rustc_hash::{FxHashMap, FxHashSet};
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

/// A method that the compared one calls.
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

    /// How a neutralised call's detail starts.
    fn prefix(self) -> &'static str {
        match self {
            Self::JUnit3 => "JUnit3:",
            Self::JUnit4 => "JUnit4:",
            Self::Jupiter => "Jupiter:",
            Self::Hamcrest => "Hamcrest:",
            Self::TestNg => "TestNG:",
        }
    }

    /// That of a neutralised call, if it is one of those between which a test moves unchanged.
    fn junit_of(call: &Node) -> Option<Self> {
        let junits = [Self::JUnit3, Self::JUnit4, Self::Jupiter, Self::Hamcrest];
        junits.into_iter().find(|family| call.kind == Kind::Call && call.detail.starts_with(family.prefix()))
    }
}

fn takes_varargs(caller: Located, callee: MemberRef) -> bool {
    let last = descriptor::parameters(callee.descriptor).last().unwrap_or_default();
    if !last.starts_with(b"[") {
        return false;
    }
    let mut known = [caller.classes(), caller.side.program()].into_iter().flat_map(|code| code.ancestry(callee.owner));
    match known.find_map(|class| class.method(callee.name, callee.descriptor)) {
        Some(declared) => declared.is(VARARGS),
        // Of a library's method only the type is known.
        None => last.starts_with(b"[Ljava/lang/Object"),
    }
}

impl Callee {
    fn of(method: Located, member: MemberRef) -> Self {
        let owner = method.classes().owner(method.class, member).unwrap_or(member.owner);
        let is_check = [&b"assert"[..], b"assume", b"fail"].iter().any(|prefix| member.name.starts_with(prefix));
        let family = if is_check { Family::of(owner) } else { None };
        Self {
            descriptor: text(member.descriptor).into(),
            family,
            asserts: member.name != b"<init>" && method.side.asserts(member),
            takes_varargs: family.is_none() && takes_varargs(method, MemberRef { owner, ..member }),
        }
    }

    /// Whether its first argument is a message, which Jupiter and TestNG take last.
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
        let mut seen = FxHashSet::default();
        for part in method.parts() {
            let instructions = part.instructions();
            for member in instructions.iter().filter(|it| it.is_call()).flat_map(|call| part.members_in(call)) {
                // A call site of `invokedynamic` has no owner.
                if !member.owner.is_empty() && seen.insert(member) {
                    let name = if member.name == b"<init>" { "new".into() } else { text(member.name) };
                    calls.entry(name.into()).or_default().push(Callee::of(method, member));
                }
            }
        }
        Self(calls)
    }

    /// Whether it is a call that asserts, whichever overload it is.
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
        for child in &mut node.children {
            self.neutralise(child);
        }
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
        node.detail = format!("{}{}", family.prefix(), node.callee().map_or("", |(_, descriptor)| descriptor));
    }

    fn candidates<'c>(&'c self, call: &Node) -> impl Iterator<Item = &'c Callee> + use<'c> {
        let named = if call.kind == Kind::Call { self.0.get(&call.label) } else { None };
        named.into_iter().flatten()
    }

    /// The overload that fits best.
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
    Family::junit_of(old).zip(Family::junit_of(new)).is_some_and(|(old, new)| old != new)
}

/// Whether only JUnit 3 or the compiler asks for it.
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
