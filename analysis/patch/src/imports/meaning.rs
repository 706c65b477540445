//! What a file's imports make of a simple name.

use std::collections::BTreeSet;

use suitescope_source::{JavaFile, Node, TokenKind};

use crate::spans;

/// The tags after which Javadoc names a type, which an import may serve.
const LINKING_TAGS: [&str; 5] = ["@link", "@see", "@throws", "@exception", "@value"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Import {
    /// `java.util.List`, or `org.junit.Assert.*`.
    pub path: String,
    pub is_static: bool,
}

impl Import {
    pub fn of(declaration: Node) -> Self {
        Self {
            path: declaration.children().map(Node::compact).collect::<Vec<_>>().join("."),
            is_static: declaration.tokens().any(|token| token.text() == "static"),
        }
    }

    /// `List`, or `*`.
    pub fn name(&self) -> &str {
        self.path.rsplit('.').next().unwrap_or_default()
    }

    /// `java.util.`, with its dot.
    fn container(&self) -> &str {
        &self.path[..self.path.len() - self.name().len()]
    }

    /// A wildcard holds only what is in `references`.
    pub fn serves_any(&self, names: &BTreeSet<&str>, references: &BTreeSet<String>) -> bool {
        match self.name() {
            "*" => names.iter().any(|name| references.contains(&format!("{}{name}", self.container()))),
            own => names.contains(own),
        }
    }

    pub fn is_of_the_jdk(&self) -> bool {
        self.path.starts_with("java.") || self.path.starts_with("javax.")
    }
}

pub(crate) fn declarations(java: &JavaFile) -> impl Iterator<Item = Node<'_>> {
    java.root().children().filter(|node| node.kind() == "import_declaration")
}

/// All of a file's imports, with its own package as one more wildcard.
pub(crate) struct Imports(Vec<Import>);

impl Imports {
    pub fn of(java: &JavaFile) -> Self {
        let own_package = Import { path: format!("{}.*", java.package()), is_static: false };
        Self(declarations(java).map(Import::of).chain([own_package]).collect())
    }

    /// The single imports that would give a name its meaning elsewhere. A wildcard holds only what is in `references`.
    pub fn meanings(&self, name: &str, references: &BTreeSet<String>) -> Vec<Import> {
        if self.have_single(name) {
            return self.0.iter().filter(|import| import.name() == name).cloned().collect();
        }
        let wildcards = self.0.iter().filter(|import| import.name() == "*");
        let spelled_out = wildcards.map(|it| Import { path: format!("{}{name}", it.container()), ..it.clone() });
        spelled_out.filter(|import| references.contains(&import.path)).take(1).collect()
    }

    pub fn have_single(&self, name: &str) -> bool {
        self.0.iter().any(|import| import.name() == name)
    }

    /// Whether they already do what this import would.
    pub fn provide(&self, wanted: &Import) -> bool {
        let has_wildcard = self.0.iter().any(|it| it.name() == "*" && it.container() == wanted.container());
        self.0.contains(wanted) || (has_wildcard && !self.have_single(wanted.name()))
    }
}

/// Says how new code is to name a type, and notes the imports that this takes.
pub(crate) struct Importer<'f> {
    imports: Imports,
    names_in_use: BTreeSet<&'f str>,
    pub needed: Vec<Import>,
}

impl<'f> Importer<'f> {
    pub fn new(java: &'f JavaFile) -> Self {
        Self { imports: Imports::of(java), names_in_use: names_used(java, java.root()), needed: Vec::new() }
    }

    /// The simple name, unless the file means something else by that.
    pub fn name(&mut self, path: &str) -> String {
        let import = Import { path: path.into(), is_static: false };
        let name = import.name().to_owned();
        if self.imports.provide(&import) {
            return name;
        }
        if self.imports.have_single(&name) || self.names_in_use.contains(name.as_str()) {
            return path.into();
        }
        self.needed.push(import);
        name
    }
}

/// The names that stand without a qualifier in a node and in its Javadoc. Those in imports do not count.
pub(crate) fn names_used<'f>(java: &'f JavaFile, node: Node<'f>) -> BTreeSet<&'f str> {
    let imports_end = declarations(java).last().map_or(0, |last| last.bytes().end);
    let own_name = node.field("name").map(Node::bytes);
    let names = node.tokens().filter(|token| {
        let is_qualified = token.previous().is_some_and(|previous| matches!(previous.text(), "." | "::"));
        let is_a_use = token.bytes().start >= imports_end && Some(token.bytes()) != own_name;
        token.kind() == TokenKind::Name && is_a_use && !is_qualified
    });
    let comments = spans::comments(java, spans::with_comments(java, node));
    let javadoc = comments.into_iter().filter(|comment| comment.starts_with("/**"));
    names.map(|token| token.text()).chain(javadoc.flat_map(str::lines).flat_map(linked_names)).collect()
}

fn linked_names(line: &str) -> impl Iterator<Item = &str> {
    let links = LINKING_TAGS.iter().flat_map(move |tag| line.split(tag).skip(1));
    let targets = links.filter_map(|link| link.split('}').next());
    targets.flat_map(|target| target.split(|letter: char| !letter.is_alphanumeric() && letter != '_'))
}
