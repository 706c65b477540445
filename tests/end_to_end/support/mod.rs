//! What the end-to-end tests share: a scratch project, real JDKs, and jars from Maven.

mod tools;

use std::collections::BTreeMap;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use serde_json::Value;
use tempfile::TempDir;
pub use tools::{JUNIT4, JUPITER, jars, jdk};

/// How a command ended.
#[derive(Debug)]
pub struct Done {
    /// -1 if a signal ended it.
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Done {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap_or_else(|error| panic!("cannot start {command:?}: {error}"));
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Self { code: output.status.code().unwrap_or(-1), stdout: text(&output.stdout), stderr: text(&output.stderr) }
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "stdout:\n{}\nstderr:\n{}", self.stdout, self.stderr);
        self
    }
}

/// A scratch folder in which commands run, with their results in its `.suitescope`.
pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("suitescope-test-").tempdir().unwrap())
    }

    /// Starts as a copy of a folder of the repository, such as `tests/fixtures/NAME`.
    pub fn from(folder: &str) -> Self {
        let (sandbox, source) = (Self::new(), Path::new(env!("CARGO_MANIFEST_DIR")).join(folder));
        let is_source =
            |entry: &walkdir::DirEntry| !matches!(entry.file_name().to_str(), Some("target" | ".suitescope"));
        for entry in walkdir::WalkDir::new(&source).into_iter().filter_entry(is_source).map(Result::unwrap) {
            let copy = sandbox.path(entry.path().strip_prefix(&source).unwrap());
            if entry.file_type().is_dir() { fs::create_dir_all(copy) } else { fs::copy(entry.path(), copy).map(drop) }
                .unwrap();
        }
        sandbox
    }

    pub fn path(&self, relative: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(relative)
    }

    pub fn write(&self, relative: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(relative).parent().unwrap()).unwrap();
        fs::write(self.path(relative), contents).unwrap();
    }

    pub fn command(&self, program: impl AsRef<OsStr>) -> Command {
        let mut command = Command::new(program);
        command.current_dir(self.0.path()).env_remove("SUITESCOPE_DIR").env_remove("JAVA_TOOL_OPTIONS");
        command
    }

    /// Compiles every source under these folders into `out`, with the JDK at `home` or else the default one.
    pub fn javac(&self, home: Option<&Path>, sources: &[&str], out: &str, class_path: &[PathBuf]) -> PathBuf {
        let files =
            sources.iter().flat_map(|folder| walkdir::WalkDir::new(self.path(folder))).map(|e| e.unwrap().into_path());
        fs::create_dir_all(self.path(out)).unwrap();
        let mut javac = self.command(home.map_or("javac".into(), |home| home.join("bin/javac")));
        javac.args([
            "-J-XX:TieredStopAtLevel=1",
            "-J-XX:+UseSerialGC",
            "-g",
            "-nowarn",
            "-proc:none",
            "-encoding",
            "UTF-8",
        ]);
        javac.args(["-d", out, "-cp"]).arg(env::join_paths([self.path(out)].iter().chain(class_path)).unwrap());
        Done::of(javac.args(files.filter(|file| file.extension().is_some_and(|ending| ending == "java")))).exits(0);
        self.path(out)
    }

    /// Compiles `main` and `test` under `folder`, and writes `NAME.toml`, the version that they make. Returns its name.
    pub fn version(&self, name: &str, folder: &str, libraries: &[PathBuf]) -> String {
        let [main, test, program, tests] = ["main", "test", "program", "tests"].map(|part| format!("{folder}/{part}"));
        let classes = self.javac(None, &[&main], &program, libraries);
        self.javac(None, &[&test], &tests, &[&[classes], libraries].concat());
        let sources = format!("program-sources = [{main:?}]\ntest-sources = [{test:?}]\n");
        let file = format!("{name}.toml");
        self.write(
            &file,
            format!("program = [{program:?}]\ntests = [{tests:?}]\nclasspath = {libraries:?}\n{sources}"),
        );
        file
    }

    pub fn suitescope(&self, args: &[&str]) -> Done {
        Done::of(self.command(env!("CARGO_BIN_EXE_suitescope")).args(args))
    }

    #[track_caller]
    pub fn json(&self, args: &[&str]) -> Value {
        serde_json::from_str(&self.suitescope(&[&["--json"], args].concat()).exits(0).stdout).unwrap()
    }

    /// One line per row of the profile: its id and its outcome.
    #[track_caller]
    pub fn outcomes(&self) -> Vec<String> {
        let line = |test: &Value| format!("{} {}", test["id"].as_str().unwrap(), test["outcome"].as_str().unwrap());
        self.json(&["tests"])["tests"].as_array().unwrap().iter().map(line).collect()
    }

    /// A test's methods, each with its calls and receivers.
    #[track_caller]
    pub fn counts(&self, test: &str) -> BTreeMap<String, (u64, u64)> {
        let figure = |row: &Value, name: &str| row[name].as_u64().unwrap_or_default();
        let entry =
            |row: &Value| (row["method"].as_str().unwrap().into(), (figure(row, "calls"), figure(row, "receivers")));
        self.json(&["show", test])["methods"].as_array().unwrap().iter().map(entry).collect()
    }
}
