//! Says in which recorded methods a call on an object may land.

use rustc_hash::FxHashMap;
use suitescope_classfile::{MemberRef, access};

use crate::normal::{Normaliser, Place};

const OBJECT: &[u8] = b"java/lang/Object";

/// A position in the graph's methods.
pub type Node = usize;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Signature<'a> {
    name: &'a [u8],
    descriptor: &'a [u8],
}

#[derive(Default)]
struct Namesakes {
    all: Vec<Node>,
    /// Those of interfaces, which a subclass may take on.
    defaults: Vec<Node>,
    /// Those of classes that extend a library's, whose own ancestors are not known.
    below_a_library: Vec<Node>,
}

#[derive(Default)]
pub(super) struct Dispatch<'a> {
    namesakes: FxHashMap<Signature<'a>, Namesakes>,
    /// By a method as a class of the project names it: the class's own, and its subclasses'.
    overriders: FxHashMap<MemberRef<'a>, Vec<Node>>,
}

impl<'a> Dispatch<'a> {
    pub fn add(&mut self, node: Node, (class, method): Place<'_, 'a>, classes: &Normaliser<'a>) {
        let (name, descriptor) = (method.name, method.descriptor);
        let ancestry = classes.ancestry(class.name);
        for ancestor in &ancestry {
            self.overriders.entry(MemberRef { owner: ancestor.name, name, descriptor }).or_default().push(node);
        }
        let namesakes = self.namesakes.entry(Signature { name, descriptor }).or_default();
        namesakes.all.push(node);
        if class.is(access::INTERFACE) {
            namesakes.defaults.push(node);
        } else if ancestry.iter().filter_map(|it| it.superclass).any(|it| it != OBJECT && classes.class(it).is_none()) {
            namesakes.below_a_library.push(node);
        }
    }

    /// For a call through an interface or a handle: any method of its name.
    pub fn of_any_class(&self, callee: MemberRef<'a>) -> &[Node] {
        self.namesakes_of(callee).map_or(&[], |it| &it.all)
    }

    /// For a call on an object of the class that it names, less what that class inherits.
    pub fn of_named_class(&self, callee: MemberRef<'a>, classes: &Normaliser) -> Vec<Node> {
        let Some(namesakes) = self.namesakes_of(callee) else { return Vec::new() };
        if callee.owner == OBJECT {
            return namesakes.all.clone();
        }
        let in_classes = match classes.class(callee.owner) {
            Some(_) => self.overriders.get(&callee).map_or(&[][..], Vec::as_slice),
            None => namesakes.below_a_library.as_slice(),
        };
        [in_classes, namesakes.defaults.as_slice()].concat()
    }

    fn namesakes_of(&self, callee: MemberRef<'a>) -> Option<&Namesakes> {
        self.namesakes.get(&Signature { name: callee.name, descriptor: callee.descriptor })
    }
}
