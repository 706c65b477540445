//! Finds each declared test in its source file, where that is still the file that its class was compiled from.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use suitescope_classfile::{descriptor, text};
use suitescope_profile::{FileIndex, Profile, SourceFile};
use suitescope_source::{Document, Error, JavaFile, Method, NodeId, RecordedSources};

use super::classes::{Compiled, TestClasses};
use super::declarations::Declaration;

/// The files that declare tests, each parsed or with the reason why it cannot be used.
pub(super) struct TestSources(BTreeMap<FileIndex, Result<TestFile, Error>>);

struct TestFile {
    document: Arc<Document>,
    /// Never empty.
    methods: FxHashMap<Compiled, NodeId>,
}

impl TestSources {
    pub fn read(profile: &Profile, classes: &TestClasses, declarations: &[Declaration]) -> Self {
        let mut wanted: BTreeMap<FileIndex, Vec<Compiled>> = BTreeMap::new();
        for method in declarations.iter().filter_map(|declaration| declaration.compiled) {
            wanted.entry(classes.row(method.class).file).or_default().push(method);
        }
        let recorded =
            RecordedSources::new(&profile.run.build, wanted.keys().map(|&file| &profile.files[file as usize]));
        let files = wanted
            .into_par_iter()
            .map(|(file, methods)| (file, TestFile::read(&recorded, &profile.files[file as usize], classes, &methods)));
        Self(files.collect())
    }

    pub fn method(&self, file: FileIndex, compiled: Compiled) -> Option<Method<'_>> {
        let file = self.0.get(&file)?.as_ref().ok()?;
        Method::of(file.document.java().node(*file.methods.get(&compiled)?))
    }

    /// `None` for a file that declares no test.
    pub fn document(&self, file: FileIndex) -> Option<Result<&Arc<Document>, &Error>> {
        Some(self.0.get(&file)?.as_ref().map(|file| &file.document))
    }

    pub fn usable(&self) -> impl Iterator<Item = &JavaFile> {
        self.0.values().flatten().map(|file| file.document.java())
    }

    pub fn problems(&self) -> Vec<&Error> {
        self.0.values().filter_map(|file| file.as_ref().err()).collect()
    }

    pub fn has_any(&self) -> bool {
        self.0.values().any(Result::is_ok)
    }
}

impl TestFile {
    fn read(
        recorded: &RecordedSources,
        file: &SourceFile,
        classes: &TestClasses,
        wanted: &[Compiled],
    ) -> Result<Self, Error> {
        let document = Arc::new(recorded.document(file)?);
        let methods = locate(document.java(), classes, wanted).ok_or_else(|| Error::Stale(file.path.clone()))?;
        Ok(Self { document, methods })
    }
}

/// `None` if the file has none of the methods, or has one elsewhere than the class file says.
fn locate(java: &JavaFile, classes: &TestClasses, wanted: &[Compiled]) -> Option<FxHashMap<Compiled, NodeId>> {
    let written: Vec<_> = java.classes().into_iter().map(|class| (class.binary_name(), class)).collect();
    let mut by_class_and_name: FxHashMap<(&str, &str), Vec<Method>> = FxHashMap::default();
    for (class_name, class) in &written {
        for method in class.methods() {
            by_class_and_name.entry((class_name, method.name())).or_default().push(method);
        }
    }

    let mut found = FxHashMap::default();
    for &compiled in wanted {
        let member = classes.member(compiled);
        let name = text(member.name);
        let namesakes = by_class_and_name.get(&(&*classes.row(compiled.class).name, &*name)).cloned();
        let parameters: Vec<_> = descriptor::parameters(member.descriptor).map(descriptor::type_name).collect();
        // A generated method is in no source, which says nothing against the file.
        let Some(method) = Method::overload(namesakes.unwrap_or_default(), &parameters) else { continue };
        if classes.first_line(compiled).is_some_and(|line| !method.lines().contains(&line)) {
            return None;
        }
        found.insert(compiled, method.node.id());
    }
    (!found.is_empty()).then_some(found)
}
