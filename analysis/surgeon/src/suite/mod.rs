//! Joins a profile's rows to the test methods that they ran, compiled and in source.

mod classes;

use std::collections::BTreeMap;

pub(crate) use classes::{Compiled, TestClasses};
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use suitescope_classfile::{descriptor, text};
use suitescope_profile::{ClassIndex, FileIndex, Outcome, Profile, Test, TestIndex};
use suitescope_source::{Error, JavaFile, Method, NodeId, RecordedSources};

/// A position in [`Suite::declarations`].
pub(crate) type DeclarationIndex = u32;

pub struct Suite<'p> {
    pub(crate) profile: &'p Profile,
    pub(crate) classes: TestClasses<'p>,
    /// In the order of their first rows.
    pub(crate) declarations: Vec<Declaration>,
    /// By test.
    declared_as: Vec<DeclarationIndex>,
    /// The files that declare tests.
    files: BTreeMap<FileIndex, Result<JavaFile, Error>>,
}

/// One test method as written, which its cases and the classes that inherit it share.
pub(crate) struct Declaration {
    /// `None` for a test with no method, or one inherited from a library.
    pub compiled: Option<Compiled>,
    /// Ascending.
    pub rows: Vec<TestIndex>,
    node: Option<NodeId>,
}

/// Where a test is declared.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Place {
    pub file: FileIndex,
    /// Its first annotation.
    pub first_line: u32,
    /// Its name.
    pub line: u32,
    pub last_line: u32,
}

/// What makes two rows the same test as written.
#[derive(PartialEq, Eq, Hash)]
enum Origin<'p> {
    Compiled(Compiled),
    /// A library's class, and a method's name.
    Library(&'p [u8], &'p str),
    Id(&'p str),
}

impl<'p> Suite<'p> {
    /// Reads and parses the test sources, where they are still as they were in the run.
    pub fn read(profile: &'p Profile) -> Self {
        let classes = TestClasses::of(profile);
        let by_class =
            profile.tests.par_chunk_by(|one, other| (one.module, &one.class) == (other.module, &other.class));
        let origins: Vec<Origin> = by_class.flat_map_iter(|tests| origins(&classes, tests)).collect();
        let mut known = FxHashMap::default();
        let (mut declarations, mut declared_as) = (Vec::<Declaration>::new(), Vec::new());
        for (row, origin) in (0..).zip(origins) {
            let compiled = if let Origin::Compiled(method) = origin { Some(method) } else { None };
            let index = *known.entry(origin).or_insert_with(|| {
                declarations.push(Declaration { compiled, rows: Vec::new(), node: None });
                declarations.len() - 1
            });
            declarations[index].rows.push(row);
            declared_as.push(index as DeclarationIndex);
        }
        let mut suite = Self { profile, classes, declarations, declared_as, files: BTreeMap::new() };
        suite.read_sources();
        suite
    }

    /// `None` without its source.
    pub fn place(&self, test: TestIndex) -> Option<Place> {
        let method = self.source(test)?;
        let (first_line, last_line) = method.lines().into_inner();
        Some(Place { file: self.file_of(test)?, first_line, line: method.line(), last_line })
    }

    /// Why each file that declares tests could not be used.
    pub fn warnings(&self) -> Vec<&Error> {
        self.files.values().filter_map(|file| file.as_ref().err()).collect()
    }

    pub fn has_sources(&self) -> bool {
        self.declarations.iter().any(|declaration| declaration.node.is_some())
    }

    pub(crate) fn declared_as(&self, test: TestIndex) -> DeclarationIndex {
        self.declared_as[test as usize]
    }

    pub(crate) fn declaration(&self, test: TestIndex) -> &Declaration {
        &self.declarations[self.declared_as(test) as usize]
    }

    pub(crate) fn declaring_class(&self, test: TestIndex) -> Option<ClassIndex> {
        self.declaration(test).compiled.map(|method| method.class)
    }

    /// Whether the class that ran it is not known to declare it.
    pub(crate) fn is_inherited(&self, test: TestIndex) -> bool {
        let declaring = self.declaring_class(test).map(|class| &self.profile.classes[class as usize].name);
        declaring != Some(&self.profile.test(test).class)
    }

    /// Only such tests get advice, or are its target.
    pub(crate) fn is_advisable(&self, test: TestIndex) -> bool {
        let test = self.profile.test(test);
        test.outcome == Outcome::Pass && !test.calls.is_empty()
    }

    /// The class that ran it, told apart from its namesakes in other modules.
    pub(crate) fn home(&self, test: TestIndex) -> (u32, &'p str) {
        let test = self.profile.test(test);
        (test.module, &test.class)
    }

    /// The file that declares it, whether or not that can be read.
    pub fn file_of(&self, test: TestIndex) -> Option<FileIndex> {
        Some(self.profile.classes[self.declaring_class(test)? as usize].file)
    }

    pub(crate) fn source(&self, test: TestIndex) -> Option<Method<'_>> {
        let file = self.files.get(&self.file_of(test)?)?.as_ref().ok()?;
        Method::of(file.node(self.declaration(test).node?))
    }

    fn read_sources(&mut self) {
        let mut wanted: BTreeMap<FileIndex, Vec<(usize, Compiled)>> = BTreeMap::new();
        for (index, declaration) in self.declarations.iter().enumerate() {
            if let Some(method) = declaration.compiled {
                wanted.entry(self.profile.classes[method.class as usize].file).or_default().push((index, method));
            }
        }
        let file = |index: FileIndex| &self.profile.files[index as usize];
        let sources = RecordedSources::new(&self.profile.run.build, wanted.keys().map(|&index| file(index)));
        let read = |(index, methods): (FileIndex, Vec<_>)| {
            let located = sources.java(file(index)).and_then(|java| {
                let nodes = self.locate(&java, &methods).ok_or_else(|| Error::Stale(file(index).path.clone()))?;
                Ok((java, nodes))
            });
            match located {
                Ok((java, nodes)) => (index, Ok(java), nodes),
                Err(error) => (index, Err(error), Vec::new()),
            }
        };
        for (index, java, nodes) in wanted.into_par_iter().map(read).collect::<Vec<_>>() {
            self.files.insert(index, java);
            for (declaration, node) in nodes {
                self.declarations[declaration].node = Some(node);
            }
        }
    }

    /// `None` if the file has none of the methods, or has one elsewhere than the class file says.
    fn locate(&self, file: &JavaFile, methods: &[(usize, Compiled)]) -> Option<Vec<(usize, NodeId)>> {
        let classes: Vec<_> = file.classes().into_iter().map(|class| (class.binary_name(), class)).collect();
        let mut named: FxHashMap<(&str, &str), Vec<Method>> = FxHashMap::default();
        for (name, class) in &classes {
            class.methods().for_each(|method| named.entry((name, method.name())).or_default().push(method));
        }
        let find = |&(declaration, method): &(usize, Compiled)| {
            let (class, member) = (&self.profile.classes[method.class as usize], self.classes.member(method));
            let parameters: Vec<_> = descriptor::parameters(member.descriptor).map(descriptor::type_name).collect();
            let namesakes = named.get(&(&*class.name, &*text(member.name)))?.clone();
            let source = Method::overload(namesakes, &parameters)?;
            let is_in_place = self.classes.first_line(method).is_none_or(|line| source.lines().contains(&line));
            Some(is_in_place.then_some((declaration, source.node.id())))
        };
        methods.iter().filter_map(find).collect::<Option<Vec<_>>>().filter(|nodes| !nodes.is_empty())
    }
}

/// `tests` were all run by one class.
fn origins<'p>(classes: &TestClasses<'p>, tests: &'p [Test]) -> Vec<Origin<'p>> {
    let lineage = classes.lineage(&tests[0].class, tests[0].module);
    let mut superclasses = lineage.iter().filter_map(|&class| classes.get(class).superclass);
    let library = superclasses.rfind(|name| !name.starts_with(b"java/"));
    let origin = |test: &'p Test| match (classes.declaration(&lineage, test), library, &test.method) {
        (Some(method), ..) => Origin::Compiled(method),
        (None, Some(library), Some(name)) => Origin::Library(library, name),
        _ => Origin::Id(test.method_id()),
    };
    tests.iter().map(origin).collect()
}
