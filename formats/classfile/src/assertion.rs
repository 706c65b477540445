//! Decides which instructions of test code assert: an `assert`, a call named like an assertion outside the program, or
//! a call to a test helper that asserts.

#[cfg(test)]
mod tests;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::op::{GETSTATIC, INVOKEDYNAMIC};
use crate::{ClassFile, Code, Instruction, MemberRef};

/// Where the project's classes are, by internal name.
pub trait Project {
    /// The class file of a test class; `None` for any other class.
    fn test_class(&self, name: &[u8]) -> Option<Vec<u8>>;
    fn is_program(&self, name: &[u8]) -> bool;
}

pub fn is_named_like_assertion(method: &[u8]) -> bool {
    ["assert", "fail", "verify", "andExpect"].iter().any(|prefix| method.starts_with(prefix.as_bytes()))
}

/// A class, then a method's name and descriptor.
type Callee = (Vec<u8>, Vec<u8>);

/// What a test class declares, and what each of its methods can set running.
struct Summary {
    supertypes: Vec<Vec<u8>>,
    /// By name and descriptor. `None` stands for a Java `assert`.
    callees: FxHashMap<Vec<u8>, Vec<Option<Callee>>>,
}

/// Remembers what it has learnt about one project's helpers.
#[derive(Default)]
pub struct Assertions {
    summaries: FxHashMap<Vec<u8>, Option<Arc<Summary>>>,
    answers: FxHashMap<Callee, bool>,
}

impl Assertions {
    /// The instructions that assert, or that make a lambda or an anonymous class that does.
    pub fn find(&mut self, project: &impl Project, class: &ClassFile, code: &Code) -> Vec<u32> {
        let mut asserts = |instruction| {
            callees(class, instruction).into_iter().any(|callee| callee.is_none_or(|m| self.call_asserts(project, m)))
        };
        (0..).zip(&code.instructions).filter(|(_, instruction)| asserts(instruction)).map(|(index, _)| index).collect()
    }

    pub fn call_asserts(&mut self, project: &impl Project, method: MemberRef) -> bool {
        let first = key(method);
        if let Some(&answer) = self.answers.get(&first) {
            return answer;
        }
        let mut seen = FxHashSet::from_iter([first.clone()]);
        let mut pending = vec![first.clone()];
        while let Some(callee) = pending.pop() {
            let next = match self.answers.get(&callee) {
                Some(&answer) => (!answer).then(Vec::new),
                None => self.expand(project, &callee),
            };
            let Some(next) = next else {
                self.answers.insert(first, true);
                return true;
            };
            pending.extend(next.into_iter().filter(|callee| seen.insert(callee.clone())));
        }
        self.answers.extend(seen.into_iter().map(|callee| (callee, false)));
        false
    }

    /// What else decides whether this call asserts; `None` if it plainly does.
    fn expand(&mut self, project: &impl Project, (owner, signature): &Callee) -> Option<Vec<Callee>> {
        let is_named = is_named_like_assertion(signature);
        let Some(summary) = self.summary(project, owner) else {
            return (!is_named || project.is_program(owner) || owner == b"java/lang/Object").then(Vec::new);
        };
        match summary.callees.get(signature) {
            Some(_) if is_named => None,
            Some(_) if signature.starts_with(b"<init>") && is_anonymous(owner) => {
                summary.callees.values().flatten().cloned().collect()
            }
            Some(callees) => callees.iter().cloned().collect(),
            None => Some(summary.supertypes.iter().map(|supertype| (supertype.clone(), signature.clone())).collect()),
        }
    }

    fn summary(&mut self, project: &impl Project, name: &[u8]) -> Option<Arc<Summary>> {
        if !self.summaries.contains_key(name) {
            let summary = project.test_class(name).and_then(|bytes| Some(summarise(&ClassFile::parse(&bytes).ok()?)));
            self.summaries.insert(name.to_vec(), summary.map(Arc::new));
        }
        self.summaries[name].clone()
    }
}

fn key(method: MemberRef) -> Callee {
    (method.owner.to_vec(), [method.name, method.descriptor].concat())
}

fn is_anonymous(class: &[u8]) -> bool {
    class.contains(&b'$') && class.rsplit(|&byte| byte == b'$').next().is_some_and(|n| n.iter().all(u8::is_ascii_digit))
}

/// What an instruction can set running, with `None` for a Java `assert`.
fn callees<'a>(class: &ClassFile<'a>, instruction: &Instruction) -> Vec<Option<MemberRef<'a>>> {
    let Some(constant) = instruction.constant() else { return Vec::new() };
    match class.pool.member(constant) {
        _ if instruction.op == INVOKEDYNAMIC => class.handles_of(constant).map(Some).collect(),
        Ok(field) if instruction.op == GETSTATIC && field.name == b"$assertionsDisabled" => vec![None],
        // Most calls are the JDK's, and need no look-up.
        Ok(method) if method.owner.starts_with(b"java/") && !is_named_like_assertion(method.name) => Vec::new(),
        Ok(method) if instruction.is_call() => vec![Some(method)],
        _ => Vec::new(),
    }
}

fn summarise(class: &ClassFile) -> Summary {
    let callees_of = |method| {
        let instructions = class.code(method).ok().flatten().map(|code| code.instructions).unwrap_or_default();
        let distinct: FxHashSet<_> = instructions.iter().flat_map(|instruction| callees(class, instruction)).collect();
        distinct.into_iter().map(|callee| callee.map(key)).collect()
    };
    Summary {
        supertypes: class.supertypes().map(<[u8]>::to_vec).collect(),
        callees: class.methods.iter().map(|m| ([m.name, m.descriptor].concat(), callees_of(m))).collect(),
    }
}
