//! Tells which identifiers are local variables or parameters, by Java's scopes.

use std::collections::HashMap;
use std::ops::Range;

use crate::Node;

/// A variable, and the nodes that can see it.
struct Binding {
    /// The token that declares it; `None` for a field, which only hides the locals around its class.
    declaration: Option<u32>,
    visible: Range<u32>,
}

/// A token that names a local.
pub(crate) struct Local {
    pub token: u32,
    /// The token that declares it, which may be itself.
    pub declaration: u32,
}

pub(crate) fn resolve(root: Node) -> Vec<Local> {
    let mut found = Vec::new();
    let mut bindings: HashMap<&str, Vec<Binding>> = HashMap::new();
    for node in root.descendants() {
        if node.kind() == "class_body" {
            for name in field_names(node) {
                let visible = node.index..node.data().end;
                bindings.entry(name.text()).or_default().push(Binding { declaration: None, visible });
            }
        }
        let ("identifier", Some(parent)) = (node.kind(), node.parent()) else { continue };
        let token = node.data().tokens.start;
        if let Some(visible) = declared_scope(node, parent) {
            found.push(Local { token, declaration: token });
            bindings.entry(node.text()).or_default().push(Binding { declaration: Some(token), visible });
        } else if is_variable(node, parent)
            && let Some(known) = bindings.get_mut(node.text())
        {
            // Nodes come in order, so a scope that has ended is over for good.
            known.retain(|binding| node.index < binding.visible.end);
            let nearest = known.iter().rev().find(|binding| binding.visible.contains(&node.index));
            if let Some(declaration) = nearest.and_then(|binding| binding.declaration) {
                found.push(Local { token, declaration });
            }
        }
    }
    found
}

/// The name in each declarator of the fields in a class's body.
pub(crate) fn field_names(body: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    let fields = body.children().filter(|node| matches!(node.kind(), "field_declaration" | "constant_declaration"));
    fields
        .flat_map(Node::children)
        .filter(|node| node.role() == Some("declarator"))
        .filter_map(|node| node.field("name"))
}

/// Where the local that `name` declares is visible, if it declares one.
fn declared_scope(name: Node, parent: Node) -> Option<Range<u32>> {
    let declares = match (parent.kind(), name.role()) {
        ("variable_declarator", Some("name")) => {
            matches!(parent.parent()?.kind(), "local_variable_declaration" | "spread_parameter")
        }
        ("enhanced_for_statement", Some("name")) => return Some(parent.field("body")?.index..parent.data().end),
        ("formal_parameter" | "catch_formal_parameter" | "resource" | "instanceof_expression", Some("name")) => true,
        ("lambda_expression", Some("parameters")) => true,
        ("inferred_parameters" | "type_pattern" | "record_pattern_component", _) => true,
        _ => false,
    };
    if !declares {
        return None;
    }
    let scope = name.ancestors().find(|node| opens_scope(node.kind()))?;
    // A record's components are fields.
    (scope.kind() != "record_declaration").then(|| name.index..scope.data().end)
}

fn opens_scope(kind: &str) -> bool {
    matches!(
        kind,
        "block"
            | "constructor_body"
            | "method_declaration"
            | "constructor_declaration"
            | "record_declaration"
            | "lambda_expression"
            | "for_statement"
            | "catch_clause"
            | "try_with_resources_statement"
            | "switch_block"
            | "switch_rule"
    )
}

/// Whether a variable's name can stand here.
fn is_variable(name: Node, parent: Node) -> bool {
    match parent.kind() {
        "labeled_statement" | "break_statement" | "continue_statement" | "scoped_identifier" | "record_pattern" => {
            false
        }
        // Only what stands before the `::`.
        "method_reference" => name.index == parent.index + 1,
        _ => !matches!(name.role(), Some("name" | "field" | "key")),
    }
}
