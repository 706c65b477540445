//! A call of a method or constructor, as written.

use crate::Node;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Call<'f> {
    /// With its receiver and arguments.
    pub node: Node<'f>,
}

impl<'f> Node<'f> {
    /// The calls in it, lambdas and anonymous classes included; an outer call comes before those within it.
    pub fn calls(self) -> impl Iterator<Item = Call<'f>> {
        self.descendants().filter_map(Call::of)
    }
}

impl<'f> Call<'f> {
    /// `None` for a node of another kind.
    pub fn of(node: Node<'f>) -> Option<Self> {
        let kinds = ["method_invocation", "object_creation_expression", "explicit_constructor_invocation"];
        kinds.contains(&node.kind()).then_some(Self { node })
    }

    pub fn is_constructor(self) -> bool {
        self.node.kind() != "method_invocation"
    }

    /// The method's name. For a constructor, the class's simple name, or `this` or `super`.
    pub fn name(self) -> &'f str {
        let Some(mut name) = ["name", "type", "constructor"].iter().find_map(|role| self.node.field(role)) else {
            return "";
        };
        while let Some(part) = name.children().filter(|part| part.kind() != "type_arguments").last() {
            name = part;
        }
        name.text()
    }

    /// What stands before the dot: an expression, or the name of a class.
    pub fn receiver(self) -> Option<Node<'f>> {
        self.node.field("object")
    }

    pub fn arguments(self) -> impl Iterator<Item = Node<'f>> {
        self.node.field("arguments").into_iter().flat_map(Node::children)
    }

    /// The call made on its result: `b()` in `a().b()`.
    pub fn next_in_chain(self) -> Option<Self> {
        if self.node.role() != Some("object") {
            return None;
        }
        Self::of(self.node.parent()?)
    }
}
