//! A project of the matrix, as its `matrix.toml` describes it.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde::Deserialize;

use crate::tool::Tool;

const FIXTURES: &str = "tests/fixtures/matrix";

pub struct Project {
    /// The name of its folder.
    pub name: String,
    pub settings: Settings,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Settings {
    /// One sentence on the way of building that the project stands for.
    pub about: String,
    pub tool: Tool,
    /// The phase or task to build, where `test` does not run every test.
    pub goal: Option<String>,
    /// More arguments for the tool.
    #[serde(default)]
    pub args: Vec<String>,
    /// Whether it is in the share that a plain `cargo test` runs.
    #[serde(default)]
    pub quick: bool,
    /// How many tests fail in the plain build. It shows that the project still does what it was written for.
    pub failing: usize,
    /// Whether suitescope's own runner must agree too.
    #[serde(default)]
    pub evolve: bool,
    /// Lines that the tests run, by the program's source file.
    pub covered: BTreeMap<String, Vec<u32>>,
    pub edit: Option<Edit>,
}

/// A change that makes one more test fail, and that `run --impacted` must follow.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Edit {
    /// Relative to the project.
    pub file: String,
    pub from: String,
    pub to: String,
    /// The fewest test methods that need not run. It shows that the tool was told what to leave out.
    #[serde(default)]
    pub spares: usize,
}

impl Project {
    /// In the order of their names.
    pub fn all() -> Vec<Self> {
        let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(FIXTURES)).unwrap();
        let mut folders: Vec<_> = entries.map(|entry| entry.unwrap().path()).filter(|path| path.is_dir()).collect();
        folders.sort();
        folders.iter().map(|folder| Self::read(folder)).collect()
    }

    fn read(folder: &Path) -> Self {
        let file = folder.join("matrix.toml");
        let text = fs::read_to_string(&file).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        let settings = toml::from_str(&text).unwrap_or_else(|error| panic!("{}: {error}", file.display()));
        Self { name: folder.file_name().unwrap().to_string_lossy().into_owned(), settings }
    }

    /// Relative to the repository.
    pub fn folder(&self) -> String {
        format!("{FIXTURES}/{}", self.name)
    }
}
