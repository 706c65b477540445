//! Classes within classes, as test frameworks run them.
//!
//! An inner class that a test class inherits runs once for each heir, and is named through it: `ListTest$WhenEmpty`,
//! though its class file is `ListContract$WhenEmpty`. That is its *run name*.

use crate::reader::Reader;
use crate::{ClassFile, access, hierarchy};

/// A row of the `InnerClasses` attribute.
#[derive(Clone, Copy, Debug)]
pub struct Nested<'a> {
    pub name: &'a [u8],
    /// The class that it is a member of; `None` for a local or anonymous one.
    pub outer: Option<&'a [u8]>,
    pub is_static: bool,
}

/// A class as a framework runs it.
#[derive(Clone, Debug)]
pub struct ClassRun<'a> {
    /// In internal form.
    pub run_name: Vec<u8>,
    pub class: ClassFile<'a>,
}

impl<'a> ClassFile<'a> {
    /// Every nested class that it names, itself included.
    pub fn nested_classes(&self) -> Vec<Nested<'a>> {
        let Some(table) = self.attribute("InnerClasses") else { return Vec::new() };
        let rows = Reader::new(table.data).list(|row| Ok([row.u16()?, row.u16()?, row.u16()?, row.u16()?]));
        let nested = |[name, outer, _simple_name, flags]: [u16; 4]| {
            let (name, outer) = (self.pool.class(name).ok()?, self.pool.class(outer).ok());
            Some(Nested { name, outer, is_static: flags & access::STATIC != 0 })
        };
        rows.unwrap_or_default().into_iter().filter_map(nested).collect()
    }

    /// The members that need an instance of it.
    pub fn inner_classes(&self) -> Vec<&'a [u8]> {
        let is_inner = |nested: &Nested| nested.outer == Some(self.name) && !nested.is_static;
        self.nested_classes().into_iter().filter(is_inner).map(|nested| nested.name).collect()
    }

    /// Whether it is an inner, local or anonymous class.
    pub fn needs_outer_instance(&self) -> bool {
        self.own_row().is_some_and(|own| own.outer.is_none() || !own.is_static)
    }

    /// Whether it is a static nested class that only its outer class can build, as when it tests a view of what the outer
    /// one tests. JUnit 3 and 4 have nothing to pass to a constructor but the test's name.
    pub fn is_built_by_its_outer_class(&self) -> bool {
        let has_constructor = |descriptor: &[u8]| self.method(b"<init>", descriptor).is_some();
        self.own_row().is_some() && !has_constructor(b"()V") && !has_constructor(b"(Ljava/lang/String;)V")
    }

    fn own_row(&self) -> Option<Nested<'a>> {
        self.nested_classes().into_iter().find(|nested| nested.name == self.name)
    }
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
