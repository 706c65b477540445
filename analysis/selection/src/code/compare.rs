//! Accounts for each difference between two builds' class files.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use rustc_hash::FxHashSet;
use suitescope_bytecode::discover::is_test_marker;
use suitescope_bytecode::normal::{
    Detail, Normaliser, Place, annotations_fingerprint, is_generated, without_numbering,
};
use suitescope_bytecode::state::key;
use suitescope_classfile::access::{ANNOTATION, INTERFACE, PRIVATE, STATIC, SYNTHETIC};
use suitescope_classfile::probe::is_listed;
use suitescope_classfile::{Annotation, ClassFile, Member, MemberRef, binary_name, internal_name, text};
use suitescope_profile::class_names::top_level;
use suitescope_profile::{Class, Role};

use super::changes::{Changes, Redeclared, Side};
use super::declarations;
use crate::reason::{ClassChange, Fate, Touch, What};

/// Methods that serialization looks up by name.
const SERIAL_HOOKS: [&[u8]; 5] = [b"readObject", b"readObjectNoData", b"readResolve", b"writeObject", b"writeReplace"];
/// Methods that JUnit 3 looks up by name, and the constructor, which every framework calls.
const FIXTURES: [&[u8]; 4] = [b"<init>", b"setUp", b"suite", b"tearDown"];

pub(crate) struct Comparison<'c, 'a> {
    pub old: &'c Normaliser<'a>,
    pub new: &'c Normaliser<'a>,
    /// The classes that declare or inherit tests in either build, and their supertypes.
    pub test_holders: &'c FxHashSet<&'a [u8]>,
    /// Whether a class outside the project declares or inherits a method.
    pub library_has: &'c dyn Fn(MemberRef) -> bool,
    pub changes: Changes<'a>,
}

/// A top-level class with all the classes within it, in both builds.
#[derive(Default)]
struct Family<'a> {
    old: Vec<&'a Class>,
    new: Vec<&'a Class>,
}

impl<'c, 'a> Comparison<'c, 'a> {
    /// Both lists are sorted by name.
    pub fn run(mut self, old: &[&'a Class], new: &'a [Class]) -> Changes<'a> {
        let mut families = BTreeMap::<&str, Family>::new();
        for &class in old {
            families.entry(top_level(&class.name)).or_default().old.push(class);
        }
        for class in new {
            families.entry(top_level(&class.name)).or_default().new.push(class);
        }
        for family in families.values() {
            if self.note_files(family) {
                self.compare_family(family);
            }
        }
        self.changes
    }

    /// Says whether any differ.
    fn note_files(&mut self, family: &Family<'a>) -> bool {
        let mut versions = BTreeMap::<&str, [BTreeSet<&[u8]>; 2]>::new();
        for (side, classes) in [&family.old, &family.new].into_iter().enumerate() {
            for class in classes {
                versions.entry(&class.name).or_default()[side].insert(&class.bytes);
            }
        }
        versions.retain(|_, [before, after]| before != after);
        for (name, [before, after]) in &versions {
            let fate = match (before.is_empty(), after.is_empty()) {
                (true, _) => Fate::Added,
                (_, true) => Fate::Deleted,
                _ => Fate::Changed,
            };
            self.changes.files.insert(file_of(name), fate);
        }
        !versions.is_empty()
    }

    fn compare_family(&mut self, family: &Family<'a>) {
        self.sweep_twins(&family.old, Side::Old);
        self.sweep_twins(&family.new, Side::New);
        for &class in &family.old {
            let name = internal_name(&class.name);
            match (self.old.class(&name), self.new.class(&name)) {
                (Some(before), Some(after)) if is_named(before) => self.compare_class(class, before, after),
                (Some(before), _) => self.one_sided(class, before, Fate::Deleted),
                (None, _) => self.sweep(Side::Old(class.module), class, What::Unreadable),
            }
        }
        for &class in &family.new {
            let name = internal_name(&class.name);
            match (self.old.class(&name), self.new.class(&name)) {
                (_, None) => self.sweep(Side::New(class.module), class, What::Unreadable),
                (None, Some(after)) => self.one_sided(class, after, Fate::Added),
                (Some(_), Some(_)) => {}
            }
        }
        for class in &family.old {
            // A synthetic class holds the tables of switches, which are compared where they are used.
            if let Some(before) = self.old.class(&internal_name(&class.name)).filter(|class| !class.is(SYNTHETIC)) {
                self.mark_unmatched(before);
            }
        }
    }

    /// Methods are told apart by name alone, so with two classes of one name it is not known which one ran.
    fn sweep_twins(&mut self, classes: &[&'a Class], side: fn(u32) -> Side) {
        for pair in classes.windows(2).filter(|pair| pair[0].name == pair[1].name && pair[0].bytes != pair[1].bytes) {
            for class in pair {
                self.sweep(side(class.module), class, What::Twin);
            }
        }
    }

    fn one_sided(&mut self, class: &Class, parsed: &ClassFile<'a>, fate: Fate) {
        if !is_named(parsed) {
            return;
        }
        self.changes.redeclared.insert(parsed.name, Redeclared::Inside);
        if !self.holds_tests(class) && !annotations(parsed, true).is_empty() {
            let side = if fate == Fate::Added { Side::New(class.module) } else { Side::Old(class.module) };
            self.sweep(side, class, What::AnnotatedClass(fate));
        }
    }

    /// What lies within a test class is found through it, and its tests are looked at one by one.
    fn holds_tests(&self, class: &Class) -> bool {
        let is_holder = |name: &str| self.test_holders.contains(&internal_name(name)[..]);
        class.role == Role::Test && (is_holder(&class.name) || is_holder(top_level(&class.name)))
    }

    fn compare_class(&mut self, class: &Class, before: &'c ClassFile<'a>, after: &'c ClassFile<'a>) {
        if before.bytes != after.bytes {
            self.compare_header(class, before, after);
            self.compare_declarations(class, before, after);
        }
        // Even with the same bytes, a method's anonymous classes may differ.
        for method in after.methods.iter().filter(|method| !is_generated(after, method)) {
            match before.method(method.name, method.descriptor) {
                Some(known) => self.compare_method((before, known), (after, method)),
                None => self.added(before, (after, method)),
            }
        }
    }

    fn compare_header(&mut self, class: &Class, before: &'c ClassFile<'a>, after: &ClassFile<'a>) {
        let has_own_tests = self.test_holders.contains(before.name);
        let what = if !before.supertypes().eq(after.supertypes()) || before.access != after.access {
            What::Supertypes
        } else if annotations(before, !has_own_tests) != annotations(after, !has_own_tests) {
            What::Annotations
        } else {
            return;
        };
        self.changes.outlines.insert(file_of(&class.name));
        if !self.holds_tests(class) || before.is(ANNOTATION) {
            return self.sweep(Side::Old(class.module), class, what);
        }
        self.mark_class(before, what.clone());
        if !has_own_tests {
            // A framework finds such a class through the test class around it, as Spring does a configuration.
            self.changes.redeclared.insert(before.name, Redeclared::State);
            if let Some(outer) = self.old.class(&internal_name(top_level(&class.name))) {
                self.changes.test_classes.insert(outer.name, ClassChange { class: class.name.clone(), what });
            }
        }
    }

    fn compare_declarations(&mut self, class: &Class, before: &'c ClassFile<'a>, after: &ClassFile<'a>) {
        let Some(extent) = declarations::difference(before, after) else { return };
        self.changes.outlines.insert(file_of(&class.name));
        // A test class's methods are found by its framework alone, and each has its own rule.
        if self.test_holders.contains(before.name) && extent != Redeclared::State {
            return;
        }
        if !self.test_holders.contains(before.name) {
            let known = self.changes.redeclared.entry(before.name).or_insert(extent);
            *known = extent.max(*known);
        }
        if extent != Redeclared::Inside {
            self.mark_instances(before);
        }
        let statics = |class: &ClassFile<'a>| -> BTreeSet<_> {
            let fields = class.fields.iter().filter(|field| field.is(STATIC) && !field.is(SYNTHETIC));
            fields.map(|field| (field.name, declarations::of_member(class, field))).collect()
        };
        for &(name, _) in statics(before).symmetric_difference(&statics(after)) {
            self.changes.fields.push((before.name, name));
        }
    }

    fn is_same_code(&self, old: Place<'c, 'a>, new: Place<'c, 'a>) -> bool {
        self.old.instructions(old, Detail::Shallow) == self.new.instructions(new, Detail::Shallow)
    }

    /// Pairs the lambdas and anonymous classes of two versions of a method in order, so that each counts on its own.
    fn compare_method(&mut self, old: Place<'c, 'a>, new: Place<'c, 'a>) {
        let (before, after) = (self.old.parts(old), self.new.parts(new));
        if !before.iter().map(heading).eq(after.iter().map(heading)) || !self.is_same_code(old, new) {
            // What an anonymous class's old name now stands for is anyone's guess.
            for part in before {
                self.mark(part, Fate::Changed);
            }
            let (class, method) = old;
            if annotated(class, method) != annotated(new.0, new.1) && !is_test(new) {
                let what = What::Fixture { name: text(method.name).into(), fate: Fate::Changed };
                self.changes.test_classes.insert(class.name, ClassChange { class: binary_name(class.name), what });
            }
            return;
        }
        for (part, counterpart) in before.into_iter().zip(after).skip(1) {
            if self.is_same_code(part, counterpart) {
                self.changes.renumbered.insert(key(part), key(counterpart));
            } else {
                self.mark(part, Fate::Changed);
                if is_accessor(part.1) {
                    self.mark(old, Fate::Changed);
                }
            }
        }
    }

    /// Whatever found no counterpart is gone, or was part of a method that changed.
    fn mark_unmatched(&mut self, before: &'c ClassFile<'a>) {
        for method in &before.methods {
            let own = (before, method);
            let after = self.new.class(before.name);
            let namesake = after.and_then(|class| Some((class, class.method(method.name, method.descriptor)?)));
            match namesake {
                _ if self.changes.renumbered.contains_key(&key(own)) => {}
                Some(_) if !is_generated(before, method) => {}
                Some(namesake) if self.is_same_code(own, namesake) => {}
                None if !is_generated(before, method) => self.mark(own, Fate::Deleted),
                _ => self.mark(own, Fate::Changed),
            }
        }
    }

    fn added(&mut self, before: &'c ClassFile<'a>, new: Place<'c, 'a>) {
        let (after, method) = new;
        let is_fixture = FIXTURES.contains(&method.name) || (annotated(after, method).is_some() && !is_test(new));
        if method.name == b"<clinit>" {
            self.changes.initialised.push(before.name);
        } else if self.test_holders.contains(before.name) && is_fixture {
            self.mark_class(before, What::Fixture { name: text(method.name).into(), fate: Fate::Added });
        } else if SERIAL_HOOKS.contains(&method.name) {
            self.changes.redeclared.insert(before.name, Redeclared::State);
            self.mark_instances(before);
        } else if !method.is(PRIVATE) && method.name != b"<init>" {
            let overrides_own_code = self.mark_overridden(before, new);
            if !overrides_own_code && !method.is(STATIC) && self.overrides_a_library(before, method) {
                self.mark_instances(before);
            }
        }
    }

    /// Marks the methods whose calls may now land in the new one, and says whether any has code.
    fn mark_overridden(&mut self, before: &'c ClassFile<'a>, (after, method): Place<'c, 'a>) -> bool {
        let mut has_code = false;
        for ancestor in self.heirs(before).into_iter().flat_map(|heir| self.old.ancestry(heir.name)) {
            let is_below = self.old.ancestry(ancestor.name).iter().any(|class| class.name == before.name);
            if !is_below && let Some(overridden) = ancestor.method(method.name, method.descriptor) {
                has_code |= overridden.attribute("Code").is_some();
                let touch =
                    Touch::RanOverridden { method: ancestor.method_id(overridden), by: after.method_id(method) };
                self.touch((ancestor, overridden), &Arc::new(touch));
            }
        }
        has_code
    }

    fn overrides_a_library(&self, class: &ClassFile<'a>, method: &Member) -> bool {
        let supertypes = self.old.ancestry(class.name).into_iter().flat_map(ClassFile::supertypes);
        let mut outside = supertypes.filter(|name| self.old.class(name).is_none());
        outside.any(|owner| (self.library_has)(MemberRef { owner, name: method.name, descriptor: method.descriptor }))
    }

    /// The class and all its subtypes.
    fn heirs(&self, class: &ClassFile) -> Vec<&'c ClassFile<'a>> {
        self.old.classes().filter(|heir| self.old.ancestry(heir.name).iter().any(|it| it.name == class.name)).collect()
    }

    fn sweep(&mut self, side: Side, class: &Class, what: What) {
        self.changes.sweeps.push((side, ClassChange { class: class.name.clone(), what }));
    }

    fn touch(&mut self, place: Place<'_, 'a>, touch: &Arc<Touch>) {
        self.changes.methods.entry(key(place)).or_insert_with(|| Arc::clone(touch));
    }

    fn mark(&mut self, (class, method): Place<'c, 'a>, fate: Fate) {
        // A method's own change is a better reason than any that its class gave it.
        let touch = Arc::new(Touch::Ran { method: class.method_id(method), fate });
        self.changes.methods.insert(key((class, method)), touch);
        // An accessor counts with each method that uses it. Who calls any other unrecorded method is not known.
        if method.attribute("Code").is_some() && !is_listed(class, method) && !is_accessor(method) {
            self.mark_class(class, What::Synthetic { name: text(method.name).into() });
        }
    }

    fn mark_instances(&mut self, class: &'c ClassFile<'a>) {
        let touch = Arc::new(Touch::Built { class: binary_name(class.name) });
        // Every constructor calls one of its superclass's, but an interface has none.
        for built in if class.is(INTERFACE) { self.heirs(class) } else { vec![class] } {
            for constructor in built.methods.iter().filter(|method| method.name == b"<init>") {
                self.touch((built, constructor), &touch);
            }
        }
    }

    fn mark_class(&mut self, class: &ClassFile<'a>, what: What) {
        let change = ClassChange { class: binary_name(class.name), what };
        let touch = Arc::new(Touch::RanIn(change.clone()));
        for method in &class.methods {
            self.touch((class, method), &touch);
        }
        self.changes.test_classes.insert(class.name, change);
    }
}

fn file_of(class: &str) -> String {
    format!("{}.class", class.replace('.', "/"))
}

/// Neither anonymous nor local.
fn is_named(class: &ClassFile) -> bool {
    without_numbering(class.name) == text(class.name)
}

/// javac's for a private member: a method, or a constructor with one more parameter.
fn is_accessor(method: &Member) -> bool {
    method.name.starts_with(b"access$") || method.is(SYNTHETIC) && method.name == b"<init>"
}

/// All of a method but its code and its number; for one of an anonymous class, also that class's supertypes and fields.
fn heading<'a>(&(class, method): &Place<'_, 'a>) -> impl PartialEq + use<'a> {
    let mut fields = Vec::new();
    if !is_named(class) {
        fields.extend(class.fields.iter().map(|field| (field.name, without_numbering(field.descriptor))));
    }
    let signature = without_numbering(&[method.name, method.descriptor].concat());
    (signature, method.access, annotated(class, method), class.supertypes().collect::<Vec<_>>(), fields)
}

fn annotated(class: &ClassFile, member: &Member) -> Option<u64> {
    annotations_fingerprint(&member.attributes, &class.pool)
}

/// A hash of the annotations on the class and on each member, by that one's name and descriptor.
fn annotations<'a>(class: &ClassFile<'a>, with_methods: bool) -> BTreeMap<[&'a [u8]; 2], u64> {
    let mut all = BTreeMap::new();
    // Kotlin's own changes with every edit, and says nothing new.
    let visible = Annotation::all(&class.attributes, &class.pool).iter().filter(|it| it.visible).count();
    if !(class.is_kotlin() && visible == 1) {
        all.extend(annotations_fingerprint(&class.attributes, &class.pool).map(|hash| ([&[][..]; 2], hash)));
    }
    let methods = if with_methods { &class.methods[..] } else { &[] };
    for member in class.fields.iter().chain(methods) {
        all.extend(annotated(class, member).map(|hash| ([member.name, member.descriptor], hash)));
    }
    all
}

/// Whether an annotation makes it a test, which no other test depends on.
fn is_test((class, method): Place) -> bool {
    Annotation::all(&method.attributes, &class.pool).iter().any(|annotation| is_test_marker(annotation.descriptor))
}
