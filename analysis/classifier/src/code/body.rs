//! A method as a tree to compare, from its bytecode or from its source.

use std::sync::Arc;

use suitescope_bytecode::normal::Node;
use suitescope_source::JavaFile;

use super::calls::Calls;
use super::syntax;
use crate::side::Located;

/// A method's code, with what its bytecode says about its calls.
pub(super) struct Body {
    pub tree: Node,
    pub calls: Calls,
    /// What the nodes' spans lie in; `None` for bytecode.
    pub file: Option<Arc<JavaFile>>,
}

impl Body {
    pub fn compiled(method: Located) -> Self {
        Self::new(method.classes().body(method.place()), method)
    }

    /// `None` where its source is unknown, or is not Java.
    pub fn written(method: Located) -> Option<Self> {
        Some(Self { file: method.source_file(), ..Self::new(syntax::body(method)?, method) })
    }

    fn new(mut tree: Node, method: Located) -> Self {
        let calls = Calls::of(method);
        calls.neutralise(&mut tree);
        Self { tree, calls, file: None }
    }
}
