//! Finds a JDK and asks it for its version.

use std::collections::HashMap;
use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::{LazyLock, Mutex, PoisonError};

use suitescope_os::process::{self, StartError};
use suitescope_os::{interrupt, java};
use suitescope_profile::Module;

use crate::error::{At, Error, Result};

/// The user's next step where a JVM does not start.
pub const HINT: &str = "install a JDK, then set JAVA_HOME or pass --java-home";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Jdk {
    pub home: PathBuf,
    /// 8, 17, 25.
    pub feature: u32,
    /// `17.0.15`.
    pub version: String,
}

impl Jdk {
    /// The module's own; else `$JAVA_HOME`; else that of the `java` on PATH.
    pub fn of(module: &Module) -> Result<Self> {
        static KNOWN: LazyLock<Mutex<HashMap<PathBuf, Jdk>>> = LazyLock::new(Mutex::default);
        let java = java(module.java_home.as_deref())?;
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        if !known.contains_key(&java) {
            known.insert(java.clone(), Self::ask(&java)?);
        }
        Ok(known[&java].clone())
    }

    fn ask(java: &Path) -> Result<Self> {
        let mut command = Command::new(java);
        command.args(["-XshowSettings:properties", "-version"]).env_remove("JAVA_TOOL_OPTIONS");
        let child = process::spawn(command.stdout(Stdio::null()).stderr(Stdio::piped()), HINT)?;
        let output = child.wait_with_output().at(java)?;
        interrupt::check()?;
        let text = String::from_utf8_lossy(&output.stderr);
        let property = |name: &str| text.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "));
        let jdk = || {
            let feature = property("java.specification.version")?.rsplit('.').next()?.parse().ok()?;
            Some(Self { home: property("java.home")?.into(), feature, version: property("java.version")?.into() })
        };
        let reason = format!("it did not tell its version: {}", text.trim());
        Ok(jdk().ok_or_else(|| StartError { program: java.display().to_string(), reason, hint: HINT })?)
    }
}

/// Measured methods have larger frames, so a test that recurses deeply needs more than the default stack: twice that.
/// `None` where the user's environment sets a size.
pub fn stack_option() -> Option<&'static str> {
    let sets_size =
        |name| env::var(name).is_ok_and(|value| value.contains("-Xss") || value.contains("ThreadStackSize"));
    let is_set = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"].into_iter().any(sets_size);
    (!is_set).then_some(java::DOUBLE_STACK)
}

/// The `java` program of this home, or of the default JDK.
pub fn java(home: Option<&Path>) -> Result<PathBuf> {
    let default = env::var_os("JAVA_HOME").filter(|home| !home.is_empty()).map(PathBuf::from);
    match home.or(default.as_deref()) {
        Some(home) if java::program_in(home).is_file() => Ok(java::program_in(home)),
        Some(home) => Err(Error::NoJdk { home: home.into() }),
        None => which::which("java")
            .map_err(|_| StartError { program: "java".into(), reason: "it is not on PATH".into(), hint: HINT }.into()),
    }
}
