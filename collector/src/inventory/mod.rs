//! Lists every class of the project, loaded or not, with its source file and its methods.

mod classes;
mod files;

use rayon::prelude::*;
use suitescope_classfile::probe::is_listed;
use suitescope_classfile::{ClassFile, text};
use suitescope_profile::{Class, ClassIndex, Method, MethodIndex, ModuleIndex, Profile, Role, SourceFile};

use crate::jvm::RecordedJvm;
use crate::modules::Modules;
pub use classes::Earlier;
use classes::{Classes, TestClass};

/// The first three lists are sorted as a [`Profile`]'s are.
pub struct Inventory {
    pub classes: Vec<Class>,
    files: Vec<SourceFile>,
    pub methods: Vec<Method>,
    /// By class, and then by position in the class file.
    method_at: Vec<Vec<Option<MethodIndex>>>,
    /// By JVM, and then by position in [`RecordedJvm::classes`].
    pub loaded: Vec<Vec<Option<ClassIndex>>>,
    /// A class that two modules share is here twice, and in `classes` once.
    pub test_classes: Vec<TestClass>,
}

impl Inventory {
    pub fn take(modules: &Modules, jvms: &[RecordedJvm], earlier: Earlier, notices: &mut Vec<String>) -> Self {
        let Classes { mut classes, sources, loaded, test_classes } = Classes::find(modules, jvms, earlier, notices);
        let files = files::list(&mut classes, &sources, &modules.build);
        let method_at = vec![Vec::new(); classes.len()];
        let mut inventory = Self { classes, files, methods: Vec::new(), method_at, loaded, test_classes };
        inventory.list_methods();
        inventory
    }

    fn list_methods(&mut self) {
        let classes = self.classes.par_iter().enumerate();
        let mut methods: Vec<_> = classes.flat_map_iter(|(index, class)| methods_of(index, class)).collect();
        methods.par_sort_by(|a, b| a.method.id.cmp(&b.method.id));
        for (index, Declared { method, position }) in (0..).zip(methods) {
            let positions = &mut self.method_at[method.class as usize];
            positions.resize(positions.len().max(position + 1), None);
            positions[position] = Some(index);
            self.files[method.file as usize].methods.push(index);
            self.methods.push(method);
        }
    }

    /// The method that has this position in a class's file, if it is listed.
    pub fn method_in(&self, class: ClassIndex, position: usize) -> Option<MethodIndex> {
        *self.method_at[class as usize].get(position)?
    }

    pub fn methods_in(&self, class: ClassIndex) -> impl Iterator<Item = MethodIndex> {
        self.method_at[class as usize].iter().flatten().copied()
    }

    pub fn is_test_class(&self, name: &str) -> bool {
        self.named(name).any(|(_, class)| class.role == Role::Test)
    }

    /// The program's classes of this name: the module's own, or else those of other modules.
    pub fn program_classes(&self, module: ModuleIndex, name: &str) -> Vec<ClassIndex> {
        let program = self.named(name).filter(|(_, class)| class.role == Role::Program);
        let has_own = program.clone().any(|(_, class)| class.module == module);
        program.filter(|(_, class)| class.module == module || !has_own).map(|(index, _)| index).collect()
    }

    /// The class file of this name that a module's tests would load: its own, or else another module's.
    pub fn bytes_of(&self, module: ModuleIndex, name: &str) -> Option<&[u8]> {
        let (_, class) =
            self.named(name).min_by_key(|(_, class)| (class.module != module, class.role != Role::Test))?;
        Some(&class.bytes)
    }

    fn named<'i>(&'i self, name: &str) -> impl Iterator<Item = (ClassIndex, &'i Class)> + Clone {
        let first = self.classes.partition_point(|class| class.name.as_str() < name);
        (first as ClassIndex..).zip(&self.classes[first..]).take_while(move |(_, class)| class.name == name)
    }

    /// A profile of the program alone, whose methods have no lines yet.
    pub fn into_profile(self) -> Profile {
        Profile { classes: self.classes, files: self.files, methods: self.methods, ..Profile::default() }
    }
}

struct Declared {
    method: Method,
    /// Among the methods of its class file.
    position: usize,
}

fn methods_of(index: usize, class: &Class) -> Vec<Declared> {
    let (Role::Program, Ok(parsed)) = (class.role, ClassFile::parse(&class.bytes)) else { return Vec::new() };
    let mut declared = Vec::new();
    for (position, member) in parsed.methods.iter().enumerate().filter(|(_, member)| is_listed(&parsed, member)) {
        let method = Method {
            id: parsed.method_id(member),
            class: index as ClassIndex,
            file: class.file,
            name: text(member.name).into(),
            descriptor: text(member.descriptor).into(),
            ..Method::default()
        };
        declared.push(Declared { method, position });
    }
    declared
}
