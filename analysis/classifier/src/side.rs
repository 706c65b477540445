//! One version as the classifier sees it: its own run, its compiled code and its test sources.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::{Normaliser, Place, fingerprint};
use suitescope_classfile::internal_name;
use suitescope_classfile::{Assertions, ClassFile, MemberRef, Project, access, binary_name, descriptor, text};
use suitescope_profile::class_names::top_level;
use suitescope_profile::{ModuleIndex, Profile, Role};
use suitescope_source::JavaFile;

use crate::helpers::ClassWork;
use suitescope_profile::{WholeTest, WholeTests, whole_tests};

/// Parses a module's test source, such as `com/acme/CartTest.java`; `None` where it is unknown.
pub type ReadSource<'p> = &'p dyn Fn(ModuleIndex, &str) -> Option<JavaFile>;

/// Tests come in the order of their ids, so a file is seldom wanted again once this many others have been.
const SOURCES_KEPT: usize = 64;

type SourceCache = FxHashMap<(ModuleIndex, String), Option<Rc<JavaFile>>>;

pub struct Side<'p> {
    pub(crate) profile: &'p Profile,
    pub(crate) verdicts: WholeTests<'p>,
    pub(crate) class_work: ClassWork<'p>,
    tests: Normaliser<'p>,
    /// The test classes as a module sees them, for each module with a class whose name another module also uses.
    twins: FxHashMap<ModuleIndex, Normaliser<'p>>,
    program: OnceCell<Normaliser<'p>>,
    /// A hash of the class files of each top-level test class and all within it.
    families: FxHashMap<&'p str, u64>,
    assertions: RefCell<Assertions>,
    read_source: ReadSource<'p>,
    sources: RefCell<SourceCache>,
}

/// A method of a test class.
#[derive(Clone, Copy)]
pub(crate) struct Located<'s, 'p> {
    pub side: &'s Side<'p>,
    pub module: ModuleIndex,
    pub place: Place<'s, 'p>,
}

pub(crate) fn code_of(profile: &Profile, role: Role) -> Normaliser<'_> {
    Normaliser::new(profile.classes.iter().filter(|class| class.role == role).map(|class| &class.bytes[..]))
}

impl<'p> Side<'p> {
    pub fn new(profile: &'p Profile, read_source: ReadSource<'p>) -> Self {
        let test_classes = || profile.classes.iter().filter(|class| class.role == Role::Test);
        let mut families = FxHashMap::<&str, u64>::default();
        let (mut names, mut shadowed) = (FxHashSet::default(), FxHashSet::default());
        for class in test_classes() {
            let family = families.entry(top_level(&class.name)).or_default();
            *family = fingerprint(&(*family, &class.bytes));
            if !names.insert(&class.name) {
                shadowed.insert(class.module);
            }
        }
        let own_first = |module| {
            let classes = test_classes().filter(|class| class.module == module).chain(test_classes());
            (module, Normaliser::new(classes.map(|class| &class.bytes[..])))
        };
        Self {
            profile,
            verdicts: whole_tests(profile),
            class_work: ClassWork::of(profile),
            tests: code_of(profile, Role::Test),
            twins: shadowed.into_iter().map(own_first).collect(),
            program: OnceCell::new(),
            families,
            assertions: RefCell::default(),
            read_source,
            sources: RefCell::default(),
        }
    }

    pub(crate) fn tests(&self, module: ModuleIndex) -> &Normaliser<'p> {
        self.twins.get(&module).unwrap_or(&self.tests)
    }

    pub(crate) fn program(&self) -> &Normaliser<'p> {
        self.program.get_or_init(|| code_of(self.profile, Role::Program))
    }

    pub(crate) fn module_name(&self, module: ModuleIndex) -> &'p str {
        self.profile.run.build.modules.get(module as usize).map_or("", |module| &module.name)
    }

    /// The method that a test runs; `None` where it has none, or a library declares it.
    pub(crate) fn locate(&self, test: &WholeTest) -> Option<Located<'_, 'p>> {
        let (name, ancestry) = (test.method()?, self.tests(test.module()).ancestry(&internal_name(test.class())));
        let methods = ancestry.iter().flat_map(|&class| class.methods.iter().map(move |method| (class, method)));
        // A public class gets a bridge for each public method that it inherits from a class that is not.
        let mut named = methods.filter(|(_, method)| !method.is(access::BRIDGE) && text(method.name) == name);
        let exact =
            named.clone().find(|(_, method)| descriptor::parameter_list(method.descriptor) == test.parameters());
        Some(Located { side: self, module: test.module(), place: exact.or_else(|| named.next())? })
    }

    pub(crate) fn find(&self, module: ModuleIndex, class: &[u8], name: &[u8], types: &[u8]) -> Option<Located<'_, 'p>> {
        let class = self.tests(module).class(class)?;
        Some(Located { side: self, module, place: (class, class.method(name, types)?) })
    }

    /// Whether a call asserts: by its name, or through a helper.
    pub(crate) fn asserts(&self, callee: MemberRef) -> bool {
        self.assertions.borrow_mut().call_asserts(self, callee)
    }

    fn source(&self, module: ModuleIndex, class: &ClassFile) -> Option<Rc<JavaFile>> {
        let mut sources = self.sources.borrow_mut();
        if sources.len() > SOURCES_KEPT {
            sources.clear();
        }
        let read = |(module, path): &(ModuleIndex, String)| (self.read_source)(*module, path).map(Rc::new);
        sources.entry((module, class.source_path())).or_insert_with_key(read).clone()
    }
}

impl Project for Side<'_> {
    fn test_class(&self, name: &[u8]) -> Option<Vec<u8>> {
        self.tests.class(name).map(|class| class.bytes.to_vec())
    }

    fn is_program(&self, name: &[u8]) -> bool {
        self.profile.class_named(&binary_name(name)).is_some_and(|class| class.role == Role::Program)
    }
}

impl<'s, 'p> Located<'s, 'p> {
    pub fn classes(self) -> &'s Normaliser<'p> {
        self.side.tests(self.module)
    }

    /// Tells methods apart within one process.
    pub fn address(self) -> usize {
        std::ptr::from_ref(self.place.1).addr()
    }

    /// Whether both are the same method of class files that have the same bytes.
    pub fn is_identical(self, other: Located) -> bool {
        let name = binary_name(self.place.0.name);
        let family = |side: &Side| side.families.get(top_level(&name)).copied();
        self.place.1.span == other.place.1.span
            && family(self.side) == family(other.side)
            && self.place.0.bytes == other.place.0.bytes
    }

    /// Reads the class that declares it from source, where that is known.
    pub fn with_source<T>(self, read: impl FnOnce(suitescope_source::Class) -> Option<T>) -> Option<T> {
        let file = self.side.source(self.module, self.place.0)?;
        read(file.class(&binary_name(self.place.0.name))?)
    }

    /// Reads its declaration from source, where that is known.
    pub fn with_declaration<T>(self, read: impl FnOnce(suitescope_source::Method) -> T) -> Option<T> {
        let parameters: Vec<_> = descriptor::parameters(self.place.1.descriptor).map(descriptor::type_name).collect();
        self.with_source(|class| class.method(&text(self.place.1.name), &parameters).map(read))
    }

    /// Its declaration as written, without the indentation that all its lines share.
    pub fn source_text(self) -> Option<String> {
        self.with_declaration(|method| {
            let text = method.node.text();
            let indentation = |line: &str| line.len() - line.trim_ascii_start().len();
            let later = text.lines().skip(1).filter(|line| !line.trim_ascii().is_empty());
            let margin = later.map(indentation).min().unwrap_or(0);
            text.lines().map(|line| &line[indentation(line).min(margin)..]).collect::<Vec<_>>().join("\n")
        })
    }
}
