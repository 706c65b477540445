//! Says which of a profile's reads would now see something else.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use suitescope_profile::{Access, InputKind, Profile, Read, Target};

use crate::code::Changes;
use crate::inputs::InputChanges;
use crate::reason::{Fate, Touch};

/// By the profile's indexes.
pub(crate) fn touched_reads(old: &Profile, inputs: &InputChanges, code: &Changes) -> Vec<Option<Arc<Touch>>> {
    let on_class_path: BTreeMap<&str, Fate> =
        inputs.resources.iter().chain(&code.files).map(|(name, &fate)| (name.as_str(), fate)).collect();
    let old_folders = folders(old);
    let touch = |read: &Read| {
        let (file, fate) = match &read.target {
            Target::File(path) => (path.as_str(), *inputs.files.get(&(path.clone(), read.access))?),
            Target::Resource(name) => {
                let own = on_class_path.get(name.as_str()).filter(|&&fate| match read.access {
                    _ if fate != Fate::Changed => true,
                    Access::Opened => true,
                    Access::Outlined => code.outlines.contains(name) || !name.ends_with(".class"),
                    Access::LookedFor | Access::Listed => false,
                });
                // Looking for a folder only shows whether anything is in it.
                let sees_below = read.access != Access::LookedFor || !old_folders.contains(name.as_str());
                match own {
                    Some(&fate) => (name.as_str(), fate),
                    None if sees_below => came_or_went_below(name, &on_class_path)?,
                    None => return None,
                }
            }
        };
        Some(Arc::new(Touch::Read { file: file.into(), fate }))
    };
    old.reads.iter().map(touch).collect()
}

fn came_or_went_below<'n>(folder: &str, changed: &BTreeMap<&'n str, Fate>) -> Option<(&'n str, Fate)> {
    let start = if folder.is_empty() { String::new() } else { format!("{folder}/") };
    let mut below = changed.iter().filter(|(name, _)| name.starts_with(&start));
    below.find(|(_, fate)| **fate != Fate::Changed).map(|(&name, &fate)| (name, fate))
}

/// The folders on the recorded class path. A build leaves a folder behind when its last file goes.
fn folders(old: &Profile) -> BTreeSet<String> {
    let resources = old.run.inputs.iter().filter(|input| input.kind == InputKind::Resource).map(|it| it.name.clone());
    let mut folders = BTreeSet::from([String::new()]);
    for file in resources.chain(old.classes.iter().map(|class| class.name.replace('.', "/"))) {
        folders.extend(file.match_indices('/').map(|(end, _)| file[..end].to_owned()));
    }
    folders
}
