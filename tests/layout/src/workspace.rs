//! Reads the workspace's crates.

use std::fs;
use std::path::{Path, PathBuf};

pub struct Crate {
    /// From the root; `src` for the binary.
    pub folder: String,
    pub sources: PathBuf,
    /// The folders of the workspace's crates that it needs outside its tests.
    pub needs: Vec<String>,
}

pub fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).ancestors().nth(2).unwrap().into()
}

fn manifest(folder: &Path) -> toml::Table {
    fs::read_to_string(folder.join("Cargo.toml")).unwrap().parse().unwrap()
}

/// The product's crates, without those that only serve tests.
pub fn crates() -> Vec<Crate> {
    let workspace = &manifest(&root())["workspace"];
    let mut folders = vec![root()];
    for member in workspace["members"].as_array().unwrap().iter().map(|member| member.as_str().unwrap()) {
        match member.strip_suffix("/*") {
            Some(parent) => folders.extend(fs::read_dir(root().join(parent)).unwrap().map(|it| it.unwrap().path())),
            None if member.starts_with("tests/") => {}
            None => folders.push(root().join(member)),
        }
    }
    let folder_of = |name: &String| Some(workspace["dependencies"].get(name)?.get("path")?.as_str()?.to_owned());
    let describe = |path: PathBuf| {
        let folder = path.strip_prefix(root()).unwrap().to_str().unwrap();
        Crate {
            folder: if folder.is_empty() { "src" } else { folder }.into(),
            needs: manifest(&path)["dependencies"].as_table().unwrap().keys().filter_map(folder_of).collect(),
            sources: path.join("src"),
        }
    };
    folders.into_iter().map(describe).collect()
}

pub fn rust_files(folder: &Path) -> Vec<PathBuf> {
    let paths = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|ending| ending == "rs")).collect()
}
