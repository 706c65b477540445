//! The statements with which some tests begin, and the locals that those hand on.

use suitescope_source::{JavaFile, Method, Node, Token, TokenKind, words};

use crate::framework;
use crate::obstacle::Obstacle;
use crate::spans::{self, Span};

/// One test's copy of the shared statements.
#[derive(Clone, Copy)]
pub(super) struct Opening<'f> {
    pub test: Method<'f>,
    pub length: usize,
}

/// A local that the shared statements declare, as one test has it.
pub(super) struct Local<'f> {
    pub statement: Node<'f>,
    pub name: Token<'f>,
    pub value: Option<Node<'f>>,
    /// As a field or a result must spell it.
    pub kind: String,
}

impl<'f> Opening<'f> {
    /// At most `length` statements, as far as they would do the same in another method.
    pub fn movable(test: Method<'f>, length: usize) -> Self {
        let can_move = |statement: &Node| !leaves_test(*statement) && !statement.kind().ends_with("class_declaration");
        let mut statements: Vec<Node> = test.statements().take(length).take_while(can_move).collect();
        while statements.last().is_some_and(|&last| only_declares(last)) {
            statements.pop();
        }
        Self { test, length: statements.len() }
    }

    pub fn statements(self) -> impl Iterator<Item = Node<'f>> {
        self.test.statements().take(self.length)
    }

    pub fn tokens(self) -> impl Iterator<Item = Token<'f>> {
        self.statements().flat_map(Node::tokens)
    }

    /// The tokens of the test's other statements.
    pub fn rest(self) -> impl Iterator<Item = Token<'f>> {
        self.test.statements().skip(self.length).flat_map(Node::tokens)
    }

    /// The same statements in another test, if that begins with them.
    pub fn in_test(self, test: Method<'f>) -> Option<Self> {
        let other = Self { test, ..self };
        let parameters = test.node.field("parameters").into_iter().flat_map(Node::tokens);
        let parameters: Vec<_> = parameters.filter(|token| token.declares()).map(Token::kind).collect();
        let uses_parameter = other.tokens().any(|token| parameters.contains(&token.kind()));
        (!uses_parameter && words(other.tokens()) == words(self.tokens())).then_some(other)
    }

    /// From the first statement to the last one's comments.
    pub fn span(self, java: &JavaFile) -> Span {
        let start = self.statements().next().map_or(0, |first| first.bytes().start);
        start..self.statements().last().map_or(start, |last| spans::end_with_comments(java, last))
    }

    /// The locals that the rest of the test uses, by their position among the tokens, which is the same in each copy.
    pub fn handed_on(self) -> Vec<usize> {
        let later: Vec<TokenKind> = self.rest().map(Token::kind).collect();
        let declared = self.tokens().enumerate().filter(|(_, token)| token.declares());
        declared.filter(|(_, token)| later.contains(&token.kind())).map(|(position, _)| position).collect()
    }

    /// The local that is declared at this position among the tokens.
    pub fn local(self, position: usize) -> Result<Local<'f>, Obstacle> {
        let name = self.tokens().nth(position).expect("all copies have the same tokens");
        let statement = self.statements().find(|statement| statement.bytes().contains(&name.bytes().start));
        statement
            .and_then(|statement| Local::of(statement, name))
            .ok_or_else(|| Obstacle::AwkwardLocal(name.text().into()))
    }
}

impl<'f> Local<'f> {
    /// `None` unless the statement declares only this local, with a type that can be told and no annotation.
    fn of(statement: Node<'f>, name: Token<'f>) -> Option<Self> {
        let declarators: Vec<Node> = statement.children().filter(|it| it.kind() == "variable_declarator").collect();
        let [declarator] = declarators[..] else { return None };
        if declarator.bytes().start != name.bytes().start || statement.annotations().next().is_some() {
            return None;
        }
        let value = declarator.field("value");
        let kind = match statement.field("type")?.text() {
            "var" => type_of(value?)?,
            written => written,
        };
        let dimensions = declarator.field("dimensions").map(Node::compact).unwrap_or_default();
        Some(Self { statement, name, value, kind: format!("{kind}{dimensions}") })
    }

    /// From the start of the statement to its value, and what must stand before the value once that part is gone.
    pub fn declaring_part(&self) -> Option<(Span, String)> {
        let value = self.value?;
        let creation = if value.kind() == "array_initializer" { format!("new {} ", self.kind) } else { String::new() };
        Some((self.statement.bytes().start..value.bytes().start, creation))
    }
}

/// Where the expression says it.
fn type_of(value: Node<'_>) -> Option<&str> {
    match value.kind() {
        "string_literal" => Some("String"),
        "decimal_integer_literal" if !value.text().ends_with(['l', 'L']) => Some("int"),
        "object_creation_expression" | "cast_expression" if value.child("class_body").is_none() => {
            Some(value.field("type")?.text()).filter(|written| !written.ends_with("<>"))
        }
        _ => None,
    }
}

fn only_declares(statement: Node) -> bool {
    statement.kind() == "local_variable_declaration" && statement.children().all(|part| part.field("value").is_none())
}

/// Whether a statement can return from the method that it is in.
pub(super) fn leaves_test(statement: Node) -> bool {
    statement.descendants().filter(|node| node.kind() == "return_statement").any(|exit| {
        let mut around_exit = exit.ancestors().take_while(|&node| statement.contains(node));
        around_exit.all(|node| !matches!(node.kind(), "lambda_expression" | "class_body"))
    })
}

/// A declaration's keywords, each with a space after it.
pub(super) fn modifiers(declaration: Node) -> String {
    let keywords = ["public", "protected", "default", "final", "synchronized"];
    keywords.iter().filter(|keyword| declaration.has_modifier(keyword)).map(|keyword| format!("{keyword} ")).collect()
}

/// The `@SuppressWarnings` that all the tests have, which their common code may need.
pub(super) fn suppressed_warnings(tests: &[Method]) -> Vec<String> {
    let of_each: Option<Vec<Node>> =
        tests.iter().map(|it| framework::annotation(it.node, "SuppressWarnings")).collect();
    of_each.into_iter().map(|all| all[0].text().to_owned()).collect()
}
