//! Crates keep to their levels, which are read from the table in `ARCHITECTURE.md`.

use std::collections::BTreeMap;
use std::fs;

use crate::workspace::{crates, root, rust_files};

/// Each folder of the table, with its level if it has one.
fn table() -> BTreeMap<String, Option<u32>> {
    let text = fs::read_to_string(root().join("ARCHITECTURE.md")).unwrap();
    let row = |line: &str| {
        let [_, level, folder, ..] = line.split('|').map(str::trim).collect::<Vec<_>>()[..] else { return None };
        Some((folder.strip_prefix('`')?.strip_suffix("/`")?.to_owned(), level.parse().ok()))
    };
    text.lines().filter_map(row).collect()
}

#[test]
fn the_table_matches_the_folders() {
    let table = table();
    for folder in table.keys() {
        assert!(root().join(folder).is_dir(), "ARCHITECTURE.md lists {folder}/, which is not there");
    }
    for member in crates() {
        assert!(
            matches!(table.get(&member.folder), Some(Some(_))),
            "ARCHITECTURE.md has no level for {}/",
            member.folder
        );
    }
}

#[test]
fn a_crate_needs_only_lower_levels() {
    let levels = table();
    for member in crates() {
        for needed in &member.needs {
            assert!(levels[needed] < levels[&member.folder], "{} must not depend on {needed}", member.folder);
        }
    }
}

/// It is loaded into every test JVM.
#[test]
fn the_agent_needs_only_formats_and_the_platform() {
    let agent = crates().into_iter().find(|member| member.folder == "agent").unwrap();
    let is_small = |needed: &str| needed == "os" || needed.starts_with("formats/") && needed != "formats/profile";
    assert!(agent.needs.iter().all(|needed| is_small(needed)));
}

#[test]
fn only_os_knows_the_platform() {
    for member in crates().into_iter().filter(|member| member.folder != "os") {
        for file in rust_files(&member.sources) {
            let text = fs::read_to_string(&file).unwrap();
            for sign in ["std::os::", "libc::", "rustix::", "target_os", "target_arch", "cfg(unix)", "cfg(windows)"] {
                assert!(!text.contains(sign), "{} has `{sign}`, which belongs in os/", file.display());
            }
        }
    }
}
