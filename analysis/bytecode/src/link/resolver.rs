//! A class path as the JVM resolves names on it: classes, their supertypes and their members.

use std::cell::RefCell;
use std::path::PathBuf;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use suitescope_classfile::{ClassFile, MemberRef, RootError, text};

use super::jdk::JdkClasses;
use crate::class_path::ClassPath;
use crate::hierarchy::{Order, walk};

/// The JDK and a class path behind it, with all that was looked up on them.
pub struct Resolver<'j> {
    jdk: &'j JdkClasses,
    path: ClassPath,
    outlines: RefCell<FxHashMap<Vec<u8>, Option<Rc<Outline>>>>,
    ancestries: RefCell<FxHashMap<Vec<u8>, Rc<Ancestry>>>,
    /// The first file that could not be read.
    failure: RefCell<Option<RootError>>,
}

/// What linking needs of one class.
pub(super) struct Outline {
    pub name: Vec<u8>,
    pub access: u16,
    /// The superclass, then the interfaces.
    pub supertypes: Vec<Vec<u8>>,
    /// The access flags of each field and method, by [`signature`].
    members: FxHashMap<Vec<u8>, u16>,
}

/// A class and its supertypes, in the order in which members are sought.
pub(super) struct Ancestry {
    pub classes: Vec<Rc<Outline>>,
    /// Whether every one of them was found.
    pub is_complete: bool,
}

/// A field or a method, where the JVM would find it.
pub(super) struct Resolved {
    pub declarer: Rc<Outline>,
    access: u16,
}

fn signature(name: &[u8], descriptor: &[u8]) -> Vec<u8> {
    [name, b".", descriptor].concat()
}

impl<'j> Resolver<'j> {
    /// Nothing is read until it is asked for.
    pub fn open(jdk: &'j JdkClasses, paths: &[PathBuf]) -> Result<Self, RootError> {
        Ok(Self {
            jdk,
            path: ClassPath::open(paths)?,
            outlines: RefCell::default(),
            ancestries: RefCell::default(),
            failure: RefCell::default(),
        })
    }

    /// Fails if a class was taken for missing only because its file could not be read.
    pub fn close(self) -> Result<(), RootError> {
        self.failure.into_inner().map_or(Ok(()), Err)
    }

    fn read(&self, name: &[u8]) -> Option<Vec<u8>> {
        // A name comes from a class file, and must not lead out of a root.
        if name.contains(&b'.') || name.starts_with(b"/") {
            return None;
        }
        for copy in self.path.copies(&format!("{}.class", text(name))) {
            match copy {
                Ok((_, bytes)) => return Some(bytes),
                Err(error) => {
                    self.failure.borrow_mut().get_or_insert(error);
                }
            }
        }
        None
    }

    pub(super) fn class(&self, name: &[u8]) -> Option<Rc<Outline>> {
        if let Some(known) = self.outlines.borrow().get(name) {
            return known.clone();
        }
        let bytes = self.jdk.read(name).or_else(|| self.read(name));
        let outline = bytes.and_then(|bytes| Outline::of(&bytes)).map(Rc::new);
        self.outlines.borrow_mut().insert(name.to_vec(), outline.clone());
        outline
    }

    pub(super) fn ancestry(&self, name: &[u8]) -> Rc<Ancestry> {
        if let Some(known) = self.ancestries.borrow().get(name) {
            return known.clone();
        }
        let classes: Vec<_> =
            walk(name.to_vec(), Order::DepthFirst, |name| self.class(name), |class| class.supertypes.clone()).collect();
        let mut supertypes = classes.iter().flat_map(|class| &class.supertypes);
        let is_complete = !classes.is_empty() && supertypes.all(|name| self.class(name).is_some());
        let ancestry = Rc::new(Ancestry { classes, is_complete });
        self.ancestries.borrow_mut().insert(name.to_vec(), ancestry.clone());
        ancestry
    }

    /// Whether the member's class declares or inherits it.
    pub fn has(&self, member: MemberRef) -> bool {
        self.resolve(member).is_some()
    }

    pub(super) fn resolve(&self, member: MemberRef) -> Option<Resolved> {
        let ancestry = self.ancestry(member.owner);
        // Constructors are not inherited.
        let searched = if member.name == b"<init>" { 1 } else { usize::MAX };
        let key = signature(member.name, member.descriptor);
        let mut classes = ancestry.classes.iter().take(searched);
        classes.find_map(|class| Some(Resolved { access: *class.members.get(&key)?, declarer: class.clone() }))
    }
}

impl Outline {
    fn of(bytes: &[u8]) -> Option<Self> {
        let class = ClassFile::parse(bytes).ok()?;
        let members = class.fields.iter().chain(&class.methods);
        Some(Self {
            name: class.name.to_vec(),
            access: class.access,
            supertypes: class.supertypes().map(<[u8]>::to_vec).collect(),
            members: members.map(|member| (signature(member.name, member.descriptor), member.access)).collect(),
        })
    }

    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }
}

impl Resolved {
    pub fn is(&self, flags: u16) -> bool {
        self.access & flags != 0
    }
}

impl Ancestry {
    pub fn has(&self, name: &[u8]) -> bool {
        self.classes.iter().any(|class| class.name == name)
    }
}
