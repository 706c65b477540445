//! Walks over a class's supertypes.

use suitescope_classfile::{ClassFile, access};

/// The class, then those of its supertypes whose bytes `lookup` knows, nearest first.
pub fn hierarchy<'a>(class: &ClassFile<'a>, lookup: &impl Fn(&[u8]) -> Option<&'a [u8]>) -> Vec<ClassFile<'a>> {
    let mut classes = vec![class.clone()];
    let mut next = 0;
    while let Some(current) = classes.get(next) {
        let unseen = |name: &&[u8]| classes.iter().all(|known| known.name != *name);
        let parsed = |name| ClassFile::parse(lookup(name)?).ok().filter(|parsed| parsed.name == name);
        let found: Vec<_> = current.supertypes().filter(unseen).filter_map(parsed).collect();
        classes.extend(found);
        next += 1;
    }
    // A class's method beats an interface's.
    classes.sort_by_key(|found| found.is(access::INTERFACE) && found.name != class.name);
    classes
}
