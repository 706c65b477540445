//! Recognises an assertion in a tree, and finds the value that it expects.

use suitescope_bytecode::normal::{Kind, Node};
use suitescope_classfile::op::INSTANCEOF;

use super::calls::Calls;

/// Links of a fluent assertion whose arguments describe it or name its subject.
const DESCRIBING: [&str; 6] = ["as", "describedAs", "overridingErrorMessage", "that", "withFailMessage", "withMessage"];

/// A call and the calls made on its result, as what stands before the first and then each call in order.
pub(super) fn chain(mut node: &Node) -> (&Node, Vec<&Node>) {
    let mut links = Vec::new();
    while let Some(receiver) = node.receiver() {
        links.push(node);
        node = receiver;
    }
    links.reverse();
    (node, links)
}

/// An expression that asserts.
pub(super) struct Assertion<'n> {
    pub whole: &'n Node,
    /// The call that asserts, then the calls on its result.
    links: Vec<&'n Node>,
}

impl<'n> Assertion<'n> {
    /// Each `andExpect` in a chain is an assertion of its own. Any other takes in the rest of its chain.
    pub fn of(node: &'n Node, calls: &Calls) -> Option<Self> {
        let (_, mut links) = chain(node);
        let start = links.iter().position(|link| calls.asserts(link) && !link.label.starts_with("andExpect"))?;
        Some(Self { whole: node, links: links.split_off(start) })
    }

    /// A call that is known to assert.
    pub fn of_call(call: &'n Node) -> Self {
        Self { whole: call, links: vec![call] }
    }

    /// Whether it goes on after the call that asserts, as `assertThat(a).isEqualTo(b)` does.
    pub fn is_fluent(&self) -> bool {
        self.links.len() > 1
    }

    /// The expected values that it spells out, those of assertions within it included.
    pub fn expected(&self, calls: &Calls) -> Vec<&'n Node> {
        let (first, mut values) = (self.links[0], Vec::new());
        let (name, arguments) = (first.label.as_str(), first.arguments());
        let compares = ["Equals", "Same", "Match", "Throws", "InstanceOf"].iter().any(|word| name.contains(word));
        match name {
            _ if self.is_fluent() => {
                let later = self.links[1..].iter().filter(|link| !DESCRIBING.contains(&link.label.as_str()));
                values.extend(later.flat_map(|link| link.arguments()));
                // Mockito's `times(2)`.
                if let ("verify", Some(mode)) = (name, arguments.get(1)) {
                    matcher_values(mode, &mut values);
                }
            }
            "assertThat" => {
                if let Some(matcher) = arguments.get(1) {
                    matcher_values(matcher, &mut values);
                }
            }
            _ if let (true, [first, second, ..]) = (compares, arguments) => {
                // Many tests put the two the wrong way round.
                let is_swapped = name.ends_with("Equals") && first.kind == Kind::Call && is_literal(second);
                values.push(if is_swapped && !is_built_of_literals(first) { second } else { first });
            }
            "assert" | "fail" | "assertTimeout" | "assertTimeoutPreemptively" | "assertAll" => {}
            _ if self.implied().is_some() => {}
            // Which argument of a helper is the expected one is unknown, but it is seldom computed.
            _ => values.extend(arguments.iter().filter(|argument| is_constant(argument))),
        }
        for argument in arguments.iter().filter(|argument| argument.kind == Kind::Block) {
            let inner =
                argument.descendants().filter(|node| node.kind == Kind::Block).flat_map(|block| &block.children);
            values.extend(inner.filter_map(|statement| Self::of(statement, calls)).flat_map(|it| it.expected(calls)));
        }
        values
    }

    /// The expected value that its name implies, as a literal's label.
    pub fn implied(&self) -> Option<&'static str> {
        match self.links.last()?.label.as_str() {
            "assertTrue" | "isTrue" | "isOne" => Some("1"),
            "assertFalse" | "isFalse" | "isZero" => Some("0"),
            "assertNull" | "isNull" => Some("null"),
            "assertNotNull" | "isNotNull" => Some("not null"),
            _ => None,
        }
    }

    /// Whether the value that its name implies is `true` or `false`.
    pub fn is_about_truth(&self) -> bool {
        self.links.last().is_some_and(|link| link.label.ends_with("True") || link.label.ends_with("False"))
    }

    /// Whether it expects anything but its value.
    pub fn denies(&self) -> bool {
        self.links.last().is_some_and(|link| link.label.contains("Not"))
    }

    /// What it may take for a condition, and whether it expects that to hold. Compiled, `true` is the same as 1.
    pub fn condition(&self, calls: &Calls) -> Option<(&'n Node, bool)> {
        let expected = self.expected(calls);
        let value = match expected[..] {
            [] => self.implied()?,
            [value] if value.kind == Kind::Literal && !self.denies() => &value.label,
            _ => return None,
        };
        let is_subject = |argument: &&Node| !expected.iter().any(|&value| std::ptr::eq(value, *argument));
        let naming = self.links.iter().find(|link| link.label == "that").unwrap_or(&self.links[0]);
        let subject = naming.arguments().iter().find(is_subject)?;
        matches!(value, "0" | "1").then_some((subject, value == "1"))
    }

    /// The simple name of the class in `assertTrue(x instanceof T)`, `assertInstanceOf(T.class, x)` or their fluent forms.
    pub fn expected_class(&self) -> Option<&'n str> {
        let last = self.links.last()?;
        let is_test = |node: &&Node| node.label == "instanceof" || node.label.starts_with(&INSTANCEOF.to_string());
        let class = match last.label.as_str() {
            "assertInstanceOf" | "isInstanceOf" => last.arguments().first()?,
            "assertTrue" | "isTrue" => {
                let test = self.links[0].arguments().iter().filter(|it| it.kind == Kind::Other).find(is_test)?;
                test.children.get(1).unwrap_or(test)
            }
            _ => return None,
        };
        // Compiled, it is one node whose label is an opcode and the name. In source it ends with the name.
        let named = if class.detail.is_empty() { class.descendants().last()? } else { class };
        named.label.trim_start_matches(|c: char| c.is_ascii_digit()).rsplit('.').next()
    }

    /// Whether its name alone says what it expects, as `isEmpty()` does.
    pub fn is_bare(&self) -> bool {
        self.is_fluent() && self.links.last().is_some_and(|link| link.arguments().is_empty())
    }
}

/// The `5` of `is(equalTo(5))`.
fn matcher_values<'n>(matcher: &'n Node, values: &mut Vec<&'n Node>) {
    match matcher.receiver() {
        Some(receiver) if receiver.kind == Kind::Type && is_matcher_factory(matcher, receiver) => {
            for argument in matcher.arguments() {
                matcher_values(argument, values);
            }
        }
        _ => values.push(matcher),
    }
}

fn is_matcher_factory(call: &Node, receiver: &Node) -> bool {
    let is_hamcrest = call.callee().is_some_and(|(owner, _)| owner.starts_with("org/hamcrest/"));
    let is_wrapper = matches!(call.label.as_str(), "is" | "equalTo" | "times" | "sameInstance" | "instanceOf");
    is_wrapper
        || (!call.arguments().is_empty()
            && call.label != "not"
            && (is_hamcrest || receiver.label.ends_with("Matchers")))
}

/// Whether it is a literal, or a constant by its name.
pub(super) fn is_spelled_out(value: &Node) -> bool {
    let is_constant_name = |name: &str| !name.contains(char::is_lowercase);
    is_literal(value) || (value.kind == Kind::Other && value.label.strip_prefix('.').is_some_and(is_constant_name))
}

fn is_literal(value: &Node) -> bool {
    value.kind == Kind::Literal || value.is_class_literal()
}

/// As `new Long(1)` is, where `cart.size()` and `Math.abs(1)` are computed.
fn is_built_of_literals(call: &Node) -> bool {
    matches!(call.label.as_str(), "new" | "valueOf" | "of") && call.arguments().iter().all(is_literal)
}

fn is_constant(value: &Node) -> bool {
    value.kind != Kind::Type
        && value.descendants().all(|node| !matches!(node.kind, Kind::Call | Kind::Local | Kind::Block))
}
