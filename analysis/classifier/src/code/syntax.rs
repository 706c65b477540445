//! Turns Java source into the trees that bytecode also becomes.

use rustc_hash::FxHashMap;
use suitescope_bytecode::normal::{ARRAY, Kind, Node};
use suitescope_source::{Call, Class, Node as Syntax, TokenKind};

use crate::side::Located;

/// A method's body; for a constructor or a static initialiser, with the fields and blocks that are compiled into it.
pub(super) fn body(located: Located) -> Option<Node> {
    let mut reader = Reader::default();
    let mut statements = Vec::new();
    let is_static = located.method.name == b"<clinit>";
    let is_constructor = located.method.name == b"<init>";
    if is_static || is_constructor {
        statements = located.with_source(|class| Some(reader.initialisers(class, is_static)))?;
    }
    let declared = located.with_declaration(|declaration| {
        reader.declare(declaration.parameters().filter_map(|parameter| parameter.field("name")));
        reader.statements(declaration.body(), &mut statements);
    });
    let is_whole = declared.is_some() || is_static || (is_constructor && is_default_constructor(located));
    is_whole.then(|| Node::new(Kind::Block, "", statements))
}

/// Whether it is the constructor that the compiler gives a class which declares none.
fn is_default_constructor(located: Located) -> bool {
    let is_only_one = located.class.methods.iter().filter(|method| method.name == b"<init>").count() == 1;
    is_only_one && located.with_source(|class| Some(class.methods().all(|it| it.name() != "<init>"))) == Some(true)
}

#[derive(Default)]
struct Reader {
    /// Each local's number, by its declaration.
    locals: FxHashMap<u32, usize>,
}

fn this() -> Node {
    Node::new(Kind::Type, "", Vec::new())
}

fn is_statement(node: Syntax) -> bool {
    let kind = node.kind();
    let is_switch = kind == "switch_expression" && node.parent().is_some_and(|parent| parent.kind() == "block");
    ["_statement", "_clause", "block", "_group", "switch_rule", "constructor_body"]
        .iter()
        .any(|end| kind.ends_with(end))
        || matches!(kind, "local_variable_declaration" | "resource_specification" | "resource")
        || is_switch
}

impl Reader {
    /// The fields and blocks that run when the class, or else an instance, is set up.
    fn initialisers(&mut self, class: Class, is_static: bool) -> Vec<Node> {
        let mut statements = Vec::new();
        for member in class.members() {
            let wanted = match member.kind() {
                "field_declaration" => member.has_modifier("static") == is_static,
                "static_initializer" | "constant_declaration" | "enum_constant" => is_static,
                "block" => !is_static,
                _ => false,
            };
            if wanted {
                let parts = member.children().filter(|part| part.kind() != "modifiers" && part.role() != Some("type"));
                statements.extend(parts.map(|part| self.expression(part)));
            }
        }
        statements
    }

    /// Numbers parameters ahead of their uses, so that their order counts.
    fn declare<'f>(&mut self, names: impl Iterator<Item = Syntax<'f>>) {
        for name in names {
            self.local(name);
        }
    }

    fn statements<'f>(&mut self, nodes: impl IntoIterator<Item = Syntax<'f>>, out: &mut Vec<Node>) {
        for node in nodes {
            self.statement(node, out);
        }
    }

    /// The number of the local that this names, if it names one.
    fn local(&mut self, name: Syntax) -> Option<String> {
        let ("identifier", TokenKind::Local(declaration)) = (name.kind(), name.tokens().next()?.kind()) else {
            return None;
        };
        let next = self.locals.len();
        Some(self.locals.entry(declaration).or_insert(next).to_string())
    }

    /// Appends a statement. One that holds others becomes its head, then those, each followed by an `end`.
    fn statement(&mut self, node: Syntax, out: &mut Vec<Node>) {
        match node.kind() {
            "block" | "constructor_body" | "resource_specification" | "expression_statement" => {
                self.statements(node.children(), out);
            }
            "local_variable_declaration" | "resource" => {
                let declared = node.field("type").map(Syntax::raw_type).unwrap_or_default();
                for declarator in node.children().filter(|child| child.kind() == "variable_declarator").chain([node]) {
                    let (Some(name), Some(value)) = (declarator.field("name"), declarator.field("value")) else {
                        continue;
                    };
                    let value = self.expression(value);
                    let local = self.local(name).unwrap_or_default();
                    out.push(Node::new(Kind::Store, local, vec![value]).with_detail(&declared));
                }
            }
            "assert_statement" => {
                let children = [this()].into_iter().chain(self.expressions(node.children())).collect();
                out.push(Node::new(Kind::Call, "assert", children));
            }
            "return_statement" => out.push(Node::new(Kind::Other, "return", self.expressions(node.children()))),
            kind if is_statement(node) => {
                let head = self.expressions(node.children().filter(|&child| !is_statement(child)));
                out.push(Node::new(Kind::Control, kind, head));
                for inner in node.children().filter(|&child| is_statement(child)) {
                    self.statement(inner, out);
                    out.push(Node::new(Kind::Control, "end", Vec::new()));
                }
            }
            _ => out.push(self.expression(node)),
        }
    }

    fn block(&mut self, label: &str, body: Option<Syntax>) -> Node {
        let mut statements = Vec::new();
        self.statements(body, &mut statements);
        Node::new(Kind::Block, label, statements)
    }

    fn expressions<'f>(&mut self, nodes: impl Iterator<Item = Syntax<'f>>) -> Vec<Node> {
        let counted = nodes.filter(|node| !matches!(node.kind(), "type_arguments" | "modifiers"));
        counted.map(|node| self.expression(node)).collect()
    }

    fn expression(&mut self, node: Syntax) -> Node {
        let start = node.tokens().next().map_or(0, |token| token.bytes().start);
        Node { span: start as u32..(start + node.text().len()) as u32, ..self.unplaced(node) }
    }

    fn unplaced(&mut self, node: Syntax) -> Node {
        if let Some(call) = Call::of(node) {
            return self.call(call);
        }
        if let Some(local) = self.local(node) {
            return Node::new(Kind::Local, local, Vec::new());
        }
        let field = |role| node.field(role);
        match node.kind() {
            "this" => this(),
            "super" => Node { conversions: "super".into(), ..this() },
            "identifier" if is_class_name(node.text()) => Node::new(Kind::Type, node.text(), Vec::new()),
            "identifier" => Node::new(Kind::Other, format!(".{}", node.text()), vec![this()]),
            "field_access" if let (Some(object), Some(name)) = (field("object"), field("field")) => {
                if is_class_name(name.text()) {
                    return Node::new(Kind::Type, name.text(), Vec::new()).with_detail(object.one_line());
                }
                Node::new(Kind::Other, format!(".{}", name.text()), vec![self.expression(object)])
            }
            "parenthesized_expression" if let Some(inner) = node.children().next() => self.expression(inner),
            "cast_expression" if let (Some(target), Some(value)) = (field("type"), field("value")) => {
                let mut value = self.expression(value);
                value.conversions.push_str(&target.raw_type());
                value
            }
            "assignment_expression"
                if let (Some(left), Some(right), "=") = (field("left"), field("right"), symbols(node).as_str())
                    && let Some(local) = self.local(left) =>
            {
                Node::new(Kind::Store, local, vec![self.expression(right)])
            }
            // `new int[] {1}` and `{1}` are one array, which as in bytecode starts with its length.
            "array_creation_expression" if let Some(elements) = field("value") => {
                self.expression(elements).with_detail(field("type").map(Syntax::raw_type).unwrap_or_default())
            }
            "array_initializer" => {
                let mut parts = self.expressions(node.children());
                parts.insert(0, literal(&parts.len().to_string()));
                Node::new(Kind::Other, ARRAY, parts)
            }
            "unary_expression"
                if let (Some(operand), "-") = (field("operand"), symbols(node).as_str())
                    && operand.kind().ends_with("_literal") =>
            {
                let number = self.expression(operand);
                Node { label: format!("-{}", number.label), ..number }
            }
            "lambda_expression" => {
                self.declare(field("parameters").into_iter().flat_map(Syntax::descendants));
                self.block("", field("body"))
            }
            "method_declaration" => self.block(field("name").map_or("", Syntax::text), field("body")),
            "class_body" => Node::new(Kind::Block, "class", self.expressions(node.children())),
            "generic_type" => Node::new(Kind::Other, node.raw_type(), Vec::new()),
            _ if is_statement(node) => self.block("", Some(node)),
            _ if let Some(token) = node.tokens().next()
                && token.kind() == TokenKind::Literal
                && node.tokens().len() == 1 =>
            {
                literal(&token.value())
            }
            _ => joined(Node::new(Kind::Other, symbols(node), self.expressions(node.children()))),
        }
    }

    fn call(&mut self, call: Call) -> Node {
        let (label, receiver) = match call.node.kind() {
            "object_creation_expression" => ("new", Node::new(Kind::Type, call.name(), Vec::new())),
            _ => (call.name(), call.receiver().map_or_else(this, |receiver| self.expression(receiver))),
        };
        let arguments = self.expressions(call.arguments().chain(call.node.child("class_body")));
        Node::new(Kind::Call, label, [receiver].into_iter().chain(arguments).collect())
    }
}

/// Makes `"ab" + "c"` one literal, as the compiler does: a formatter may break a long string anywhere.
fn joined(mut node: Node) -> Node {
    let is_string = |node: &Node| node.label.starts_with('"') && !node.label.starts_with("\"\"\"");
    let ("+", [left, right]) = (node.label.as_str(), &mut node.children[..]) else { return node };
    let last = if left.label == "+" && left.children.len() == 2 { &mut left.children[1] } else { left };
    if !(is_string(last) && is_string(right)) {
        return node;
    }
    *last = literal(&[&last.label[..last.label.len() - 1], &right.label[1..]].concat());
    node.children.swap_remove(0)
}

/// By Java's conventions, which are all that source alone has to go by.
fn is_class_name(name: &str) -> bool {
    name.starts_with(char::is_uppercase) && name.contains(char::is_lowercase) && !name.contains('_')
}

/// The node's own tokens, which belong to none of its children: an operator, a keyword or a name.
fn symbols(node: Syntax) -> String {
    let mut tokens = node.tokens().peekable();
    let mut own = String::new();
    for child in node.children() {
        let Some(first) = child.tokens().next() else { continue };
        while let Some(token) = tokens.next_if(|token| token.bytes().start < first.bytes().start) {
            own.push_str(token.text());
        }
        tokens.nth(child.tokens().len() - 1);
    }
    own.extend(tokens.map(|token| token.text()));
    own.retain(|symbol| symbol != ',');
    own
}

/// Labelled by its value, as in bytecode: `1`, `1L`, `0x1`, `1.0` and `true` are alike.
fn literal(text: &str) -> Node {
    let digits = text.replace('_', "");
    let value = match text {
        "true" => Some("1".into()),
        "false" => Some("0".into()),
        _ if !text.starts_with(|c: char| c.is_ascii_digit() || c == '.') => None,
        _ if text.contains('.') => {
            digits.trim_end_matches(['f', 'F', 'd', 'D']).parse::<f64>().ok().map(|n| n.to_string())
        }
        _ => Some(whole_number(digits.trim_end_matches(['l', 'L']))),
    };
    Node::new(Kind::Literal, value.unwrap_or_else(|| text.into()), Vec::new()).with_detail(text)
}

/// In decimal.
fn whole_number(digits: &str) -> String {
    let (radix, rest) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        [b'0', ..] => (8, digits),
        _ => (10, digits.trim_end_matches(['f', 'F', 'd', 'D'])),
    };
    u64::from_str_radix(rest, radix).map_or(digits.into(), |number| number.to_string())
}
