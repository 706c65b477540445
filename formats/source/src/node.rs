//! A piece of syntax: a declaration, a statement, an expression or a type.

use std::fmt;
use std::ops::{Range, RangeInclusive};

use crate::tree::{NodeData, Tree};
use crate::{Token, Word, words};

/// Its kinds and fields are those of the tree-sitter grammar for Java.
#[derive(Clone, Copy)]
pub struct Node<'f> {
    pub(crate) tree: &'f Tree,
    pub(crate) index: u32,
}

/// A node's place in its file, which does not borrow the file.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct NodeId(pub(crate) u32);

impl<'f> Node<'f> {
    pub(crate) fn data(self) -> &'f NodeData {
        &self.tree.nodes[self.index as usize]
    }

    fn at(self, index: u32) -> Self {
        Self { tree: self.tree, index }
    }

    /// With which [`crate::JavaFile::node`] finds it again.
    pub fn id(self) -> NodeId {
        NodeId(self.index)
    }

    /// Such as `method_invocation`, `if_statement` or `local_variable_declaration`.
    pub fn kind(self) -> &'static str {
        self.data().kind()
    }

    /// What it is to its parent, such as `name`, `body` or `condition`.
    pub fn role(self) -> Option<&'static str> {
        self.data().field()
    }

    pub fn parent(self) -> Option<Self> {
        (self.index > 0).then(|| self.at(self.data().parent))
    }

    /// Nearest first, without itself.
    pub fn ancestors(self) -> impl Iterator<Item = Self> {
        std::iter::successors(self.parent(), |node| node.parent())
    }

    /// Punctuation, keywords and comments are not nodes.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let within = move |index: u32| (index < self.data().end).then(|| self.at(index));
        std::iter::successors(within(self.index + 1), move |child| within(child.data().end))
    }

    /// The first child in this role.
    pub fn field(self, role: &str) -> Option<Self> {
        self.children().find(|child| child.role() == Some(role))
    }

    /// The first child of this kind.
    pub fn child(self, kind: &str) -> Option<Self> {
        self.children().find(|child| child.kind() == kind)
    }

    /// Itself and all within it, each node before its own descendants.
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.data().end).map(move |index| self.at(index))
    }

    /// Whether `other`, from the same file, is this node or within it.
    pub fn contains(self, other: Self) -> bool {
        (self.index..self.data().end).contains(&other.index)
    }

    pub fn tokens(self) -> impl DoubleEndedIterator<Item = Token<'f>> + ExactSizeIterator + Clone {
        self.data().tokens.clone().map(move |index| Token { tree: self.tree, index })
    }

    /// Its text without layout, comments or local names. See [`words`].
    pub fn words(self) -> Vec<Word<'f>> {
        words(self.tokens())
    }

    /// As written, from its first token to its last.
    pub fn text(self) -> &'f str {
        &self.tree.text[self.bytes()]
    }

    /// Where [`Self::text`] is in [`crate::JavaFile::text`].
    pub fn bytes(self) -> Range<usize> {
        match (self.tokens().next(), self.tokens().next_back()) {
            (Some(first), Some(last)) => first.bytes().start..last.bytes().end,
            _ => 0..0,
        }
    }

    /// As written, but on one line and without comments: for quoting.
    pub fn one_line(self) -> String {
        let mut line = String::new();
        let mut end = None;
        for token in self.tokens() {
            if end.is_some_and(|end| end < token.bytes().start) && token.text() != "." {
                line.push(' ');
            }
            line.push_str(&token.value().replace('\n', " "));
            end = Some(token.bytes().end);
        }
        line
    }

    /// Its tokens with nothing between them: for dotted names.
    pub fn compact(self) -> String {
        self.tokens().map(Token::text).collect()
    }

    /// Counted from 1.
    pub fn lines(self) -> RangeInclusive<u32> {
        let first = self.tokens().next().map_or(1, Token::line);
        first..=self.tokens().next_back().map_or(first, Token::last_line)
    }

    /// The annotations on a declaration.
    pub fn annotations(self) -> impl Iterator<Item = Self> {
        let modifiers = self.child("modifiers").into_iter().flat_map(Self::children);
        modifiers.filter(|node| node.kind().ends_with("annotation"))
    }

    /// Whether a declaration has a modifier such as `static`.
    pub fn has_modifier(self, keyword: &str) -> bool {
        self.child("modifiers").into_iter().flat_map(Self::children).any(|node| node.text() == keyword)
    }

    /// A type as written, without annotations, arguments or dimensions: `Map.Entry` for `Map.Entry<K, V>[]`.
    pub fn raw_type(self) -> String {
        match self.kind() {
            "generic_type" | "array_type" => self.children().next().map(Self::raw_type).unwrap_or_default(),
            "annotated_type" => self.children().last().map(Self::raw_type).unwrap_or_default(),
            "scoped_type_identifier" => {
                let parts = self.children().filter(|part| !part.kind().ends_with("annotation"));
                parts.map(Self::raw_type).collect::<Vec<_>>().join(".")
            }
            _ => self.compact(),
        }
    }
}

/// The same place in the same file. To compare text, compare [`Node::words`].
impl PartialEq for Node<'_> {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self.tree, other.tree) && self.index == other.index
    }
}

impl Eq for Node<'_> {}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} `{}`", self.kind(), self.one_line())
    }
}
