//! Compares a recorded build's classes with a new build's, and says which recorded methods may now act differently.

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::{
    Detail, Normaliser, Place, annotations_fingerprint, is_generated, without_numbering,
};
use suitescope_classfile::access::{PRIVATE, STATIC, SYNTHETIC};
use suitescope_classfile::internal_name;
use suitescope_classfile::{Annotation, ClassFile, Member, MemberRef, binary_name};
use suitescope_profile::class_names::top_level;
use suitescope_profile::{Class, Role};

/// Methods that serialization looks up by name.
const HOOKS: [&[u8]; 5] = [b"readObject", b"readObjectNoData", b"readResolve", b"writeObject", b"writeReplace"];
/// Methods that JUnit 3 looks up by name.
const FIXTURES: [&[u8]; 3] = [b"setUp", b"suite", b"tearDown"];

/// A method's class, name and descriptor.
pub(super) type Key<'a> = MemberRef<'a>;

pub(super) fn key<'a>((class, method): Place<'_, 'a>) -> Key<'a> {
    MemberRef { owner: class.name, name: method.name, descriptor: method.descriptor }
}

#[derive(Default)]
pub(super) struct Changes<'a> {
    /// The recorded methods whose callers must run again, each with why.
    pub methods: FxHashMap<Key<'a>, String>,
    /// The test classes all of whose tests must, their subclasses' included.
    pub test_classes: FxHashMap<&'a [u8], String>,
    /// The classes whose change can reach any test of their module and its dependents.
    pub sweeping: Vec<(&'a Class, String)>,
    /// The lambdas and anonymous classes' methods that stay the same under another number.
    pub renumbered: FxHashMap<Key<'a>, Key<'a>>,
}

pub(super) struct Comparison<'c, 'a> {
    pub old: &'c Normaliser<'a>,
    pub new: &'c Normaliser<'a>,
    /// Whether a class outside the project declares or inherits a method.
    pub library_has: &'c dyn Fn(MemberRef) -> bool,
    pub changes: Changes<'a>,
}

fn by_family(classes: &[Class]) -> FxHashMap<&str, Vec<&Class>> {
    let mut families = FxHashMap::<_, Vec<_>>::default();
    classes.iter().for_each(|class| families.entry(top_level(&class.name)).or_default().push(class));
    families
}

fn annotated(class: &ClassFile, member: &Member) -> Option<u64> {
    annotations_fingerprint(&member.attributes, &class.pool)
}

/// The annotations on the class and its members. Kotlin's on a class change with every edit, and say nothing new.
fn annotations<'a>(class: &ClassFile<'a>, with_methods: bool) -> Vec<(&'a [u8], &'a [u8], u64)> {
    let own = annotations_fingerprint(&class.attributes, &class.pool);
    let is_only_metadata =
        || Annotation::all(&class.attributes, &class.pool).iter().filter(|it| it.visible).count() == 1;
    let own = own.filter(|_| !(class.is_kotlin() && is_only_metadata())).map(|hash| (&[][..], &[][..], hash));
    let members = class.fields.iter().chain(class.methods.iter().filter(|_| with_methods));
    let mut all: Vec<_> =
        members.filter_map(|it| Some((it.name, it.descriptor, annotated(class, it)?))).chain(own).collect();
    all.sort_unstable();
    all
}

impl<'c, 'a> Comparison<'c, 'a> {
    pub fn run(mut self, old: &'a [Class], new: &'a [Class]) -> Changes<'a> {
        let (before, after) = (by_family(old), by_family(new));
        let mut names: Vec<_> = before.keys().chain(after.keys()).collect();
        names.sort_unstable();
        names.dedup();
        for name in names {
            let [old, new] = [&before, &after].map(|families| families.get(name).map_or(&[][..], Vec::as_slice));
            let contents = |family: &[&'a Class]| family.iter().map(|class| &class.bytes[..]).collect::<FxHashSet<_>>();
            if contents(old) != contents(new) {
                self.family(old, new);
            }
        }
        self.changes
    }

    /// A top-level class with all the classes within it.
    fn family(&mut self, old: &[&'a Class], new: &[&'a Class]) {
        for family in [old, new] {
            let twins = family.windows(2).filter(|pair| pair[0].name == pair[1].name && pair[0].bytes != pair[1].bytes);
            let reason = |class: &&'a Class| {
                (*class, format!("{} changed, and two modules have a class of that name", class.name))
            };
            self.changes.sweeping.extend(twins.flatten().map(reason));
        }
        for &class in old {
            let Some(before) = self.old.class(&internal_name(&class.name)) else { continue };
            match self.new.class(before.name).filter(|_| without_numbering(before.name).len() == before.name.len()) {
                Some(after) => self.class(class, before, after),
                None => self.one_sided(class, before, "deleted"),
            }
        }
        for &class in new.iter().filter(|class| self.old.class(&internal_name(&class.name)).is_none()) {
            self.new
                .class(&internal_name(&class.name))
                .into_iter()
                .for_each(|after| self.one_sided(class, after, "added"));
        }
        // Whatever found no counterpart is gone, or was part of a method that changed.
        for before in old.iter().filter_map(|class| self.old.class(&internal_name(&class.name))) {
            let is_switch_table = before.is(SYNTHETIC);
            for method in before.methods.iter().filter(|_| !is_switch_table) {
                let own = (before, method);
                let namesake =
                    self.new.class(before.name).and_then(|it| Some((it, it.method(method.name, method.descriptor)?)));
                match namesake {
                    _ if self.changes.renumbered.contains_key(&key(own)) => {}
                    Some(_) if !is_generated(before, method) => {}
                    Some(namesake) if self.is_same_code(own, namesake) => {}
                    None if !is_generated(before, method) => self.mark(own, "was deleted"),
                    _ => self.mark(own, "changed"),
                }
            }
        }
    }

    /// A framework may find a class by its annotations, with no call from any test.
    fn one_sided(&mut self, class: &'a Class, parsed: &ClassFile<'a>, how: &str) {
        let is_named = without_numbering(parsed.name).len() == parsed.name.len();
        if class.role == Role::Program && is_named && !annotations(parsed, true).is_empty() {
            self.changes.sweeping.push((class, format!("the annotated class {} was {how}", class.name)));
        }
    }

    fn class(&mut self, class: &'a Class, before: &'c ClassFile<'a>, after: &'c ClassFile<'a>) {
        let is_program = class.role == Role::Program;
        let what = if !before.supertypes().eq(after.supertypes()) || before.access != after.access {
            Some("supertypes or modifiers")
        } else {
            (annotations(before, is_program) != annotations(after, is_program)).then_some("annotations")
        };
        match what.map(|what| format!("the {what} of {} changed", class.name)) {
            Some(reason) if is_program => self.changes.sweeping.push((class, reason)),
            Some(reason) => self.mark_class(before, reason),
            None => {}
        }
        let state = |class: &ClassFile<'a>| -> Vec<_> {
            class
                .fields
                .iter()
                .filter(|it| !it.is(STATIC | SYNTHETIC))
                .map(|it| (it.name, it.descriptor, it.access))
                .collect()
        };
        if state(before) != state(after) {
            self.mark_instances(before, "builds an object whose fields changed");
        }
        for method in after.methods.iter().filter(|method| !is_generated(after, method)) {
            match before.method(method.name, method.descriptor) {
                Some(known) => self.method((before, known), (after, method)),
                None => self.added(class, before, (after, method)),
            }
        }
    }

    fn is_same_code(&self, old: Place<'c, 'a>, new: Place<'c, 'a>) -> bool {
        self.old.instructions(old, Detail::Shallow) == self.new.instructions(new, Detail::Shallow)
    }

    /// Pairs the lambdas and anonymous classes of two versions of a method in order, so that each counts on its own.
    fn method(&mut self, old: Place<'c, 'a>, new: Place<'c, 'a>) {
        let (before, after) = (self.old.parts(old), self.new.parts(new));
        let outline = |&(class, method): &Place<'c, 'a>| {
            let signature = without_numbering(&[method.name, method.descriptor].concat());
            (signature, method.access, annotated(class, method), class.supertypes().collect::<Vec<_>>())
        };
        if !before.iter().map(outline).eq(after.iter().map(outline)) || !self.is_same_code(old, new) {
            // What an anonymous class's old name now stands for is anyone's guess.
            before.into_iter().for_each(|part| self.mark(part, "changed"));
            if annotated(old.0, old.1) != annotated(new.0, new.1) && !is_test(new) {
                self.changes.test_classes.insert(old.0.name, format!("{} changed", old.0.method_id(old.1)));
            }
            return;
        }
        for (part, counterpart) in before.into_iter().zip(after).skip(1) {
            if self.is_same_code(part, counterpart) {
                self.changes.renumbered.insert(key(part), key(counterpart));
            } else {
                self.mark(part, "changed");
                // Calls of accessors are not recorded.
                if part.1.name.starts_with(b"access$") {
                    self.mark(old, "changed");
                }
            }
        }
    }

    fn added(&mut self, class: &Class, before: &'c ClassFile<'a>, new: Place<'c, 'a>) {
        let (method, id) = (new.1, new.0.method_id(new.1));
        let is_fixture = FIXTURES.contains(&method.name) || (annotated(new.0, method).is_some() && !is_test(new));
        if method.name == b"<clinit>" || (class.role == Role::Test && (is_fixture || method.name == b"<init>")) {
            return self.mark_class(before, format!("{id} was added"));
        }
        if HOOKS.contains(&method.name) {
            return self.mark_instances(before, &format!("builds an object that now has {id}"));
        }
        if method.is(PRIVATE) || method.name == b"<init>" {
            return;
        }
        let mut is_known = false;
        for ancestor in self.heirs(before).into_iter().flat_map(|heir| self.old.ancestry(heir.name)) {
            let is_below = self.old.ancestry(ancestor.name).iter().any(|class| class.name == before.name);
            if let Some(overridden) = ancestor.method(method.name, method.descriptor).filter(|_| !is_below) {
                is_known |= overridden.attribute("Code").is_some();
                self.mark((ancestor, overridden), &format!("is now overridden by {id}"));
            }
        }
        let outside = self.old.ancestry(before.name).into_iter().flat_map(ClassFile::supertypes);
        let inherited = |owner| MemberRef { owner, name: method.name, descriptor: method.descriptor };
        let mut outside = outside.filter(|name| self.old.class(name).is_none());
        if !is_known && !method.is(STATIC) && outside.any(|owner| (self.library_has)(inherited(owner))) {
            self.mark_instances(before, &format!("builds an object that now has {id}"));
        }
    }

    /// The class and all its subtypes.
    fn heirs(&self, class: &ClassFile) -> Vec<&'c ClassFile<'a>> {
        self.old.classes().filter(|heir| self.old.ancestry(heir.name).iter().any(|it| it.name == class.name)).collect()
    }

    fn mark(&mut self, place: Place<'_, 'a>, how: &str) {
        self.changes
            .methods
            .entry(key(place))
            .or_insert_with(|| format!("{}, which {how}", place.0.method_id(place.1)));
    }

    fn mark_instances(&mut self, class: &'c ClassFile<'a>, how: &str) {
        let is_interface = class.is(suitescope_classfile::access::INTERFACE);
        for class in if is_interface { self.heirs(class) } else { vec![class] } {
            class
                .methods
                .iter()
                .filter(|method| method.name == b"<init>")
                .for_each(|method| self.mark((class, method), how));
        }
    }

    fn mark_class(&mut self, class: &ClassFile<'a>, reason: String) {
        let how = format!("is in {}, where {reason}", binary_name(class.name));
        class.methods.iter().filter(|it| it.name != b"<clinit>").for_each(|method| self.mark((class, method), &how));
        self.changes.test_classes.insert(class.name, reason);
    }
}

/// Whether an annotation makes it a test, which no other test depends on.
fn is_test((class, method): Place) -> bool {
    let marks = [&b"Test;"[..], b"TestFactory;", b"TestTemplate;", b"Theory;", b"Property;"];
    let is_mark = |descriptor: &[u8]| {
        marks.iter().any(|mark| descriptor.ends_with(mark))
            && !descriptor.ends_with(b"BeforeTest;")
            && !descriptor.ends_with(b"AfterTest;")
    };
    Annotation::all(&method.attributes, &class.pool).iter().any(|annotation| is_mark(annotation.descriptor))
}
