//! A method or constructor: its signature, statements and lines.

use std::ops::RangeInclusive;

use crate::{Node, Token, Word, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Method<'f> {
    pub node: Node<'f>,
}

impl<'f> Method<'f> {
    /// `None` for a node of another kind.
    pub fn of(node: Node<'f>) -> Option<Self> {
        matches!(node.kind(), "method_declaration" | "constructor_declaration").then_some(Self { node })
    }

    /// Of methods with one name, the one whose parameters have these binary type names.
    pub fn overload(namesakes: impl IntoIterator<Item = Self>, parameters: &[impl AsRef<str>]) -> Option<Self> {
        // Of `f(Date)` and `f(java.sql.Date)`, the one that spells more out is meant.
        let fitting = namesakes.into_iter().filter_map(|method| Some((method.letters_matching(parameters)?, method)));
        fitting.max_by_key(|&(letters, _)| letters).map(|(_, method)| method)
    }

    /// How much of these binary type names it spells out; `None` if its parameters are others.
    fn letters_matching(self, parameters: &[impl AsRef<str>]) -> Option<usize> {
        let written = self.parameter_types();
        if written.len() != parameters.len() {
            return None;
        }
        let mut letters = 0;
        for (written, binary) in written.iter().zip(parameters) {
            let (binary, written) = (binary.as_ref().replace('$', "."), written.replace('$', "."));
            let left_out = binary.strip_suffix(&written)?;
            if !left_out.is_empty() && !left_out.ends_with('.') {
                return None;
            }
            letters += written.len();
        }
        Some(letters)
    }

    /// `<init>` for a constructor.
    pub fn name(self) -> &'f str {
        match self.node.kind() {
            "constructor_declaration" => "<init>",
            _ => self.node.field("name").map_or("", Node::text),
        }
    }

    /// The whole declaration, from its first annotation to its closing brace.
    pub fn lines(self) -> RangeInclusive<u32> {
        self.node.lines()
    }

    /// The line of its name.
    pub fn line(self) -> u32 {
        *self.node.field("name").unwrap_or(self.node).lines().start()
    }

    pub fn parameters(self) -> impl Iterator<Item = Node<'f>> {
        let all = self.node.field("parameters").into_iter().flat_map(Node::children);
        all.filter(|parameter| parameter.kind() != "receiver_parameter")
    }

    /// Erased, and qualified only as far as the source does: `int[]`, `Map.Entry`, `Object` for a bare `T`.
    pub fn parameter_types(self) -> Vec<String> {
        self.parameters().filter_map(erased_type).collect()
    }

    /// `None` for an abstract or native method.
    pub fn body(self) -> Option<Node<'f>> {
        self.node.field("body")
    }

    /// The statements directly in its body. A loop or a `try` is one statement.
    pub fn statements(self) -> impl Iterator<Item = Node<'f>> {
        self.body().into_iter().flat_map(Node::children)
    }

    /// Its parameters and body without layout, comments or local names.
    pub fn words(self) -> Vec<Word<'f>> {
        words(self.parameters().chain(self.body()).flat_map(Node::tokens))
    }

    /// The lines between its braces, without blank ones, comments or indentation.
    pub fn body_lines(self) -> Vec<String> {
        let Some(mut tokens) = self.body().map(Node::tokens) else { return Vec::new() };
        let mut previous: Option<Token> = tokens.next();
        tokens.next_back();
        let mut text = String::new();
        for token in tokens {
            let gap = &self.node.tree.text[previous.map_or(0, |token| token.bytes().end)..token.bytes().start];
            text.push_str(match gap {
                _ if gap.contains('\n') => "\n",
                // Between two tokens, a slash can only start a comment.
                _ if gap.contains('/') => gap.split('/').next().unwrap_or(""),
                _ => gap,
            });
            text.push_str(token.text());
            previous = Some(token);
        }
        text.lines().map(str::trim).filter(|line| !line.is_empty()).map(String::from).collect()
    }
}

/// Brackets may follow the type or the name, and `...` is one more pair.
fn erased_type(parameter: Node) -> Option<String> {
    let written = parameter.field("type")?;
    let brackets = parameter.field("dimensions").into_iter().chain(written.field("dimensions"));
    let dimensions = brackets.flat_map(Node::tokens).filter(|token| token.text() == "[").count();
    let spread = usize::from(parameter.kind() == "spread_parameter");
    Some(erasure(written) + &"[]".repeat(dimensions + spread))
}

/// A type without its arguments, and a type variable as its first bound.
fn erasure(mut written: Node) -> String {
    // The limit only stops a cycle of bounds, which javac would refuse.
    for _ in 0..16 {
        let name = written.raw_type();
        let mut variables =
            written.ancestors().filter_map(|node| node.field("type_parameters")).flat_map(Node::children);
        let Some(variable) = variables.find(|node| node.child("type_identifier").is_some_and(|own| own.text() == name))
        else {
            return name;
        };
        match variable.child("type_bound").and_then(|bound| bound.children().next()) {
            Some(bound) => written = bound,
            None => break,
        }
    }
    "Object".into()
}
