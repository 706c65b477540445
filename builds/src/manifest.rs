//! Reads the `.toml` file that describes any other kind of build.

use std::path::{Path, PathBuf};

use serde::Deserialize;
use suitescope_os::process::command_for;
use suitescope_profile::Module;
use toml::Spanned;

use crate::error::At;
use crate::log::Log;
use crate::toml_file::TomlFile;
use crate::{Error, Result, filter};

/// Each keeps its place in the file, so that one which matches nothing is named with its line.
type Paths = Vec<Spanned<String>>;

/// Those of [`Fields`].
const KEYS: [&str; 13] = [
    "name",
    "program",
    "tests",
    "classpath",
    "program-sources",
    "test-sources",
    "encoding",
    "workdir",
    "jvm-args",
    "java-home",
    "build",
    "test-include",
    "test-exclude",
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields, rename_all = "kebab-case")]
struct Fields {
    name: Option<String>,
    program: Paths,
    tests: Paths,
    #[serde(default)]
    classpath: Paths,
    #[serde(default)]
    program_sources: Paths,
    #[serde(default)]
    test_sources: Paths,
    encoding: Option<String>,
    workdir: Option<Spanned<String>>,
    #[serde(default)]
    jvm_args: Vec<String>,
    java_home: Option<Spanned<String>>,
    #[serde(default)]
    build: Vec<String>,
    #[serde(default)]
    test_include: Vec<String>,
    #[serde(default)]
    test_exclude: Vec<String>,
}

pub(crate) struct Manifest {
    file: TomlFile,
    /// What its paths are relative to.
    folder: PathBuf,
    fields: Fields,
}

impl Manifest {
    /// `path` is absolute.
    pub fn read(path: &Path) -> Result<Self> {
        let file = TomlFile::read(path)?;
        let fields = file.parse(&KEYS)?;
        let folder = dunce::canonicalize(path.parent().unwrap_or(path)).at(path)?;
        Ok(Self { file, folder, fields })
    }

    pub fn name(&self) -> String {
        let stem = self.file.path.file_stem().unwrap_or_default();
        self.fields.name.clone().unwrap_or_else(|| stem.to_string_lossy().into())
    }

    pub fn has_build_step(&self) -> bool {
        !self.fields.build.is_empty()
    }

    /// `java_home` is the user's, which wins over the file's.
    pub fn run_build_step(&self, arguments: &[String], java_home: Option<&Path>, log: &Log) -> Result<()> {
        let Some((program, own_arguments)) = self.fields.build.split_first() else { return Ok(()) };
        // A bare name is looked up on PATH.
        let program =
            if program.contains(std::path::is_separator) { self.folder.join(program) } else { program.into() };
        let mut command = command_for(&program);
        command.args(own_arguments).args(arguments).current_dir(&self.folder);
        let java_home = match java_home {
            Some(home) => Some(home.to_owned()),
            None => self.java_home()?,
        };
        if let Some(home) = java_home {
            command.env("JAVA_HOME", home);
        }
        let status = log.run(&mut command, "check `build` in the .toml file")?;
        if status.success() { Ok(()) } else { Err(log.failure(format!("{} does not build ({status})", self.name()))) }
    }

    /// Comes after the build step, which may make the files that the globs find.
    pub fn module(&self) -> Result<Module> {
        let fields = &self.fields;
        let workdir = fields.workdir.as_ref().map(|path| self.one_folder("workdir", path)).transpose()?;
        let mut module = Module {
            name: self.name(),
            workdir: workdir.unwrap_or_else(|| self.folder.clone()),
            program: self.roots("program", &fields.program)?,
            tests: self.roots("tests", &fields.tests)?,
            libraries: self.roots("classpath", &fields.classpath)?,
            program_sources: self.roots("program-sources", &fields.program_sources)?,
            test_sources: self.roots("test-sources", &fields.test_sources)?,
            encoding: fields.encoding.clone(),
            java_home: self.java_home()?,
            jvm_args: fields.jvm_args.clone(),
            test_include: fields.test_include.clone(),
            test_exclude: fields.test_exclude.clone(),
            ..Module::default()
        };
        filter::note_left_out(&mut module, &fields.test_include, &fields.test_exclude)?;
        Ok(module)
    }

    fn java_home(&self) -> Result<Option<PathBuf>> {
        self.fields.java_home.as_ref().map(|path| self.one_folder("java-home", path)).transpose()
    }

    fn one_folder(&self, key: &str, pattern: &Spanned<String>) -> Result<PathBuf> {
        let folder = self.expand(key, pattern)?.into_iter().find(|path| path.is_dir());
        folder.ok_or_else(|| self.fault(key, pattern, "is not a folder"))
    }

    fn roots(&self, key: &str, patterns: &Paths) -> Result<Vec<PathBuf>> {
        let mut paths = Vec::new();
        for pattern in patterns {
            let mut found = self.expand(key, pattern)?;
            // As on a Java class path, `lib/*` passes over a README.
            found.retain(|path| path.is_dir() || suitescope_classfile::Root::open(path).is_ok());
            if found.is_empty() {
                return Err(self.fault(key, pattern, "is neither a folder nor a jar"));
            }
            paths.append(&mut found);
        }
        Ok(paths)
    }

    /// A path that exists is taken as it is, even where it looks like a glob.
    fn expand(&self, key: &str, pattern: &Spanned<String>) -> Result<Vec<PathBuf>> {
        let literal = self.folder.join(pattern.get_ref());
        if literal.exists() {
            return Ok(vec![dunce::canonicalize(&literal).at(&literal)?]);
        }
        let glob = Path::new(&glob::Pattern::escape(&self.folder.to_string_lossy())).join(pattern.get_ref());
        let matches = glob::glob(&glob.to_string_lossy());
        let matches = matches.map_err(|error| self.fault(key, pattern, &format!("is not a glob: {}", error.msg)))?;
        let paths: Vec<_> = matches.flatten().filter_map(|path| dunce::canonicalize(&path).ok()).collect();
        if paths.is_empty() {
            return Err(self.fault(key, pattern, "matches nothing\nhint: paths are relative to this file"));
        }
        Ok(paths)
    }

    fn fault(&self, key: &str, value: &Spanned<String>, problem: &str) -> Error {
        self.file.fault(value.span().start, format!("`{}` in `{key}` {problem}", value.get_ref()))
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    /// Reads a manifest that lies beside the folders `out`, `lib/a`, `lib/b` and `odd[1]`, and the file `lib/README`.
    fn read(text: &str) -> Result<Module> {
        let folder = tempfile::tempdir().unwrap();
        for name in ["out", "lib/a", "lib/b", "odd[1]"] {
            fs::create_dir_all(folder.path().join(name)).unwrap();
        }
        fs::write(folder.path().join("lib/README"), "no jar").unwrap();
        fs::write(folder.path().join("1.4.toml"), format!("program = ['out']\ntests = ['out']\n{text}")).unwrap();
        Manifest::read(&folder.path().join("1.4.toml"))?.module()
    }

    #[track_caller]
    fn check_libraries(text: &str, expected: &[&str]) {
        let module = read(text).unwrap();
        let found = module.libraries.iter().map(|path| path.strip_prefix(&module.workdir).unwrap().to_str().unwrap());
        assert_eq!(found.collect::<Vec<_>>(), expected);
    }

    #[track_caller]
    fn check_refused(text: &str, words: &str) {
        let error = read(text).unwrap_err().to_string();
        assert!(error.contains("1.4.toml:3: ") && error.contains(words), "{error}");
    }

    #[test]
    fn a_glob_passes_over_what_is_no_root() {
        check_libraries("classpath = ['lib/*']", &["lib/a", "lib/b"]);
        check_refused("classpath = ['lib/README']", "neither a folder nor a jar");
    }

    #[test]
    fn a_path_that_exists_is_no_glob() {
        check_libraries("classpath = ['odd[1]']", &["odd[1]"]);
        check_refused("classpath = ['odd[2]']", "`odd[2]` in `classpath` matches nothing");
    }

    #[test]
    fn the_name_is_the_files_stem_unless_one_is_given() {
        assert_eq!(read("").unwrap().name, "1.4");
        assert_eq!(read("name = 'old'").unwrap().name, "old");
    }

    #[test]
    fn an_unknown_key_is_refused_with_the_nearest_known_one() {
        check_refused("class-path = []", "the nearest known key is `classpath`");
    }

    #[test]
    fn the_known_keys_are_those_of_the_fields() {
        let error = toml::from_str::<Fields>("other = 1").err().unwrap();
        assert!(error.message().ends_with(&format!("one of `{}`", KEYS.join("`, `"))), "{error}");
    }
}
