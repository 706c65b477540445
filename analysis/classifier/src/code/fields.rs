//! Follows a field of the test's class through a change of naming style, as from `_cart` to `cart`.

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::{Kind, Node};
use suitescope_classfile::text;

use crate::side::Located;

/// Gives the fields in the old method's tree the names that they have for the new one.
pub(super) fn respell(tree: &mut Node, old: Located, new: Located) {
    let (before, after) = (names(old), names(new));
    let arrived: FxHashMap<String, &String> = after.difference(&before).map(|name| (bare(name), name)).collect();
    let renamed =
        before.difference(&after).filter_map(|name| Some((name.as_str(), arrived.get(&bare(name))?.as_str())));
    let renamed: FxHashMap<_, _> = renamed.collect();
    if !renamed.is_empty() {
        rename(tree, &renamed);
    }
}

/// Inherited ones too.
fn names(method: Located) -> FxHashSet<String> {
    let fields = method.classes().ancestry(method.class.name).into_iter().flat_map(|class| &class.fields);
    fields.map(|field| text(field.name).into()).collect()
}

/// `cartsize` for `_cartSize`, `mCartSize` and `CART_SIZE`.
fn bare(name: &str) -> String {
    let unprefixed = name.strip_prefix(['m', 'f', 's']).filter(|rest| rest.starts_with(char::is_uppercase));
    unprefixed.unwrap_or(name).replace('_', "").to_lowercase()
}

fn rename(node: &mut Node, renamed: &FxHashMap<&str, &str>) {
    let is_own = node.kind == Kind::Other
        && node.children.first().is_some_and(|it| it.kind == Kind::Type && it.label.is_empty());
    for verb in [".", "set "] {
        if is_own && let Some(name) = node.label.strip_prefix(verb).and_then(|name| renamed.get(name)) {
            node.label = format!("{verb}{name}");
        }
    }
    for child in &mut node.children {
        rename(child, renamed);
    }
}
