//! Turns tests' ids into the names of classes and methods, which are all that a build tool's filter knows.

use std::collections::{BTreeMap, BTreeSet};

use suitescope_bytecode::discover::class_run_as;
use suitescope_bytecode::hierarchy;
use suitescope_classfile::{Annotation, ClassFile, binary_name, descriptor, text};
use suitescope_profile::{Build, Class, SurefireVersion, TestRef, class_names};

/// The first Surefire that takes `Class#method` in an includes file.
const SUREFIRE_WITH_METHODS: &str = "3.0.0-M6";

/// The tests to run.
pub struct Selection<'a> {
    /// By the binary name of the class file.
    pub(super) classes: BTreeMap<String, SelectedClass<'a>>,
    /// Those around the selected classes, as the tests run them.
    pub(super) outer_classes: BTreeSet<&'a str>,
    /// A selected test that has no method, so that no filter can name it. Then every test runs.
    pub unnamed: Option<&'a TestRef>,
    /// The build's Surefire, if it is too old to read methods from a file.
    pub old_surefire: Option<&'a str>,
}

#[derive(Default)]
pub(super) struct SelectedClass<'a> {
    pub methods: BTreeSet<MethodName<'a>>,
    /// Whether a JUnit 4 runner of its own choice runs it, which may name a test's cases `name[0]`.
    pub has_runner: bool,
}

/// A method's name, or the start of one.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct MethodName<'a> {
    pub text: &'a str,
    /// Kotlin and Spock allow names such as `adds (twice)` and `item [2]`, whose ends an id cannot tell from parameters
    /// and a case. So a name is known to be whole only where a class file declares it.
    pub is_whole: bool,
}

impl<'a> Selection<'a> {
    /// `compiled` is sorted by name. Filters know no module, parameters or case, so a test's namesakes run too.
    pub fn new(build: &'a Build, compiled: &[Class], tests: impl IntoIterator<Item = &'a str>) -> Self {
        let mut versions = build.modules.iter().filter_map(|module| module.surefire.as_deref());
        let old_surefire = versions.find(|version| !SurefireVersion::parse(version).is_at_least(SUREFIRE_WITH_METHODS));
        let mut selection =
            Self { classes: BTreeMap::new(), outer_classes: BTreeSet::new(), unnamed: None, old_surefire };

        let mut by_class = BTreeMap::<&str, Vec<&TestRef>>::new();
        for id in tests.into_iter().map(TestRef::new) {
            if has_method(id) {
                by_class.entry(id.class()).or_default().push(id);
            } else {
                selection.unnamed = Some(id);
            }
        }
        for (run_name, tests) in by_class {
            selection.add_class(run_name, &ancestry(run_name, compiled), &tests);
        }
        selection
    }

    fn add_class(&mut self, run_name: &'a str, ancestry: &[ClassFile], tests: &[&'a TestRef]) {
        self.outer_classes.extend(class_names::enclosing(run_name).skip(1));
        // Filters know an inherited inner class only by its class file.
        let name = ancestry.first().map_or(run_name.into(), |class| binary_name(class.name));
        let selected = self.classes.entry(name).or_default();
        selected.has_runner |= ancestry.iter().any(names_a_runner);

        let methods = ancestry.iter().flat_map(|class| &class.methods);
        let declared: BTreeSet<_> =
            methods.map(|method| (text(method.name), descriptor::parameter_list(method.descriptor))).collect();
        for id in tests {
            let name = id.without_parameters().member();
            let is_whole = declared.contains(&(name.into(), id.parameters().into()));
            selected.methods.insert(MethodName { text: name, is_whole });
        }
    }
}

/// An engine's own name for a test starts with a segment in brackets.
fn has_method(id: &TestRef) -> bool {
    let member = id.without_case().member();
    !member.is_empty() && !member.starts_with('[')
}

/// The class that runs under this name, and then its supertypes; empty if it was not compiled here.
fn ancestry<'c>(run_name: &str, compiled: &'c [Class]) -> Vec<ClassFile<'c>> {
    let bytes_of = |name: &str| {
        let position = compiled.binary_search_by(|class| class.name.as_str().cmp(name)).ok()?;
        Some(compiled[position].bytes.as_slice())
    };
    let lookup = |name: &[u8]| bytes_of(&binary_name(name));
    let class = match bytes_of(run_name) {
        Some(bytes) => ClassFile::parse(bytes).ok(),
        None => class_run_as(run_name.replace('.', "/").as_bytes(), &lookup),
    };
    class.map(|class| hierarchy(&class, &lookup)).unwrap_or_default()
}

fn names_a_runner(class: &ClassFile) -> bool {
    let mut annotations = Annotation::all(&class.attributes, &class.pool).into_iter();
    annotations.any(|annotation| annotation.descriptor == b"Lorg/junit/runner/RunWith;")
}
