//! The agent's options: what follows the `=` of `-agentpath:LIB=`.

use std::fmt;
use std::path::PathBuf;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode, percent_encode};

/// The most receivers to count per method and test, unless `receivers=` says otherwise.
pub const DEFAULT_RECEIVERS: u32 = 1000;

/// What is left survives a shell, `JAVA_TOOL_OPTIONS` and any locale.
const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Options {
    /// The results folder.
    pub dir: PathBuf,
    /// With none, the agent finds them by itself.
    pub program: Vec<PathBuf>,
    /// With none, the agent finds them by itself.
    pub tests: Vec<PathBuf>,
    /// Globs of binary names, which choose among the program's classes.
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    /// The most receivers to count per method and test; 0 for none.
    pub receivers: u32,
    /// Names the JVMs among which the build reruns its failed tests.
    pub reruns: Option<String>,
    /// Whether to record the files that tests read.
    pub reads: bool,
}

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum OptionsError {
    #[error(
        "`{0}` is not one of dir=, program=, tests=, include=, exclude=, receivers=, reads= and reruns=; write a comma in a value as %2C"
    )]
    Unknown(String),
    #[error("`{0}` needs a value")]
    Empty(String),
    #[error("receivers= takes a whole number, not `{0}`")]
    Receivers(String),
    #[error("reads= takes true or false, not `{0}`")]
    Reads(String),
}

impl Default for Options {
    fn default() -> Self {
        Self {
            dir: ".suitescope".into(),
            program: Vec::new(),
            tests: Vec::new(),
            include: Vec::new(),
            exclude: Vec::new(),
            receivers: DEFAULT_RECEIVERS,
            reruns: None,
            reads: true,
        }
    }
}

impl Options {
    /// Adds what `text` says to these options.
    pub fn parse(mut self, text: &str) -> Result<Self, OptionsError> {
        for option in text.split(',').map(str::trim).filter(|option| !option.is_empty()) {
            let (key, value) = option.split_once('=').ok_or_else(|| OptionsError::Unknown(option.into()))?;
            let value = percent_decode(value.as_bytes()).decode_utf8_lossy().into_owned();
            match key {
                _ if value.is_empty() => return Err(OptionsError::Empty(option.into())),
                "dir" => self.dir = value.into(),
                "program" => self.program.push(value.into()),
                "tests" => self.tests.push(value.into()),
                "include" => self.include.push(value),
                "exclude" => self.exclude.push(value),
                "receivers" => self.receivers = value.parse().map_err(|_| OptionsError::Receivers(value))?,
                "reads" => self.reads = value.parse().map_err(|_| OptionsError::Reads(value))?,
                "reruns" => self.reruns = Some(value),
                _ => return Err(OptionsError::Unknown(option.into())),
            }
        }
        Ok(self)
    }
}

/// The text that [`Options::parse`] reads.
impl fmt::Display for Options {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "dir={}", percent_encode(self.dir.as_os_str().as_encoded_bytes(), ESCAPED))?;
        for (key, paths) in [("program", &self.program), ("tests", &self.tests)] {
            for path in paths {
                write!(out, ",{key}={}", percent_encode(path.as_os_str().as_encoded_bytes(), ESCAPED))?;
            }
        }
        for (key, globs) in [("include", &self.include), ("exclude", &self.exclude)] {
            for glob in globs {
                write!(out, ",{key}={}", percent_encode(glob.as_bytes(), ESCAPED))?;
            }
        }
        if let Some(series) = &self.reruns {
            write!(out, ",reruns={}", percent_encode(series.as_bytes(), ESCAPED))?;
        }
        if !self.reads {
            write!(out, ",reads=false")?;
        }
        write!(out, ",receivers={}", self.receivers)
    }
}
