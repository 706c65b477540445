//! One version as the classifier sees it: its own run, its compiled code and its test sources.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError};

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::{Detail, Normaliser, Place, fingerprint};
use suitescope_classfile::{Assertions, ClassFile, Instruction, Member, MemberRef, Project};
use suitescope_classfile::{access, binary_name, descriptor, internal_name, text};
use suitescope_profile::class_names::{enclosing, top_level};
use suitescope_profile::{ModuleIndex, Profile, Role, WholeTest, WholeTests, whole_tests};
use suitescope_source::JavaFile;

/// Parses a module's test source, such as `com/acme/CartTest.java`; `None` where it is unknown.
pub type ReadSource<'p> = &'p (dyn Fn(ModuleIndex, &str) -> Option<JavaFile> + Sync);

/// Tests come in the order of their ids, so a file is seldom wanted again once this many others have been.
const SOURCES_KEPT: usize = 64;

type SourceCache = FxHashMap<(ModuleIndex, String), Option<Arc<JavaFile>>>;

/// One of the two versions that are compared.
pub struct Side<'p> {
    pub(crate) profile: &'p Profile,
    pub(crate) tests: WholeTests<'p>,
    test_classes: Normaliser<'p>,
    /// The test classes as a module sees them, for each module with a class whose name another module also uses.
    twins: FxHashMap<ModuleIndex, Normaliser<'p>>,
    /// Parsed only when it is needed.
    program: OnceLock<Normaliser<'p>>,
    /// A hash of the class files of each top-level test class and all within it.
    families: FxHashMap<&'p str, u64>,
    assertions: Mutex<Assertions>,
    read_source: ReadSource<'p>,
    sources: Mutex<SourceCache>,
}

/// A method of a test class.
#[derive(Clone, Copy)]
pub(crate) struct Located<'s, 'p> {
    pub side: &'s Side<'p>,
    pub module: ModuleIndex,
    pub class: &'s ClassFile<'p>,
    pub method: &'s Member<'p>,
}

/// What the locks guard are caches, which a panic elsewhere leaves usable.
fn locked<T>(cache: &Mutex<T>) -> MutexGuard<'_, T> {
    cache.lock().unwrap_or_else(PoisonError::into_inner)
}

fn code_of(profile: &Profile, role: Role) -> Normaliser<'_> {
    Normaliser::new(profile.classes.iter().filter(|class| class.role == role).map(|class| &class.bytes[..]))
}

impl<'p> Side<'p> {
    /// `profile` is the version's own run.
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
            tests: whole_tests(profile),
            test_classes: code_of(profile, Role::Test),
            twins: shadowed.into_iter().map(own_first).collect(),
            program: OnceLock::new(),
            families,
            assertions: Mutex::default(),
            read_source,
            sources: Mutex::default(),
        }
    }

    /// As this module sees them.
    pub(crate) fn test_classes(&self, module: ModuleIndex) -> &Normaliser<'p> {
        self.twins.get(&module).unwrap_or(&self.test_classes)
    }

    pub(crate) fn program(&self) -> &Normaliser<'p> {
        self.program.get_or_init(|| code_of(self.profile, Role::Program))
    }

    pub(crate) fn module_name(&self, module: ModuleIndex) -> &'p str {
        self.profile.run.build.modules.get(module as usize).map_or("", |module| &module.name)
    }

    /// The method that a test runs; `None` where it has none, or a library declares it.
    pub(crate) fn locate(&self, test: &WholeTest) -> Option<Located<'_, 'p>> {
        let (name, module) = (internal_name(test.method()?), test.module());
        let mut first = None;
        for class in self.test_classes(module).ancestry(&internal_name(test.class())) {
            // A public class gets a bridge for each public method that it inherits from a class that is not.
            for method in class.methods.iter().filter(|method| method.name == name && !method.is(access::BRIDGE)) {
                let located = Located { side: self, module, class, method };
                if descriptor::parameter_list(method.descriptor) == test.parameters() {
                    return Some(located);
                }
                first.get_or_insert(located);
            }
        }
        first
    }

    /// Those of a test class and of its supertypes, nearest first.
    pub(crate) fn methods_of(&self, module: ModuleIndex, class: &str) -> Vec<Located<'_, 'p>> {
        let mut methods = Vec::new();
        for class in self.test_classes(module).ancestry(&internal_name(class)) {
            methods.extend(class.methods.iter().map(|method| Located { side: self, module, class, method }));
        }
        methods
    }

    /// A test's class and the classes around it, each with its supertypes.
    pub(crate) fn classes_around(&self, test: &WholeTest) -> Vec<&ClassFile<'p>> {
        let classes = self.test_classes(test.module());
        enclosing(test.class()).flat_map(|class| classes.ancestry(&internal_name(class))).collect()
    }

    /// The method that this very class declares.
    pub(crate) fn find(&self, module: ModuleIndex, wanted: MemberRef) -> Option<Located<'_, 'p>> {
        let class = self.test_classes(module).class(wanted.owner)?;
        Some(Located { side: self, module, class, method: class.method(wanted.name, wanted.descriptor)? })
    }

    /// Whether a call asserts: by its name, or through a helper.
    pub(crate) fn asserts(&self, callee: MemberRef) -> bool {
        locked(&self.assertions).call_asserts(self, callee)
    }

    fn source(&self, module: ModuleIndex, class: &ClassFile) -> Option<Arc<JavaFile>> {
        let key = (module, class.source_path());
        if let Some(known) = locked(&self.sources).get(&key) {
            return known.clone();
        }
        // Other threads go on while this one parses.
        let file = (self.read_source)(module, &key.1).map(Arc::new);
        let mut sources = locked(&self.sources);
        if sources.len() > SOURCES_KEPT {
            sources.clear();
        }
        sources.insert(key, file.clone());
        file
    }
}

impl Project for Side<'_> {
    fn test_class(&self, name: &[u8]) -> Option<Vec<u8>> {
        self.test_classes.class(name).map(|class| class.bytes.to_vec())
    }

    fn is_program(&self, name: &[u8]) -> bool {
        self.profile.class_named(&binary_name(name)).is_some_and(|class| class.role == Role::Program)
    }
}

impl<'s, 'p> Located<'s, 'p> {
    /// The test classes among which it lies.
    pub fn classes(self) -> &'s Normaliser<'p> {
        self.side.test_classes(self.module)
    }

    pub fn place(self) -> Place<'s, 'p> {
        (self.class, self.method)
    }

    /// Its code in normal form.
    pub fn normalised(self, detail: Detail) -> Vec<u64> {
        self.classes().instructions(self.place(), detail)
    }

    /// The method itself, then its lambdas, accessors and anonymous classes.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        self.classes().parts(self.place()).into_iter().map(move |(class, method)| Self { class, method, ..self })
    }

    /// None where it has no code that can be read.
    pub fn instructions(self) -> Vec<Instruction> {
        self.class.code(self.method).ok().flatten().map(|code| code.instructions).unwrap_or_default()
    }

    /// The member that an instruction names, after those of which it makes a lambda.
    pub fn members_in(self, instruction: &Instruction) -> Vec<MemberRef<'p>> {
        let Some(constant) = instruction.constant() else { return Vec::new() };
        self.class.handles_of(constant).chain(self.class.pool.member(constant)).collect()
    }

    /// Tells methods apart within one process.
    pub fn address(self) -> usize {
        std::ptr::from_ref(self.method).addr()
    }

    /// Whether both are the same method of class files that have the same bytes.
    pub fn is_identical(self, other: Located) -> bool {
        let name = binary_name(self.class.name);
        let family = |side: &Side| side.families.get(top_level(&name)).copied();
        self.method.span == other.method.span
            && family(self.side) == family(other.side)
            && self.class.bytes == other.class.bytes
    }

    /// The parsed source of its class, where that is known.
    pub fn source_file(self) -> Option<Arc<JavaFile>> {
        self.side.source(self.module, self.class)
    }

    /// The line of its name, or without its source that of its first statement.
    pub fn line(self) -> Option<u32> {
        let compiled = || self.instructions().first().map(|first| first.line.into()).filter(|&line| line > 0);
        self.with_declaration(|method| method.line()).or_else(compiled)
    }

    /// Reads the class that declares it from source, where that is known.
    pub fn with_source<T>(self, read: impl FnOnce(suitescope_source::Class) -> Option<T>) -> Option<T> {
        read(self.source_file()?.class(&binary_name(self.class.name))?)
    }

    /// Reads its declaration from source, where that is known.
    pub fn with_declaration<T>(self, read: impl FnOnce(suitescope_source::Method) -> T) -> Option<T> {
        let parameters: Vec<_> = descriptor::parameters(self.method.descriptor).map(descriptor::type_name).collect();
        self.with_source(|class| class.method(&text(self.method.name), &parameters).map(read))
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
