//! The set of classes within which code is normalised.

use rustc_hash::FxHashMap;
use suitescope_classfile::{ClassFile, Member};

use crate::discover::class_run_as;
use crate::hierarchy::{Order, walk};

/// How deep lambdas and anonymous classes are followed.
const MAX_NESTING: usize = 16;

/// A set of classes that were compiled together.
#[derive(Default)]
pub struct Normaliser<'a> {
    classes: FxHashMap<&'a [u8], ClassFile<'a>>,
}

/// A method with its class.
pub type Place<'n, 'a> = (&'n ClassFile<'a>, &'n Member<'a>);

impl<'a> Normaliser<'a> {
    /// Of two classes with one name the first counts. One that cannot be parsed is left out.
    pub fn new(classes: impl IntoIterator<Item = &'a [u8]>) -> Self {
        let mut normaliser = Self::default();
        for class in classes.into_iter().filter_map(|bytes| ClassFile::parse(bytes).ok()) {
            normaliser.classes.entry(class.name).or_insert(class);
        }
        normaliser
    }

    /// By internal name.
    pub fn class(&self, name: &[u8]) -> Option<&ClassFile<'a>> {
        self.classes.get(name)
    }

    /// As [`Self::class`], where the name may be the run name of an inherited inner class.
    pub fn class_run_as(&self, run_name: &[u8]) -> Option<&ClassFile<'a>> {
        let lookup = |name: &[u8]| self.class(name).map(|class| class.bytes);
        self.class(run_name).or_else(|| self.class(class_run_as(run_name, &lookup)?.name))
    }

    /// In no order.
    pub fn classes(&self) -> impl Iterator<Item = &ClassFile<'a>> {
        self.classes.values()
    }

    /// The class and those of its supertypes that are in the set: superclasses nearest first, then interfaces.
    pub fn ancestry(&self, name: &[u8]) -> Vec<&ClassFile<'a>> {
        let Some(start) = self.class_run_as(name) else { return Vec::new() };
        walk(start.name, Order::DepthFirst, |name| self.class(name), |&class| class.supertypes()).collect()
    }
}

/// Whether to follow code into `method` from within the `open` ones. Accessors and anonymous classes can recurse.
pub(super) fn may_enter(open: &[&Member], method: &Member) -> bool {
    open.len() <= MAX_NESTING && !open.iter().any(|&known| std::ptr::eq(known, method))
}
