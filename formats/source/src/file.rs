//! A parsed file: its package, imports and classes.

use std::ops::Range;

use crate::tree::Tree;
use crate::{Class, Error, Node, NodeId, TokenKind, class, locals};

/// It owns its text. Nodes and tokens are cheap handles into it.
pub struct JavaFile {
    tree: Tree,
}

impl JavaFile {
    /// `path` names the file in an error.
    pub fn parse(path: &str, text: String) -> Result<Self, Error> {
        let mut file = Self { tree: Tree::parse(path, text)? };
        for local in locals::resolve(file.root()) {
            file.tree.tokens[local.token as usize].kind = TokenKind::Local(local.declaration);
        }
        Ok(file)
    }

    pub fn text(&self) -> &str {
        &self.tree.text
    }

    /// Where the comments that start within this span of the text are; in order.
    pub fn comments(&self, span: Range<usize>) -> &[Range<usize>] {
        let position = |offset| self.tree.comments.partition_point(|comment| comment.start < offset);
        &self.tree.comments[position(span.start)..position(span.end)]
    }

    /// The node that holds all others.
    pub fn root(&self) -> Node<'_> {
        Node { tree: &self.tree, index: 0 }
    }

    /// The reverse of [`Node::id`], for a node of this file.
    pub fn node(&self, id: NodeId) -> Node<'_> {
        Node { tree: &self.tree, index: id.0 }
    }

    /// Empty for the default package.
    pub fn package(&self) -> String {
        class::package_around(self.root())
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
}
