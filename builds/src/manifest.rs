//! Reads the `.toml` file that describes any other kind of build.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde::Deserialize;
use suitescope_profile::Module;
use toml::Spanned;

use crate::error::At;
use crate::log::Log;
use crate::{Error, Result, filter};

type Paths = Vec<Spanned<String>>;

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
    file: PathBuf,
    folder: PathBuf,
    text: String,
    fields: Fields,
}

impl Manifest {
    /// `file` is absolute.
    pub fn read(file: &Path) -> Result<Self> {
        let text = fs::read_to_string(file).at(file)?;
        let fields = toml::from_str(&text)
            .map_err(|error| fault(file, &text, error.span().unwrap_or_default().start, error.message().into()))?;
        let folder = file.parent().unwrap_or(file).canonicalize().at(file)?;
        Ok(Self { file: file.into(), folder, text, fields })
    }

    pub fn name(&self) -> String {
        self.fields.name.clone().unwrap_or_else(|| self.file.file_stem().unwrap_or_default().to_string_lossy().into())
    }

    pub fn has_build_step(&self) -> bool {
        !self.fields.build.is_empty()
    }

    pub fn run_build_step(&self, arguments: &[String], java_home: Option<&Path>, log: &Log) -> Result<()> {
        let Some((program, own_arguments)) = self.fields.build.split_first() else { return Ok(()) };
        let program = if program.contains('/') { self.folder.join(program) } else { program.into() };
        let mut command = Command::new(program);
        command.args(own_arguments).args(arguments).current_dir(&self.folder);
        if let Some(home) = java_home.map(PathBuf::from).map_or_else(|| self.java_home(), |home| Ok(Some(home)))? {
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
            program: self.all("program", &fields.program)?,
            tests: self.all("tests", &fields.tests)?,
            libraries: self.all("classpath", &fields.classpath)?,
            program_sources: self.all("program-sources", &fields.program_sources)?,
            test_sources: self.all("test-sources", &fields.test_sources)?,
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

    fn all(&self, key: &str, patterns: &Paths) -> Result<Vec<PathBuf>> {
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

    fn expand(&self, key: &str, pattern: &Spanned<String>) -> Result<Vec<PathBuf>> {
        let literal = self.folder.join(pattern.get_ref());
        if literal.exists() {
            return Ok(vec![literal.canonicalize().at(&literal)?]);
        }
        let glob = Path::new(&glob::Pattern::escape(&self.folder.to_string_lossy())).join(pattern.get_ref());
        let matches = glob::glob(&glob.to_string_lossy());
        let matches = matches.map_err(|error| self.fault(key, pattern, &format!("is not a glob: {}", error.msg)))?;
        let paths: Vec<_> = matches.flatten().filter_map(|path| path.canonicalize().ok()).collect();
        if paths.is_empty() {
            return Err(self.fault(key, pattern, "matches nothing\nhint: paths are relative to this file"));
        }
        Ok(paths)
    }

    fn fault(&self, key: &str, value: &Spanned<String>, problem: &str) -> Error {
        fault(&self.file, &self.text, value.span().start, format!("`{}` in `{key}` {problem}", value.get_ref()))
    }
}

fn fault(file: &Path, text: &str, offset: usize, message: String) -> Error {
    let line = 1 + text.bytes().take(offset).filter(|&byte| byte == b'\n').count();
    Error::Manifest { file: file.into(), line, message }
}
