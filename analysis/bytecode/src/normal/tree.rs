//! Code as expression trees, the one form in which both bytecode and source are compared.

use std::ops::Range;

use suitescope_classfile::op::LDC;

/// What a node stands for, which says how to read its label and its children.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A list of statements: the body of a method, a lambda or an anonymous class. Control flow is flattened into it.
    Block,
    /// Its children are the receiver and then the arguments. A constructor is called `new`, on its [`Kind::Type`].
    Call,
    /// A class, as the receiver of a static call; with no label, `this` or an unqualified call.
    Type,
    Literal,
    /// Reads the local that its label numbers.
    Local,
    /// Sets the local that its label numbers to its child.
    Store,
    /// A jump, a loop's head, or another part of a statement that steers control.
    Control,
    /// An operator, a field, an array, and whatever else.
    #[default]
    Other,
}

/// A statement or an expression.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Node {
    pub kind: Kind,
    /// What a reader of the source sees: a name, a value or an operator.
    pub label: String,
    /// What the compiler made of it: a call's class and descriptor, a literal's type, a block's jumps.
    pub detail: String,
    /// The casts, boxing and widening applied to its value.
    pub conversions: String,
    pub children: Vec<Node>,
    /// Its bytes in the source file; empty where it comes from bytecode.
    pub span: Range<u32>,
}

impl Node {
    /// With no detail and no conversions.
    pub fn new(kind: Kind, label: impl Into<String>, children: Vec<Node>) -> Self {
        Self { kind, label: label.into(), children, ..Self::default() }
    }

    pub fn with_detail(self, detail: impl Into<String>) -> Self {
        Self { detail: detail.into(), ..self }
    }

    /// Itself and all within it, each node before its children.
    pub fn descendants(&self) -> impl Iterator<Item = &Node> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let node = pending.pop()?;
            pending.extend(node.children.iter().rev());
            Some(node)
        })
    }

    /// Whether it is `Cart.class`. Compiled, that is an opcode and then the name.
    pub fn is_class_literal(&self) -> bool {
        let is_loaded = self.children.is_empty() && self.label.starts_with(&LDC.to_string());
        self.kind == Kind::Other && (is_loaded || self.label == ".class")
    }

    /// A call's receiver.
    pub fn receiver(&self) -> Option<&Node> {
        if self.kind == Kind::Call { self.children.first() } else { None }
    }

    /// A call's arguments.
    pub fn arguments(&self) -> &[Node] {
        if self.kind == Kind::Call { self.children.get(1..).unwrap_or_default() } else { &[] }
    }

    /// The internal name of a compiled call's class, and the call's descriptor. The class is empty for the caller's own.
    pub fn callee(&self) -> Option<(&str, &str)> {
        if self.kind == Kind::Call { self.detail.split_once('.') } else { None }
    }
}
