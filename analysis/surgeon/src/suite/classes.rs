//! The compiled test classes: where a test is declared, and what its code calls.

use std::sync::OnceLock;

use rayon::prelude::*;
use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::discover::class_run_as;
use suitescope_bytecode::hierarchy;
use suitescope_classfile::{ClassFile, Member, MemberRef, Project, access, binary_name, descriptor, text};
use suitescope_profile::{Class, ClassIndex, ModuleIndex, Profile, Role, Test, class_names};

pub(crate) struct TestClasses<'p> {
    profile: &'p Profile,
    /// By [`ClassIndex`]; `None` for the program's, and for one that does not parse.
    parsed: Vec<Option<ClassFile<'p>>>,
    /// By [`ClassIndex`]. Each is worked out once, since that parses every supertype anew.
    ancestries: Vec<OnceLock<Vec<ClassIndex>>>,
    /// By [`ClassIndex`], the positions of the methods of each name. A generated class has thousands.
    methods_by_name: Vec<OnceLock<FxHashMap<String, Vec<usize>>>>,
}

/// A method of a test class, by its position in the class file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Compiled {
    pub class: ClassIndex,
    pub position: usize,
}

impl<'p> TestClasses<'p> {
    pub fn of(profile: &'p Profile) -> Self {
        let parsed = profile.classes.par_iter().map(parse_if_test).collect();
        let classes = profile.classes.len();
        Self {
            profile,
            parsed,
            ancestries: vec![OnceLock::new(); classes],
            methods_by_name: vec![OnceLock::new(); classes],
        }
    }

    /// `index` comes from this type's own answers.
    pub fn get(&self, index: ClassIndex) -> &ClassFile<'p> {
        self.parsed[index as usize].as_ref().expect("only parsed classes are found")
    }

    /// The profile's row for a class, with its name, module and file.
    pub fn row(&self, index: ClassIndex) -> &'p Class {
        &self.profile.classes[index as usize]
    }

    pub fn member(&self, method: Compiled) -> &Member<'p> {
        &self.get(method.class).methods[method.position]
    }

    /// The line of a method's first statement, if the class file has line numbers.
    pub fn first_line(&self, method: Compiled) -> Option<u32> {
        let code = self.get(method.class).code(self.member(method)).ok()??;
        code.instructions.iter().map(|instruction| u32::from(instruction.line)).find(|&line| line > 0)
    }

    /// The class that runs under this name and its supertypes among the test classes, as methods are looked up.
    pub fn ancestry(&self, run_name: &str, module: ModuleIndex) -> &[ClassIndex] {
        let Some(class) = self.find_run_as(run_name, module) else { return &[] };
        self.ancestries[class as usize].get_or_init(|| {
            let module = self.row(class).module;
            let classes = hierarchy(self.get(class), &|name| self.bytes_of(name, module));
            classes.iter().filter_map(|found| self.find(&binary_name(found.name), module)).collect()
        })
    }

    /// The method that a test runs, in the ancestry of its class.
    pub fn declaration(&self, ancestry: &[ClassIndex], test: &Test) -> Option<Compiled> {
        let name = test.method.as_deref()?;
        // Kotlin allows a name such as `adds (twice)`, whose end would be taken for parameters.
        let parameters = if name.ends_with(')') { "" } else { test.id.parameters() };
        ancestry.iter().find_map(|&class| {
            let mut namesakes = self.methods_named(class, name).iter().map(|&position| Compiled { class, position });
            namesakes.find(|&method| has_parameters(self.member(method), parameters))
        })
    }

    fn methods_named(&self, class: ClassIndex, name: &str) -> &[usize] {
        let by_name = self.methods_by_name[class as usize].get_or_init(|| {
            let mut by_name = FxHashMap::<String, Vec<usize>>::default();
            for (position, method) in self.get(class).methods.iter().enumerate() {
                by_name.entry(text(method.name).into()).or_default().push(position);
            }
            by_name
        });
        by_name.get(name).map_or(&[], Vec::as_slice)
    }

    /// The fields and methods that a method and its lambdas name.
    pub fn references(&self, method: Compiled) -> FxHashSet<MemberRef<'p>> {
        let class = self.get(method.class);
        let mut found = FxHashSet::default();
        let mut pending = vec![self.member(method)];
        while let Some(member) = pending.pop() {
            let Ok(Some(code)) = class.code(member) else { continue };
            for constant in code.instructions.iter().filter_map(|instruction| instruction.constant()) {
                for named in class.pool.member(constant).into_iter().chain(class.handles_of(constant)) {
                    let is_own_lambda = named.owner == class.name && named.name.starts_with(b"lambda$");
                    if found.insert(named) && is_own_lambda {
                        pending.extend(class.method(named.name, named.descriptor));
                    }
                }
            }
        }
        found
    }

    /// The fields, methods and nested classes that code in this class can name without a qualifier.
    pub fn names_in_scope(&self, class: ClassIndex) -> FxHashSet<&'p [u8]> {
        let class = self.row(class);
        let mut names = FxHashSet::default();
        for enclosing in class_names::enclosing(&class.name) {
            for &holder in self.ancestry(enclosing, class.module) {
                let parsed = self.get(holder);
                names.extend(parsed.fields.iter().chain(&parsed.methods).map(|member| member.name));
                names.extend(self.nested_names(holder).into_iter().map(str::as_bytes));
            }
        }
        names
    }

    /// The names of the classes that some test class extends or implements.
    pub fn supertypes(&self) -> FxHashSet<String> {
        self.parsed.iter().flatten().flat_map(ClassFile::supertypes).map(binary_name).collect()
    }

    /// `Line` for `Cart$Line`. Classes are sorted by name, so those within one class stand together.
    fn nested_names(&self, outer: ClassIndex) -> Vec<&'p str> {
        let all = &self.profile.classes;
        let prefix = format!("{}$", self.row(outer).name);
        let first = all.partition_point(|class| class.name < prefix);
        all[first..].iter().map_while(|class| class.name.strip_prefix(&prefix)).collect()
    }

    /// The test class of this binary name, from `module` where several modules have one.
    fn find(&self, name: &str, module: ModuleIndex) -> Option<ClassIndex> {
        let all = &self.profile.classes;
        let first = all.partition_point(|class| class.name.as_str() < name);
        let namesakes = (first..all.len()).take_while(|&index| all[index].name == name);
        let test_classes = namesakes.filter(|&index| self.parsed[index].is_some());
        test_classes.min_by_key(|&index| all[index].module != module).map(|index| index as ClassIndex)
    }

    /// As [`Self::find`], where the name may be the run name of an inherited inner class.
    fn find_run_as(&self, run_name: &str, module: ModuleIndex) -> Option<ClassIndex> {
        if let Some(class) = self.find(run_name, module) {
            return Some(class);
        }
        let inherited = class_run_as(run_name.replace('.', "/").as_bytes(), &|name| self.bytes_of(name, module))?;
        self.find(&binary_name(inherited.name), module)
    }

    fn bytes_of(&self, internal_name: &[u8], module: ModuleIndex) -> Option<&'p [u8]> {
        Some(self.get(self.find(&binary_name(internal_name), module)?).bytes)
    }
}

/// Lets the search for assertions follow calls into helpers.
impl Project for TestClasses<'_> {
    fn test_class(&self, name: &[u8]) -> Option<Vec<u8>> {
        self.bytes_of(name, 0).map(<[u8]>::to_vec)
    }

    fn is_program(&self, name: &[u8]) -> bool {
        self.profile.class_named(&binary_name(name)).is_some_and(|class| class.role == Role::Program)
    }
}

fn parse_if_test(class: &Class) -> Option<ClassFile<'_>> {
    if class.role == Role::Test { ClassFile::parse(&class.bytes).ok() } else { None }
}

fn has_parameters(method: &Member, parameters: &str) -> bool {
    !method.is(access::BRIDGE) && descriptor::parameter_list(method.descriptor) == parameters
}
