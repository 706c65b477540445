//! A class, interface, enum or record, and its members.

use crate::{Method, Node, locals};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Class<'f> {
    pub node: Node<'f>,
}

impl<'f> Class<'f> {
    /// `None` for a node of another kind.
    pub fn of(node: Node<'f>) -> Option<Self> {
        let kinds = ["class", "interface", "enum", "record", "annotation_type"];
        kinds.contains(&node.kind().strip_suffix("_declaration")?).then_some(Self { node })
    }

    pub fn name(self) -> &'f str {
        self.node.field("name").map_or("", Node::text)
    }

    /// `com.acme.CartTest$Empty`.
    pub fn binary_name(self) -> String {
        if let Some(outer) = self.node.ancestors().find_map(Self::of) {
            return format!("{}${}", outer.binary_name(), self.name());
        }
        match package_around(self.node) {
            package if package.is_empty() => self.name().into(),
            package => format!("{package}.{}", self.name()),
        }
    }

    /// What its body declares: fields, methods, initialisers, nested classes and enum constants.
    pub fn members(self) -> impl Iterator<Item = Node<'f>> {
        self.bodies().flat_map(Node::children)
    }

    /// Its own methods and constructors, in order.
    pub fn methods(self) -> impl Iterator<Item = Method<'f>> {
        self.members().filter_map(Method::of)
    }

    pub fn field_names(self) -> impl Iterator<Item = &'f str> {
        self.bodies().flat_map(locals::field_names).map(Node::text)
    }

    /// Its own method with this name and these parameter types, as an id has them: `int[]`, `java.util.Map$Entry`.
    pub fn method(self, name: &str, parameters: &[impl AsRef<str>]) -> Option<Method<'f>> {
        Method::overload(self.methods().filter(|method| method.name() == name), parameters)
    }

    /// What an enum declares after its constants lies one level deeper.
    fn bodies(self) -> impl Iterator<Item = Node<'f>> {
        let body = self.node.field("body");
        body.into_iter().chain(body.and_then(|body| body.child("enum_body_declarations")))
    }
}

/// The package of the node's file; empty for the default one.
pub(crate) fn package_around(node: Node) -> String {
    let declaration = node.ancestors().last().unwrap_or(node).child("package_declaration");
    declaration.and_then(|declaration| declaration.children().last()).map(Node::compact).unwrap_or_default()
}
