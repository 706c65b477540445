//! Finds the program's methods that have no code, and so no coverage: those of interfaces, and abstract or native ones.

use std::collections::BTreeSet;

use suitescope_classfile::{ClassFile, Member};
use suitescope_profile::{Class, FileIndex, Role, endings};

#[derive(Debug, PartialEq, Eq)]
pub struct Bodiless {
    pub id: String,
    /// The program's lines that call it through its own class.
    pub calls: BTreeSet<(FileIndex, u32)>,
}

impl Bodiless {
    /// The one that `typed` names, or else all that it could mean.
    pub fn find(classes: &[Class], typed: &str) -> Result<Self, Vec<String>> {
        let program = classes.iter().filter(|class| class.role == Role::Program);
        let parsed: Vec<_> = program.filter_map(|it| Some((it.file, ClassFile::parse(&it.bytes).ok()?))).collect();
        let mut declared: Vec<(String, &ClassFile, &Member)> = Vec::new();
        for (_, class) in &parsed {
            let bodiless = class.methods.iter().filter(|method| method.attribute("Code").is_none());
            declared.extend(bodiless.map(|method| (class.method_id(method), class, method)));
        }
        let id = endings::resolve(declared.iter().map(|(id, ..)| id.as_str()), typed)?;
        let named = declared.iter().filter(|(own, ..)| *own == id);
        let wanted: Vec<_> = named.map(|(_, class, method)| (class.name, method.name, method.descriptor)).collect();

        let mut calls = BTreeSet::new();
        for (file, class) in &parsed {
            let bodies = class.methods.iter().filter_map(|method| class.code(method).ok()?);
            for instruction in bodies.flat_map(|code| code.instructions).filter(|it| it.is_call() && it.line > 0) {
                let callee = instruction.constant().and_then(|constant| class.pool.member(constant).ok());
                if callee.is_some_and(|it| wanted.contains(&(it.owner, it.name, it.descriptor))) {
                    calls.insert((*file, instruction.line.into()));
                }
            }
        }
        Ok(Self { id, calls })
    }
}

#[cfg(test)]
mod tests {
    use suitescope_specimens::java;

    use super::*;

    #[test]
    fn a_method_of_an_interface_is_found_with_its_calls_and_one_with_a_body_is_not() {
        let compiled = java(
            r#"interface Owners { Object find(int id); }
            class Desk { Object show(Owners owners) { return owners.find(1); } }"#,
        );
        let classes: Vec<_> =
            compiled.classes().into_iter().map(|it| Class { bytes: it.bytes, ..Class::default() }).collect();
        let found = Bodiless { id: "Owners#find(int)".into(), calls: [(0, 2)].into() };
        assert_eq!(Bodiless::find(&classes, "Owners.find"), Ok(found));
        assert_eq!(Bodiless::find(&classes, "show"), Err(Vec::new()));
    }
}
