//! Classes within classes, as test frameworks run them.
//!
//! An inner class that a test class inherits runs once for each heir, and is named through it: `ListTest$WhenEmpty`,
//! though its class file is `ListContract$WhenEmpty`. That is its *run name*.

use suitescope_classfile::{ClassFile, access};

use crate::hierarchy::hierarchy;

/// A class as a framework runs it.
#[derive(Clone, Debug)]
pub struct NamedClass<'a> {
    /// In internal form.
    pub run_name: Vec<u8>,
    pub class: ClassFile<'a>,
}

/// The class that runs under this name, which is in internal form.
pub fn class_run_as<'a>(run_name: &[u8], lookup: &impl Fn(&[u8]) -> Option<&'a [u8]>) -> Option<ClassFile<'a>> {
    if let Some(bytes) = lookup(run_name) {
        return ClassFile::parse(bytes).ok();
    }
    let (outer, own_part) = run_name.split_at(run_name.iter().rposition(|&byte| byte == b'$')?);
    let declarers = hierarchy(&class_run_as(outer, lookup)?, lookup);
    let bytes = declarers.iter().find_map(|declarer| lookup(&[declarer.name, own_part].concat()))?;
    ClassFile::parse(bytes).ok()
}

/// The class itself, and then every inner class that runs with it, inherited ones included.
pub fn runs_within<'a>(class: &ClassFile<'a>, lookup: &impl Fn(&[u8]) -> Option<&'a [u8]>) -> Vec<NamedClass<'a>> {
    let mut runs = Vec::new();
    add_runs(NamedClass { run_name: class.name.to_vec(), class: class.clone() }, &[], lookup, &mut runs);
    runs
}

fn add_runs<'a>(
    run: NamedClass<'a>,
    enclosing: &[&'a [u8]],
    lookup: &impl Fn(&[u8]) -> Option<&'a [u8]>,
    runs: &mut Vec<NamedClass<'a>>,
) {
    // An inner class may extend its outer one, and would then hold itself without end.
    if enclosing.contains(&run.class.name) || run.class.is(access::ABSTRACT | access::INTERFACE) {
        return;
    }
    let enclosing = [enclosing, &[run.class.name]].concat();
    let declarers = hierarchy(&run.class, lookup);
    let outer_name = run.run_name.clone();
    runs.push(run);
    for declarer in declarers {
        for name in declarer.inner_classes() {
            let Some(own_part) = name.strip_prefix(declarer.name) else { continue };
            let Some(class) = lookup(name).and_then(|bytes| ClassFile::parse(bytes).ok()) else { continue };
            add_runs(NamedClass { run_name: [&outer_name, own_part].concat(), class }, &enclosing, lookup, runs);
        }
    }
}

#[cfg(test)]
mod tests {
    use suitescope_classfile::text;
    use suitescope_specimens::{Compiled, java};

    use super::*;
    use crate::testing::Loaded;

    /// `expected` holds each run name in the class `T`, with the class that runs under it.
    #[track_caller]
    fn check(compiled: Compiled, expected: &[&str]) {
        let loaded = Loaded::of(&compiled);
        let lookup = |name: &[u8]| loaded.bytes(name);
        let mut found = Vec::new();
        for inner in runs_within(&loaded.parse("T"), &lookup) {
            assert_eq!(class_run_as(&inner.run_name, &lookup).map(|class| class.name), Some(inner.class.name));
            found.push(format!("{} is {}", text(&inner.run_name), text(inner.class.name)));
        }
        assert_eq!(found, expected);
        assert!(class_run_as(b"T$Unknown", &lookup).is_none());
    }

    #[test]
    fn an_inherited_inner_class_is_named_through_its_heir() {
        let compiled = java(r#"abstract class Base { class Empty { class Deep {} } } class T extends Base {}"#);
        check(compiled, &["T is T", "T$Empty is Base$Empty", "T$Empty$Deep is Base$Empty$Deep"]);
    }

    #[test]
    fn static_and_abstract_classes_do_not_run_with_their_outer_class() {
        check(java(r#"class T { static class Alone {} abstract class Part {} }"#), &["T is T"]);
    }

    #[test]
    fn an_inner_class_that_extends_its_outer_class_runs_once() {
        check(java(r#"class T { class Again extends T {} }"#), &["T is T", "T$Again is T$Again"]);
    }
}
