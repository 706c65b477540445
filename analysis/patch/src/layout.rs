//! How a file's author lays a method out, and new code in that layout.

use suitescope_source::{JavaFile, Method, Node, Splice, TokenKind};

use crate::spans::{self, Span, indentation, starts_line};

/// New lines may be as long as the file's longest, within these bounds.
const WIDTHS: std::ops::RangeInclusive<usize> = 100..=160;

pub(crate) struct Layout {
    /// The indentation of a member.
    pub member: String,
    /// One more level of indentation.
    pub unit: String,
    /// The blank line between two members, if there is one.
    pub gap: &'static str,
    has_brace_on_own_line: bool,
    has_annotation_on_same_line: bool,
    /// Whether most of the file's locals and parameters are `final`.
    prefers_final: bool,
    width: usize,
}

/// A method's signature.
#[derive(Default)]
pub(crate) struct Head {
    /// Whole annotations, any of which may have several lines.
    pub annotations: Vec<String>,
    /// Its modifiers, result and name.
    pub start: String,
    /// Each one's type and name.
    pub parameters: Vec<String>,
    pub throws: Vec<String>,
}

impl Layout {
    /// That of one of the file's own methods.
    pub fn of(java: &JavaFile, sample: Method) -> Self {
        let text = java.text();
        let member = indentation(text, sample.node.bytes().start);
        let last_annotation = sample.node.annotations().last();
        let longest_line = text.lines().map(|line| line.chars().count()).max().unwrap_or_default();
        Self {
            member: member.into(),
            unit: unit(text, sample, member).into(),
            gap: if members_touch(text, sample) { "" } else { "\n" },
            has_brace_on_own_line: sample.body().is_some_and(|body| starts_line(text, body.bytes().start)),
            has_annotation_on_same_line: last_annotation.is_some_and(|last| *last.lines().end() == sample.line()),
            prefers_final: prefers_final(java),
            width: longest_line.clamp(*WIDTHS.start(), *WIDTHS.end()),
        }
    }

    /// The indentation of a method's statements, with `extra` levels more.
    pub fn inside(&self, extra: usize) -> String {
        format!("{}{}", self.member, self.unit.repeat(1 + extra))
    }

    pub fn fits(&self, line: &str) -> bool {
        line.chars().count() <= self.width
    }

    /// A whole method, from its first annotation to its closing brace. `body` starts at its first statement.
    pub fn method(&self, head: &Head, body: &str) -> String {
        let before_brace = if self.has_brace_on_own_line { format!("\n{}", self.member) } else { " ".into() };
        format!("{}{before_brace}{{\n{}{body}\n{}}}", self.head(head), self.inside(0), self.member)
    }

    fn head(&self, head: &Head) -> String {
        let is_inline =
            self.has_annotation_on_same_line && matches!(&head.annotations[..], [one] if !one.contains('('));
        let after_annotation = if is_inline { " ".into() } else { format!("\n{}", self.member) };
        let annotations: String = head.annotations.iter().map(|it| format!("{it}{after_annotation}")).collect();
        let modifier = if self.prefers_final { "final " } else { "" };
        let parameters: Vec<_> = head.parameters.iter().map(|parameter| format!("{modifier}{parameter}")).collect();
        let throws = if head.throws.is_empty() { String::new() } else { format!(" throws {}", head.throws.join(", ")) };
        annotations + &self.call(&self.member, &head.start, &parameters, &throws)
    }

    /// `start(a, b)end`, for a line with this indentation. What does not fit goes on further lines.
    pub fn call(&self, indentation: &str, start: &str, arguments: &[String], end: &str) -> String {
        let mut text = format!("{indentation}{start}(");
        for (position, argument) in arguments.iter().enumerate() {
            let piece =
                if position + 1 == arguments.len() { format!("{argument}){end}") } else { format!("{argument},") };
            let line = text.rsplit('\n').next().unwrap_or_default();
            if !self.fits(&format!("{line} {piece} {{")) {
                text += &format!("\n{indentation}{}", self.unit.repeat(2));
            } else if position > 0 {
                text.push(' ');
            }
            text += &piece;
        }
        if arguments.is_empty() {
            text += &format!("){end}");
        }
        text.split_off(indentation.len())
    }

    /// Puts a new member ahead of an old one and its comments.
    pub fn insert_before(&self, java: &JavaFile, old: Node, member: &str) -> Splice {
        Splice::insert(spans::with_comments(java, old).start, format!("{member}\n{}{}", self.gap, self.member))
    }

    /// A span of another class around one of its methods, indented for this one. Text blocks stay as they are.
    pub fn adopt(&self, java: &JavaFile, method: Method, span: Span) -> String {
        let theirs = Self::of(java, method);
        let literals = method.node.tokens().filter(|token| token.kind() == TokenKind::Literal);
        let text_blocks: Vec<Span> = literals.filter(|it| it.line() < it.last_line()).map(|it| it.bytes()).collect();
        let mut adopted = self.member.clone();
        let mut offset = span.start;
        for line in java.text()[span.clone()].split_inclusive('\n') {
            let stays = offset == span.start || text_blocks.iter().any(|block| block.contains(&offset));
            offset += line.len();
            match line.strip_prefix(&theirs.member) {
                _ if stays => adopted += line,
                _ if line.trim().is_empty() => adopted.push('\n'),
                Some(deeper) => {
                    let rest = deeper.trim_start_matches(&theirs.unit);
                    let levels = (deeper.len() - rest.len()) / theirs.unit.len();
                    adopted += &format!("{}{}{rest}", self.member, self.unit.repeat(levels));
                }
                None => adopted += line,
            }
        }
        adopted
    }
}

/// From the sample's first statement, or else from how far its class indents it. Never empty.
fn unit<'t>(text: &'t str, sample: Method, member: &'t str) -> &'t str {
    let statement = sample.statements().next().map(|first| indentation(text, first.bytes().start));
    let of_statement = statement.and_then(|statement| statement.strip_prefix(member));
    let class = sample.node.parent().and_then(Node::parent).map_or("", |class| indentation(text, class.bytes().start));
    [of_statement, member.strip_prefix(class)].into_iter().flatten().find(|unit| !unit.is_empty()).unwrap_or("    ")
}

/// Whether the class has several members, and no blank line between any two.
fn members_touch(text: &str, sample: Method) -> bool {
    let members: Vec<Node> = sample.node.parent().into_iter().flat_map(Node::children).collect();
    let touch = |pair: &[Node]| {
        let between = &text[pair[0].bytes().end..pair[1].bytes().start];
        !between.split_inclusive('\n').skip(1).any(|line| line.ends_with('\n') && line.trim().is_empty())
    };
    members.len() > 2 && members.windows(2).all(touch)
}

fn prefers_final(java: &JavaFile) -> bool {
    let of_kind = |kind: &'static str| java.root().descendants().filter(move |node| node.kind() == kind);
    let mut variables: Vec<Node> = of_kind("formal_parameter").collect();
    if variables.is_empty() {
        variables.extend(of_kind("local_variable_declaration"));
    }
    2 * variables.iter().filter(|variable| variable.has_modifier("final")).count() > variables.len()
}
