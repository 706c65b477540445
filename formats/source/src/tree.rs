//! Parses a file with tree-sitter, and keeps the result as two flat lists: nodes and tokens.

use std::ops::Range;
use std::sync::LazyLock;

use tree_sitter::{Language, Parser, TreeCursor};

use crate::Error;

pub(crate) struct Tree {
    pub text: String,
    /// The grammar's named nodes, each before its descendants.
    pub nodes: Vec<NodeData>,
    /// In order, without comments.
    pub tokens: Vec<TokenData>,
    /// Where each comment is in the text; in order.
    pub comments: Vec<Range<usize>>,
}

pub(crate) struct NodeData {
    kind: u16,
    /// 0 for none.
    field: u16,
    pub parent: u32,
    /// The first node that is not a descendant.
    pub end: u32,
    pub tokens: Range<u32>,
}

impl NodeData {
    pub fn kind(&self) -> &'static str {
        GRAMMAR.kinds[usize::from(self.kind)]
    }

    pub fn field(&self) -> Option<&'static str> {
        GRAMMAR.fields[usize::from(self.field)]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TokenKind {
    /// A keyword, an operator or punctuation.
    Symbol,
    /// A number, character, string, text block, `true`, `false` or `null`.
    Literal,
    /// The name of a type, method, field or package.
    Name,
    /// A local variable or parameter, with a number that only its declaration and uses have in the file.
    Local(u32),
}

pub(crate) struct TokenData {
    pub kind: TokenKind,
    pub bytes: Range<u32>,
    pub line: u32,
}

/// The names of kinds and fields, by their ids.
struct Grammar {
    language: Language,
    kinds: Vec<&'static str>,
    fields: Vec<Option<&'static str>>,
}

static GRAMMAR: LazyLock<Grammar> = LazyLock::new(|| {
    let language = Language::from(tree_sitter_java_orchard::LANGUAGE);
    Grammar {
        kinds: (0..language.node_kind_count() as u16).map(|id| language.node_kind_for_id(id).unwrap_or("")).collect(),
        fields: (0..=language.field_count() as u16).map(|id| language.field_name_for_id(id)).collect(),
        language,
    }
});

/// One level of the cursor, while the tree is flattened.
struct Level {
    /// The nearest node that is kept, at this level or above.
    node: u32,
    is_kept: bool,
}

impl Tree {
    /// No token is a local yet. `path` names the file in an error.
    pub fn parse(path: &str, text: String) -> Result<Self, Error> {
        let mut parser = Parser::new();
        parser.set_language(&GRAMMAR.language).expect("the grammar suits this tree-sitter");
        let parsed = parser.parse(&text, None).expect("the parser has a language and no time limit");
        if parsed.root_node().has_error() {
            return Err(Error::Syntax { path: path.into(), line: first_error_line(parsed.root_node()) });
        }
        let mut tree = Self { text, nodes: Vec::new(), tokens: Vec::new(), comments: Vec::new() };
        tree.flatten(parsed.walk());
        // An analysis may hold every test source at once.
        tree.nodes.shrink_to_fit();
        tree.tokens.shrink_to_fit();
        Ok(tree)
    }

    /// Walks without recursion: generated sources nest expressions thousands deep.
    fn flatten(&mut self, mut cursor: TreeCursor) {
        let mut open: Vec<Level> = Vec::new();
        loop {
            let node = cursor.node();
            let kind = GRAMMAR.kinds[usize::from(node.kind_id())];
            let is_comment = matches!(kind, "line_comment" | "block_comment");
            let parent = open.last().map_or(0, |level| level.node);
            let is_kept = node.is_named() && !is_comment;
            open.push(Level { node: if is_kept { self.open_node(&cursor, parent) } else { parent }, is_kept });
            // A string is one token, though the grammar takes its escapes apart.
            if kind != "string_literal" && cursor.goto_first_child() {
                continue;
            }
            if is_comment {
                self.comments.push(node.byte_range());
            }
            // The root of an empty file is a leaf too.
            if !is_comment && kind != "program" {
                let bytes = node.start_byte() as u32..node.end_byte() as u32;
                let line = node.start_position().row as u32 + 1;
                self.tokens.push(TokenData { kind: token_kind(kind), bytes, line });
            }
            loop {
                if let Some(Level { node, is_kept: true }) = open.pop() {
                    self.close_node(node);
                }
                if cursor.goto_next_sibling() {
                    break;
                }
                if !cursor.goto_parent() {
                    return;
                }
            }
        }
    }

    fn open_node(&mut self, cursor: &TreeCursor, parent: u32) -> u32 {
        let (kind, field) = (cursor.node().kind_id(), cursor.field_id().map_or(0, u16::from));
        let start = self.tokens.len() as u32;
        self.nodes.push(NodeData { kind, field, parent, end: 0, tokens: start..start });
        self.nodes.len() as u32 - 1
    }

    fn close_node(&mut self, index: u32) {
        self.nodes[index as usize].end = self.nodes.len() as u32;
        self.nodes[index as usize].tokens.end = self.tokens.len() as u32;
    }
}

fn token_kind(kind: &str) -> TokenKind {
    match kind {
        "identifier" | "type_identifier" => TokenKind::Name,
        "true" | "false" => TokenKind::Literal,
        _ if kind.ends_with("_literal") => TokenKind::Literal,
        _ => TokenKind::Symbol,
    }
}

fn first_error_line(mut node: tree_sitter::Node) -> u32 {
    while let Some(child) = node.children(&mut node.walk()).find(tree_sitter::Node::has_error) {
        node = child;
    }
    node.start_position().row as u32 + 1
}
