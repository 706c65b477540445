//! Where a method gets probes, and what their being hit proves. The rewriter and the collector share one [`Flow`].

mod align;
mod flow;
mod infer;
mod plan;
#[cfg(test)]
mod tests;

pub use align::Alignment;
pub use flow::Flow;
pub use infer::Executed;

use crate::{ClassFile, Code, Member, Operand, access, aspectj};

/// One way out of an instruction. A conditional jump falls through on branch 0 and jumps on branch 1; a switch numbers
/// its distinct targets from its default.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Edge {
    pub source: u32,
    pub branch: u32,
}

impl Edge {
    /// Where it leads, unless it falls through.
    pub fn jump_target(self, code: &Code) -> Option<u32> {
        let instruction = code.instructions.get(self.source as usize)?;
        match instruction.operand {
            Operand::Jump(target) => (self.branch == 1).then_some(target),
            _ => instruction.targets().get(self.branch as usize).copied(),
        }
    }
}

/// A fact about a call of a method, which one added store can record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Probe {
    /// Control reached this instruction.
    Reached(u32),
    Taken(Edge),
}

/// Whether a method's entries are counted: it has code, and is neither a bridge nor a synthetic accessor.
pub fn is_listed(class: &ClassFile, method: &Member) -> bool {
    method.attribute("Code").is_some()
        && !method.is(access::BRIDGE)
        && (!method.is(access::SYNTHETIC) || holds_written_code(class, method.name))
}

/// Whether a synthetic method's code is the programmer's all the same.
fn holds_written_code(class: &ClassFile, name: &[u8]) -> bool {
    let is_lambda = name.starts_with(b"lambda$") || name.starts_with(b"$anonfun$");
    // Kotlin marks more as synthetic, such as the methods that evaluate default arguments.
    is_lambda
        || name == b"<clinit>"
        || aspectj::is_moved_body(name)
        || !name.starts_with(b"access$") && class.is_kotlin()
}
