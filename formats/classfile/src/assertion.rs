//! Decides which instructions of test code assert: an `assert`, a call named like an assertion outside the program, or
//! a call to a test helper that asserts.

#[cfg(test)]
mod tests;

use rustc_hash::{FxHashMap, FxHashSet};

use crate::op::{GETSTATIC, INVOKEDYNAMIC};
use crate::{ClassFile, Code, Instruction, Member, MemberRef};

/// Where the project's classes are, by internal name.
pub trait Project {
    /// The class file of a test class; `None` for any other class.
    fn test_class(&self, name: &[u8]) -> Option<Vec<u8>>;
    fn is_program(&self, name: &[u8]) -> bool;
}

/// Assertion libraries are known by their methods' names, so that any library counts.
pub fn is_named_like_assertion(method: &[u8]) -> bool {
    ["assert", "fail", "verify", "andExpect"].iter().any(|prefix| method.starts_with(prefix.as_bytes()))
}

/// A method as a call names it. The class may only inherit it.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Callee {
    owner: Vec<u8>,
    /// Its name, followed by its descriptor.
    signature: Vec<u8>,
}

impl Callee {
    fn of(method: MemberRef) -> Self {
        Self { owner: method.owner.to_vec(), signature: [method.name, method.descriptor].concat() }
    }
}

/// What is known at first sight of whether some code asserts.
#[derive(Clone)]
enum Finding<C> {
    Asserts,
    /// It does if one of these methods does; with none, it does not.
    DependsOn(Vec<C>),
}

/// What a test class declares, and what each of its methods can set running.
struct Summary {
    supertypes: Vec<Vec<u8>>,
    /// By signature.
    methods: FxHashMap<Vec<u8>, Finding<Callee>>,
}

/// Remembers what it has learnt about one project's helpers.
#[derive(Default)]
pub struct Assertions {
    /// `None` for a class that is no test class.
    summaries: FxHashMap<Vec<u8>, Option<Summary>>,
    answers: FxHashMap<Callee, bool>,
}

impl Assertions {
    /// The instructions that assert, or that make a lambda or an anonymous class that does.
    pub fn find(&mut self, project: &impl Project, class: &ClassFile, code: &Code) -> Vec<u32> {
        let mut found = Vec::new();
        for (index, instruction) in (0..).zip(&code.instructions) {
            let asserts = match examine(class, instruction) {
                Finding::Asserts => true,
                Finding::DependsOn(methods) => methods.into_iter().any(|method| self.call_asserts(project, method)),
            };
            if asserts {
                found.push(index);
            }
        }
        found
    }

    /// Searches without recursion, since helpers may call each other in a circle.
    pub fn call_asserts(&mut self, project: &impl Project, method: MemberRef) -> bool {
        let first = Callee::of(method);
        if let Some(&answer) = self.answers.get(&first) {
            return answer;
        }
        let mut seen = FxHashSet::from_iter([first.clone()]);
        let mut pending = vec![first.clone()];
        while let Some(callee) = pending.pop() {
            let finding = match self.answers.get(&callee) {
                Some(true) => Finding::Asserts,
                Some(false) => continue,
                None => self.examine_call(project, &callee),
            };
            let Finding::DependsOn(next) = finding else {
                self.answers.insert(first, true);
                return true;
            };
            pending.extend(next.into_iter().filter(|callee| seen.insert(callee.clone())));
        }
        // Only a search that found nothing has an answer for all that it met.
        self.answers.extend(seen.into_iter().map(|callee| (callee, false)));
        false
    }

    fn examine_call(&mut self, project: &impl Project, Callee { owner, signature }: &Callee) -> Finding<Callee> {
        let is_named = is_named_like_assertion(signature);
        let Some(summary) = self.summary(project, owner) else {
            // The search for an inherited method ends at `Object`, which declares no assertion.
            let asserts = is_named && !project.is_program(owner) && owner != b"java/lang/Object";
            return if asserts { Finding::Asserts } else { Finding::DependsOn(Vec::new()) };
        };
        match summary.methods.get(signature) {
            Some(_) if is_named => Finding::Asserts,
            Some(_) if signature.starts_with(b"<init>") && is_anonymous(owner) => summary.of_all_methods(),
            Some(finding) => finding.clone(),
            None => {
                let supertypes = summary.supertypes.iter().cloned();
                Finding::DependsOn(supertypes.map(|owner| Callee { owner, signature: signature.clone() }).collect())
            }
        }
    }

    fn summary(&mut self, project: &impl Project, name: &[u8]) -> Option<&Summary> {
        if !self.summaries.contains_key(name) {
            let summary = project.test_class(name).and_then(|bytes| Some(Summary::of(&ClassFile::parse(&bytes).ok()?)));
            self.summaries.insert(name.to_vec(), summary);
        }
        self.summaries[name].as_ref()
    }
}

impl Summary {
    fn of(class: &ClassFile) -> Self {
        let methods = class.methods.iter().map(|it| ([it.name, it.descriptor].concat(), examine_method(class, it)));
        Self { supertypes: class.supertypes().map(<[u8]>::to_vec).collect(), methods: methods.collect() }
    }

    fn of_all_methods(&self) -> Finding<Callee> {
        let mut all = Vec::new();
        for finding in self.methods.values() {
            match finding {
                Finding::Asserts => return Finding::Asserts,
                Finding::DependsOn(callees) => all.extend_from_slice(callees),
            }
        }
        Finding::DependsOn(all)
    }
}

fn is_anonymous(class: &[u8]) -> bool {
    class.contains(&b'$') && class.rsplit(|&byte| byte == b'$').next().is_some_and(|n| n.iter().all(u8::is_ascii_digit))
}

fn examine_method<'a>(class: &ClassFile<'a>, method: &Member<'a>) -> Finding<Callee> {
    let Ok(Some(code)) = class.code(method) else { return Finding::DependsOn(Vec::new()) };
    let mut distinct = FxHashSet::default();
    for instruction in &code.instructions {
        match examine(class, instruction) {
            Finding::Asserts => return Finding::Asserts,
            Finding::DependsOn(methods) => distinct.extend(methods),
        }
    }
    Finding::DependsOn(distinct.into_iter().map(Callee::of).collect())
}

/// Only a Java `assert` plainly asserts. A call depends on its method, and a lambda on its body.
fn examine<'a>(class: &ClassFile<'a>, instruction: &Instruction) -> Finding<MemberRef<'a>> {
    let Some(constant) = instruction.constant() else { return Finding::DependsOn(Vec::new()) };
    Finding::DependsOn(match class.pool.member(constant) {
        _ if instruction.op == INVOKEDYNAMIC => class.handles_of(constant).collect(),
        Ok(field) if instruction.op == GETSTATIC && field.name == b"$assertionsDisabled" => return Finding::Asserts,
        // Most calls are the JDK's, and need no look-up.
        Ok(method) if method.owner.starts_with(b"java/") && !is_named_like_assertion(method.name) => Vec::new(),
        Ok(method) if instruction.is_call() => vec![method],
        _ => Vec::new(),
    })
}
