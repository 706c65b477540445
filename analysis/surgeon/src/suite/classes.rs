//! The compiled test classes: where a test is declared, and what its code calls.

use rayon::prelude::*;
use rustc_hash::FxHashSet;
use suitescope_bytecode::discover::class_run_as;
use suitescope_classfile::{ClassFile, Member, MemberRef, Project, access, binary_name, descriptor, text};
use suitescope_profile::{ClassIndex, ModuleIndex, Profile, Role, Test};

pub(crate) struct TestClasses<'p> {
    profile: &'p Profile,
    /// By [`ClassIndex`]; `None` for the program's.
    parsed: Vec<Option<ClassFile<'p>>>,
}

/// A method of a test class, by its position in the class file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Compiled {
    pub class: ClassIndex,
    pub position: usize,
}

impl<'p> TestClasses<'p> {
    pub fn of(profile: &'p Profile) -> Self {
        let parse = |class: &'p suitescope_profile::Class| {
            (class.role == Role::Test).then(|| ClassFile::parse(&class.bytes).ok()).flatten()
        };
        Self { profile, parsed: profile.classes.par_iter().map(parse).collect() }
    }

    /// The test class of this name, from `module` where several modules have one.
    pub fn find(&self, name: &str, module: ModuleIndex) -> Option<ClassIndex> {
        let classes = &self.profile.classes;
        let first = classes.partition_point(|class| class.name.as_str() < name);
        let namesakes = (first..classes.len()).take_while(|&index| classes[index].name == name);
        let found =
            namesakes.filter(|&index| self.parsed[index].is_some()).min_by_key(|&i| classes[i].module != module);
        found.map(|index| index as ClassIndex)
    }

    /// As [`Self::find`], where the name may be the run name of an inherited inner class.
    fn find_run_as(&self, run_name: &str, module: ModuleIndex) -> Option<ClassIndex> {
        let lookup = |name: &[u8]| Some(self.get(self.find(&binary_name(name), module)?).bytes);
        let inherited = || class_run_as(run_name.replace('.', "/").as_bytes(), &lookup);
        self.find(run_name, module).or_else(|| self.find(&binary_name(inherited()?.name), module))
    }

    /// `index` comes from [`Self::find`].
    pub fn get(&self, index: ClassIndex) -> &ClassFile<'p> {
        self.parsed[index as usize].as_ref().expect("only parsed classes are found")
    }

    pub fn member(&self, method: Compiled) -> &Member<'p> {
        &self.get(method.class).methods[method.position]
    }

    /// The line of a method's first statement, if the class file has line numbers.
    pub fn first_line(&self, method: Compiled) -> Option<u32> {
        let code = self.get(method.class).code(self.member(method)).ok()??;
        code.instructions.iter().map(|instruction| u32::from(instruction.line)).find(|&line| line > 0)
    }

    /// A class and its supertypes among the test classes, nearest first.
    pub fn lineage(&self, name: &str, module: ModuleIndex) -> Vec<ClassIndex> {
        let mut all = Vec::from_iter(self.find_run_as(name, module));
        let mut next = 0;
        while let Some(&class) = all.get(next) {
            for supertype in self.get(class).supertypes().filter_map(|name| self.find(&binary_name(name), module)) {
                if !all.contains(&supertype) {
                    all.push(supertype);
                }
            }
            next += 1;
        }
        // A superclass's method wins over an interface's.
        all.sort_by_key(|&class| self.get(class).is(access::INTERFACE));
        all
    }

    /// The method that a test runs, in the lineage of its class.
    pub fn declaration(&self, lineage: &[ClassIndex], test: &Test) -> Option<Compiled> {
        let name = test.method.as_deref()?;
        let list =
            test.method_id().strip_suffix(')').and_then(|id| id.rsplit_once('(')).filter(|_| !name.ends_with(')'));
        let parameters = list.map_or("", |(_, parameters)| parameters);
        let is_it = |member: &Member| {
            (member.name == name.as_bytes() || !name.is_ascii() && text(member.name) == name)
                && !member.is(access::BRIDGE)
                && descriptor::parameter_list(member.descriptor) == parameters
        };
        let within = |&class| Some(Compiled { class, position: self.get(class).methods.iter().position(is_it)? });
        lineage.iter().find_map(within)
    }

    /// The fields and methods that a method and its lambdas name.
    pub fn references(&self, method: Compiled) -> FxHashSet<MemberRef<'p>> {
        let class = self.get(method.class);
        let mut found = FxHashSet::default();
        let mut pending = vec![self.member(method)];
        while let Some(member) = pending.pop() {
            let instructions = class.code(member).ok().flatten().map(|code| code.instructions).unwrap_or_default();
            for constant in instructions.iter().filter_map(|instruction| instruction.constant()) {
                for named in class.pool.member(constant).into_iter().chain(class.handles_of(constant)) {
                    if found.insert(named) && named.owner == class.name && named.name.starts_with(b"lambda$") {
                        pending.extend(class.method(named.name, named.descriptor));
                    }
                }
            }
        }
        found
    }

    /// The fields, methods and nested classes that code in this class can name without a qualifier.
    pub fn names_in_scope(&self, class: ClassIndex) -> FxHashSet<&'p [u8]> {
        let all = &self.profile.classes;
        let class = &all[class as usize];
        let enclosing = std::iter::successors(Some(class.name.as_str()), |name| Some(name.rsplit_once('$')?.0));
        let mut names = FxHashSet::default();
        for index in enclosing.flat_map(|name| self.lineage(name, class.module)) {
            let (parsed, prefix) = (self.get(index), format!("{}$", all[index as usize].name));
            names.extend(parsed.fields.iter().chain(&parsed.methods).map(|member| member.name));
            let nested = all[all.partition_point(|class| class.name < prefix)..].iter();
            names.extend(nested.map_while(|class| class.name.strip_prefix(&prefix)).map(str::as_bytes));
        }
        names
    }
}

impl Project for TestClasses<'_> {
    fn test_class(&self, name: &[u8]) -> Option<Vec<u8>> {
        self.find(&binary_name(name), 0).map(|class| self.get(class).bytes.to_vec())
    }

    fn is_program(&self, name: &[u8]) -> bool {
        self.profile.class_named(&binary_name(name)).is_some_and(|class| class.role == Role::Program)
    }
}
