//! Classes within classes, as test frameworks run them.
//!
//! An inner class that a test class inherits runs once for each heir, and is named through it: `ListTest$WhenEmpty`,
//! though its class file is `ListContract$WhenEmpty`. That is its *run name*.

use suitescope_classfile::{ClassFile, access};

use crate::hierarchy::hierarchy;

/// A class as a framework runs it.
#[derive(Clone, Debug)]
pub struct ClassRun<'a> {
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
pub fn runs_within<'a>(class: &ClassFile<'a>, lookup: &impl Fn(&[u8]) -> Option<&'a [u8]>) -> Vec<ClassRun<'a>> {
    let mut runs = Vec::new();
    add_runs(ClassRun { run_name: class.name.to_vec(), class: class.clone() }, &[], lookup, &mut runs);
    runs
}

fn add_runs<'a>(
    run: ClassRun<'a>,
    enclosing: &[&'a [u8]],
    lookup: &impl Fn(&[u8]) -> Option<&'a [u8]>,
    runs: &mut Vec<ClassRun<'a>>,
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
            add_runs(ClassRun { run_name: [&outer_name, own_part].concat(), class }, &enclosing, lookup, runs);
        }
    }
}
