//! How alike two statements or arguments look, by which lists of them are lined up.

use rustc_hash::{FxHashMap, FxHashSet};
use suitescope_bytecode::normal::{Kind, Node, fingerprint};

use super::align::{Step, align};

/// Gives each use of a local, as its detail, a name that comes from the value that it was set to.
pub(super) fn name_locals(body: &mut Node) {
    LocalNames::default().visit(body);
}

#[derive(Default)]
struct LocalNames {
    /// By the local's number.
    current: FxHashMap<String, String>,
    /// How many locals were set to each value before, which keeps their names apart.
    repeats: FxHashMap<u64, u32>,
}

impl LocalNames {
    fn visit(&mut self, node: &mut Node) {
        // An anonymous class's constructor also receives what the class captures.
        if node.kind == Kind::Call && node.children.last().is_some_and(|last| last.label == "class") {
            let arguments = node.children.split_off(1).into_iter();
            node.children.extend(arguments.filter(|argument| !matches!(argument.kind, Kind::Local | Kind::Type)));
        }
        for child in &mut node.children {
            self.visit(child);
        }
        match node.kind {
            Kind::Store => self.set(&node.label, key(node)),
            Kind::Local => {
                // A parameter was never set.
                if !self.current.contains_key(&node.label) {
                    self.set(&node.label, 0);
                }
                node.detail = self.current[&node.label].clone();
            }
            _ => {}
        }
    }

    fn set(&mut self, local: &str, value: u64) {
        let repeat = self.repeats.entry(value).and_modify(|count| *count += 1).or_default();
        self.current.insert(local.into(), format!("{value}.{repeat}"));
    }
}

/// What a reader sees of one node. A class does not count, as source may leave it out.
fn word(node: &Node) -> u64 {
    match node.kind {
        Kind::Local => fingerprint(&node.detail),
        Kind::Store | Kind::Type => fingerprint(&node.kind),
        _ => fingerprint(&(node.kind, &node.label)),
    }
}

/// Equal for two trees that read alike.
pub(super) fn key(node: &Node) -> u64 {
    node.descendants().fold(0, |sum, node| {
        // A class counts where it is built.
        let built = if node.label == "new" { node.receiver() } else { None };
        fingerprint(&(sum, word(node), built.map(|class| &class.label), node.children.len()))
    })
}

/// What a statement or an argument is recognised by.
struct Features {
    key: u64,
    names: FxHashSet<u64>,
    locals: FxHashSet<u64>,
}

impl Features {
    fn of(node: &Node) -> Self {
        let is_name = |node: &&Node| !matches!(node.kind, Kind::Local | Kind::Store) && !node.label.is_empty();
        let names = node.descendants().filter(is_name).map(|node| fingerprint(&node.label)).collect();
        Self { key: key(node), names, locals: node.descendants().filter(|n| n.kind == Kind::Local).map(word).collect() }
    }

    /// From 0, where no name or value is shared, to a little over 1.
    fn likeness(&self, other: &Self) -> f32 {
        let share = |a: &FxHashSet<u64>, b: &FxHashSet<u64>| {
            2.0 * a.intersection(b).count() as f32 / (a.len() + b.len()).max(1) as f32
        };
        let names = share(&self.names, &other.names);
        if names > 0.0 { names + 0.1 * share(&self.locals, &other.locals) } else { 0.0 }
    }
}

/// Lines up two lists. `affinity` gives what two items' likeness starts from, or `None` if they must not meet.
pub(super) fn line_up(old: &[Node], new: &[Node], affinity: impl Fn(&Node, &Node) -> Option<f32>) -> Vec<Step> {
    let [from, to] = [old, new].map(|nodes| nodes.iter().map(Features::of).collect::<Vec<_>>());
    let keys = |features: &[Features]| features.iter().map(|feature| feature.key).collect::<Vec<_>>();
    align(&keys(&from), &keys(&to), |i, j| {
        affinity(&old[i], &new[j]).map_or(0.0, |base| base + from[i].likeness(&to[j]))
    })
}
