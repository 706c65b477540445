//! Finds the tests that a user names in a build's class files, before any has run.

use std::collections::{BTreeMap, HashMap};

use suitescope_bytecode::discover::{runs_within, test_methods};
use suitescope_classfile::{ClassFile, Root, RootError, binary_name, descriptor, internal_name, text};
use suitescope_profile::class_names::top_level;
use suitescope_profile::endings::resolve;
use suitescope_profile::{Build, Module, ModuleIndex, TestId, TestRef};

use super::error::Error;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) struct Named {
    /// With the case that the user gave, if any.
    pub id: TestId,
    pub module: ModuleIndex,
    pub class: String,
    pub method: String,
}

pub(super) struct Names {
    /// By id.
    tests: BTreeMap<TestId, Named>,
    /// The classes in the tests' roots, by internal name.
    modules: HashMap<Vec<u8>, ModuleIndex>,
}

impl Names {
    pub fn of(build: &Build) -> Result<Self, RootError> {
        let (mut all, mut modules) = (Vec::new(), HashMap::new());
        let files = build.modules.iter().map(test_class_files).collect::<Result<Vec<_>, _>>()?;
        for (module, own) in (0..).zip(&files) {
            // A base class may be in a module that holds test support.
            let lookup = |name: &[u8]| std::iter::once(own).chain(&files).find_map(|it| Some(&it.get(name)?[..]));
            for class in own.values().filter_map(|bytes| ClassFile::parse(bytes).ok()) {
                modules.entry(class.name.to_vec()).or_insert(module);
                if class.needs_outer_instance() {
                    continue;
                }
                for inner in runs_within(&class, &lookup) {
                    for test in test_methods(&inner.class, &lookup) {
                        let (class, method) = (binary_name(&inner.run_name), text(test.name).into_owned());
                        let id = TestId::of_method(&class, &method, &descriptor::parameter_list(test.descriptor));
                        all.push(Named { id, module, class, method });
                    }
                }
            }
        }
        let mut holders = HashMap::<TestId, usize>::new();
        all.iter().for_each(|test| *holders.entry(test.id.clone()).or_default() += 1);
        for test in all.iter_mut().filter(|test| holders[&test.id] > 1) {
            test.id = test.id.in_module(&build.modules[test.module as usize].name);
        }
        Ok(Self { tests: all.into_iter().map(|test| (test.id.clone(), test)).collect(), modules })
    }

    /// Overloads run together, so a name that only they share is clear enough.
    pub fn find(&self, typed: &str) -> Result<Named, Error> {
        let (typed_id, ids) = (TestRef::new(typed), self.tests.keys().map(|id| id.as_str()));
        let unclear = |candidates| Error::UnclearTest { typed: typed.into(), candidates };
        let candidates = match resolve(ids, typed_id.without_case()) {
            Ok(id) => vec![id],
            Err(candidates) => candidates,
        };
        let name_of = |id: &String| TestRef::new(id).without_parameters().to_owned();
        let id = match &candidates[..] {
            [] => return self.known_only_when_run(typed_id).ok_or_else(|| unclear(Vec::new())),
            [only] => TestId::from(only.as_str()),
            [first, others @ ..] if others.iter().all(|other| name_of(other) == name_of(first)) => name_of(first),
            _ => return Err(unclear(candidates)),
        };
        let found = self.tests[TestRef::new(&candidates[0])].clone();
        Ok(Named { id: id.with_case(&typed_id.case_numbers()), ..found })
    }

    /// Some runners make up their tests, or mark them in ways that we do not know. Such a test needs its whole id.
    fn known_only_when_run(&self, id: &TestRef) -> Option<Named> {
        let (class, method) = (id.class(), id.without_parameters().member());
        let module = *self.modules.get(&internal_name(top_level(class)))?;
        (!method.is_empty()).then(|| Named { id: id.to_owned(), module, class: class.into(), method: method.into() })
    }
}

/// By internal name.
fn test_class_files(module: &Module) -> Result<BTreeMap<Vec<u8>, Vec<u8>>, RootError> {
    let mut files = BTreeMap::new();
    for root in Root::open_all(&module.tests)? {
        for file in root.class_files()? {
            let name = file.trim_end_matches(".class").as_bytes().to_vec();
            files.entry(name).or_insert(root.read(&file)?.unwrap_or_default());
        }
    }
    Ok(files)
}

#[cfg(test)]
mod tests {
    use suitescope_specimens::java;

    use super::*;

    /// `expected` is the id and the module, or else the candidates.
    #[track_caller]
    fn check(modules: &[&str], typed: &str, expected: &str) {
        let compiled = java(
            r#"
            import org.junit.jupiter.api.*;
            abstract class Contract { @Nested class Empty { @Test void hasNone() {} } }
            class ListTest extends Contract { @Test void adds() {} @Test void sums(int a) {} @Test void sums(long a) {} }
            class SetTest { @Test void adds() {} }
        "#,
        );
        let module =
            |name: &&str| Module { name: (*name).into(), tests: vec![compiled.folder.clone()], ..Module::default() };
        let build = Build { modules: modules.iter().map(module).collect(), ..Build::default() };
        let answer = match Names::of(&build).unwrap().find(typed) {
            Ok(test) => format!("{} in {}", test.id, test.module),
            Err(Error::UnclearTest { candidates, .. }) => candidates.join(" or "),
            Err(other) => panic!("{other}"),
        };
        assert_eq!(answer, expected);
    }

    #[test]
    fn an_ending_finds_an_inherited_nested_test() {
        check(&["a"], "hasNone[2]", "ListTest$Empty#hasNone[2] in 0");
    }

    #[test]
    fn overloads_are_one_test_and_namesakes_are_not() {
        check(&["a"], "sums", "ListTest#sums in 0");
        check(&["a"], "adds", "ListTest#adds or SetTest#adds");
    }

    #[test]
    fn twins_need_their_module() {
        check(&["a", "b"], "SetTest#adds", "a:SetTest#adds or b:SetTest#adds");
        check(&["a", "b"], "b:SetTest#adds", "b:SetTest#adds in 1");
    }

    #[test]
    fn a_test_that_no_class_file_shows_needs_a_class_that_is_there() {
        check(&["a"], "SetTest#madeUp", "SetTest#madeUp in 0");
        check(&["a"], "madeUp", "");
        check(&["a"], "MapTest#adds", "");
    }
}
