//! Writes the file that tells our extension or init script what to run: a folder, a task and a pattern on each line.

use std::collections::{BTreeMap, BTreeSet};

use suitescope_classfile::ClassFilter;
use suitescope_profile::{Build, Selected, SurefireVersion};

use super::modules::{Report, Task};

/// Which of a module's tests are to run.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    All,
    /// Where the build lets us order classes, they run in this order.
    Only(Vec<Selected>),
}

/// Is asked once for each module with tests, by its position in the build, when it and all that it needs are compiled.
/// The build may lack the modules that come later.
pub type Choose<'a> = &'a (dyn Fn(&Build, usize) -> Choice + Sync);

/// For each class that a task starts: some of its methods, or `None` for all that it holds.
type Share<'a> = BTreeMap<&'a str, Option<BTreeSet<&'a str>>>;

pub(crate) fn write(report: &Report, choices: &[Choice], filter: &ClassFilter) -> String {
    let mut lines = String::new();
    for task in &report.tasks {
        let siblings = report.tasks.iter().filter(|other| other.module == task.module);
        let startable: BTreeSet<&str> = siblings.flat_map(|task| &task.classes).map(String::as_str).collect();
        let wanted = match &choices[task.module] {
            Choice::All => None,
            Choice::Only(tests) => share(tests, &startable),
        };
        let own = task.classes.iter().map(String::as_str).filter(|class| filter.admits(class));
        let methods = |class| wanted.as_ref().map_or(Some(None), |wanted| wanted.get(class).cloned());
        let own: Share = own.filter_map(|class| Some((class, methods(class)?))).collect();
        let (folder, name) = (task.note.folder().display(), task.note.one("task").unwrap_or_default());
        lines.extend(patterns(task, &own).iter().map(|pattern| format!("{folder}\t{name}\t{pattern}\n")));
    }
    lines
}

/// `None` if only running everything is sure to reach these tests, as when a suite gathers one.
fn share<'a>(tests: &'a [Selected], startable: &BTreeSet<&str>) -> Option<Share<'a>> {
    let mut share = Share::new();
    for Selected { class, methods } in tests {
        let outermost = class.split('$').next().filter(|outer| *outer != class && startable.contains(outer));
        if let Some(outer) = outermost {
            share.insert(outer, None);
        }
        if startable.contains(class.as_str()) {
            match (share.entry(class).or_insert(Some(BTreeSet::new())), methods) {
                (Some(known), Some(more)) => known.extend(more.iter().map(String::as_str)),
                (known, _) => *known = None,
            }
        } else if outermost.is_none() {
            return None;
        }
    }
    Some(share)
}

fn patterns(task: &Task, share: &Share) -> Vec<String> {
    if task.note.one("tool") == Some("gradle") {
        let of_class = |(class, methods): (&&str, &Option<BTreeSet<&str>>)| match methods {
            Some(methods) => methods.iter().map(|method| format!("{class}.{method}")).collect(),
            None => vec![class.to_string(), format!("{class}$*")],
        };
        return share.iter().flat_map(of_class).collect();
    }
    // Early releases miss a method's cases. And once Surefire filters methods, it drops what a whole class nests.
    let is_recent = task.note.one("version").is_some_and(|version| SurefireVersion::parse(version).is_at_least("2.22"));
    let picks_methods = is_recent && share.values().all(Option::is_some);
    let of_class = |(class, methods): (&&str, &Option<BTreeSet<&str>>)| {
        let file = class.replace('.', "/");
        let names = methods.iter().flatten().flat_map(|method| [method.to_string(), format!("{method}[*]")]);
        if picks_methods { format!("{file}#{}", names.collect::<Vec<_>>().join("+")) } else { file }
    };
    share.iter().map(of_class).collect()
}
