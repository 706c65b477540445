//! Parses a file with tree-sitter, and keeps the result as two flat lists: nodes and tokens.

use std::ops::Range;
use std::sync::LazyLock;

use tree_sitter::{Language, Parser, TreeCursor};

use crate::{Class, Error, Node, NodeId, TokenKind, locals};

pub struct JavaFile {
    pub(crate) text: String,
    /// The grammar's named nodes, each before its descendants.
    pub(crate) nodes: Vec<NodeData>,
    /// In order, without comments.
    pub(crate) tokens: Vec<TokenData>,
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

pub(crate) struct TokenData {
    pub kind: TokenKind,
    pub bytes: Range<u32>,
    pub line: u32,
}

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

impl JavaFile {
    /// `path` names the file in an error.
    pub fn parse(path: &str, text: String) -> Result<Self, Error> {
        let mut parser = Parser::new();
        parser.set_language(&GRAMMAR.language).expect("the grammar suits this tree-sitter");
        let tree = parser.parse(&text, None).expect("the parser has a language and no time limit");
        if tree.root_node().has_error() {
            return Err(Error::Syntax { path: path.into(), line: first_error_line(tree.root_node()) });
        }
        let mut file = Self { text, nodes: Vec::new(), tokens: Vec::new() };
        file.flatten(tree.walk());
        // An analysis may hold every test source at once.
        file.nodes.shrink_to_fit();
        file.tokens.shrink_to_fit();
        for (token, declaration) in locals::resolve(&file) {
            file.tokens[token as usize].kind = TokenKind::Local(declaration);
        }
        Ok(file)
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn root(&self) -> Node<'_> {
        Node { file: self, index: 0 }
    }

    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { file: self, index: id.0 }
    }

    /// Empty for the default package.
    pub fn package(&self) -> String {
        let declaration = self.root().child("package_declaration");
        declaration.and_then(|node| node.children().last()).map(Node::compact).unwrap_or_default()
    }

    /// Each import without `import` and `static`: `java.util.List`, `org.junit.Assert.*`.
    pub fn imports(&self) -> impl Iterator<Item = String> {
        let imports = self.root().children().filter(|node| node.kind() == "import_declaration");
        imports.map(|import| import.children().map(Node::compact).collect::<Vec<_>>().join("."))
    }

    /// Every class, interface, enum and record that is not inside a method or initialiser, outer ones first.
    pub fn classes(&self) -> Vec<Class<'_>> {
        let mut classes: Vec<_> = self.root().children().filter_map(Class::of).collect();
        let mut next = 0;
        while let Some(&class) = classes.get(next) {
            classes.extend(class.members().filter_map(Class::of));
            next += 1;
        }
        classes
    }

    /// The class with this binary name: `com.acme.CartTest$Empty`.
    pub fn class(&self, binary_name: &str) -> Option<Class<'_>> {
        self.classes()
            .into_iter()
            .find(|class| binary_name.ends_with(class.name()) && class.binary_name() == binary_name)
    }

    /// Walks without recursion: generated sources nest expressions thousands deep.
    fn flatten(&mut self, mut cursor: TreeCursor) {
        // For each level of the cursor, the nearest named node and whether it is at that level.
        let mut open: Vec<(u32, bool)> = Vec::new();
        loop {
            let node = cursor.node();
            let kind = GRAMMAR.kinds[usize::from(node.kind_id())];
            let is_comment = matches!(kind, "line_comment" | "block_comment");
            let parent = open.last().map_or(0, |&(index, _)| index);
            let is_kept = node.is_named() && !is_comment;
            open.push((if is_kept { self.nodes.len() as u32 } else { parent }, is_kept));
            if is_kept {
                let (kind, field) = (node.kind_id(), cursor.field_id().map_or(0, u16::from));
                let start = self.tokens.len() as u32;
                self.nodes.push(NodeData { kind, field, parent, end: 0, tokens: start..start });
            }
            if kind != "string_literal" && cursor.goto_first_child() {
                continue;
            }
            if !is_comment && kind != "program" {
                let bytes = node.start_byte() as u32..node.end_byte() as u32;
                self.tokens.push(TokenData {
                    kind: token_kind(kind),
                    bytes,
                    line: node.start_position().row as u32 + 1,
                });
            }
            loop {
                if let Some((index, true)) = open.pop() {
                    self.nodes[index as usize].end = self.nodes.len() as u32;
                    self.nodes[index as usize].tokens.end = self.tokens.len() as u32;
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
