//! The one walk from a class to its supertypes, or to other classes that it leads to.

use std::collections::VecDeque;

use suitescope_classfile::{ClassFile, access};

/// The order in which [`walk`] meets classes. It decides which of two members with one signature is found.
#[derive(Clone, Copy)]
pub(crate) enum Order {
    /// A class's own links come before those of any class that it leads to.
    BreadthFirst,
    /// All that a link leads to comes before the next link. Over supertypes: every superclass, then the interfaces.
    DepthFirst,
}

/// The class named `start`, and all that `links` leads to from it, as they are asked for.
///
/// `open` is asked once for each name, so class files that name each other in a circle end the walk too. A name that it
/// does not know leads nowhere.
pub(crate) fn walk<Name: PartialEq, Class, Links: IntoIterator<Item = Name>>(
    start: Name,
    order: Order,
    mut open: impl FnMut(&Name) -> Option<Class>,
    links: impl Fn(&Class) -> Links,
) -> impl Iterator<Item = Class> {
    let mut pending = VecDeque::from([start]);
    // A class has few supertypes, so a list is faster than a set.
    let mut seen = Vec::new();
    std::iter::from_fn(move || {
        while let Some(name) = pending.pop_front() {
            if seen.contains(&name) {
                continue;
            }
            let opened = open(&name);
            seen.push(name);
            let Some(class) = opened else { continue };
            for (position, link) in links(&class).into_iter().enumerate() {
                match order {
                    Order::BreadthFirst => pending.push_back(link),
                    Order::DepthFirst => pending.insert(position, link),
                }
            }
            return Some(class);
        }
        None
    })
}

/// The class, then those of its supertypes whose bytes `lookup` knows: superclasses, then interfaces, each nearest first.
pub fn hierarchy<'a>(class: &ClassFile<'a>, lookup: &impl Fn(&[u8]) -> Option<&'a [u8]>) -> Vec<ClassFile<'a>> {
    let open = |&name: &&'a [u8]| {
        if name == class.name {
            return Some(class.clone());
        }
        ClassFile::parse(lookup(name)?).ok().filter(|parsed| parsed.name == name)
    };
    let mut classes: Vec<_> =
        walk(class.name, Order::BreadthFirst, open, |found| found.supertypes().collect::<Vec<_>>()).collect();
    // A class's method beats an interface's.
    classes.sort_by_key(|found| found.is(access::INTERFACE) && found.name != class.name);
    classes
}

#[cfg(test)]
mod tests {
    use suitescope_classfile::text;
    use suitescope_specimens::java;

    use super::*;
    use crate::testing::Loaded;

    /// Walks from `a`. Each word of `graph` is a letter, then the letters that it links to.
    #[track_caller]
    fn check(graph: &str, order: Order, expected: &str) {
        let open = |name: &char| graph.split(' ').find(|word| word.starts_with(*name));
        let met: String = walk('a', order, open, |&word| word.chars().skip(1)).map(|word| &word[..1]).collect();
        assert_eq!(met, expected);
    }

    #[test]
    fn the_order_decides_whether_a_sibling_or_a_parent_comes_first() {
        check("abc bd cd d", Order::BreadthFirst, "abcd");
        check("abc bd cd d", Order::DepthFirst, "abdc");
    }

    #[test]
    fn circles_and_unknown_names_end_a_walk() {
        check("axb ba", Order::BreadthFirst, "ab");
        check("axb ba", Order::DepthFirst, "ab");
    }

    #[test]
    fn superclasses_come_before_interfaces() {
        let loaded = Loaded::of(&java(
            r#"
            interface Far {} interface Near {}
            class Top implements Far {} class Middle extends Top {} class Bottom extends Middle implements Near {}
        "#,
        ));
        let found = hierarchy(&loaded.parse("Bottom"), &|name| loaded.bytes(name));
        assert_eq!(Vec::from_iter(found.iter().map(|it| text(it.name))), ["Bottom", "Middle", "Top", "Near", "Far"]);
        let normaliser = loaded.normaliser();
        let found = normaliser.ancestry(b"Bottom");
        assert_eq!(Vec::from_iter(found.iter().map(|it| text(it.name))), ["Bottom", "Middle", "Top", "Far", "Near"]);
    }
}
