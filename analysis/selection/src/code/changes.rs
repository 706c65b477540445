//! What differs between two builds' classes.

use std::collections::BTreeMap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_classfile::MemberRef;
use suitescope_profile::ModuleIndex;

use crate::reason::{ClassChange, Fate, Touch};

/// A module of one of the two builds.
#[derive(Clone, Copy)]
pub(crate) enum Side {
    Old(ModuleIndex),
    New(ModuleIndex),
}

/// How much of what reflection shows of a class has changed. Each takes in the one before.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Redeclared {
    /// Constructors, methods and member classes, which only code that reflects looks for.
    Inside,
    /// Getters and setters, which a library may find on any instance.
    Properties,
    /// Fields, or the class as a whole. That also counts where it is a part of another.
    State,
}

/// Classes are named in internal form.
#[derive(Default)]
pub(crate) struct Changes<'a> {
    /// The recorded methods that may now act differently, or no longer be reached.
    pub methods: FxHashMap<MemberRef<'a>, Arc<Touch>>,
    /// The lambdas and anonymous classes' methods that stay the same under another number.
    pub renumbered: FxHashMap<MemberRef<'a>, MemberRef<'a>>,
    /// The static fields whose readers may get another value or none, as a class and a name.
    pub fields: Vec<(&'a [u8], &'a [u8])>,
    /// The classes that have their first static initialiser.
    pub initialised: Vec<&'a [u8]>,
    pub redeclared: BTreeMap<&'a [u8], Redeclared>,
    /// The test classes all of whose tests must run, their subclasses' included.
    pub test_classes: FxHashMap<&'a [u8], ClassChange>,
    /// Changes that can reach any test of a module, and of its dependents.
    pub sweeps: Vec<(Side, ClassChange)>,
    /// Every class file whose bytes differ, by its name on the class path.
    pub files: BTreeMap<String, Fate>,
    /// Those of them in which more than code and line numbers differs.
    pub outlines: FxHashSet<String>,
}
