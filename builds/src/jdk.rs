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

/// A JDK as it describes itself.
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
        // Asking starts a JVM.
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
        let reason = format!("it did not tell its version: {}", text.trim());
        Self::parse(&text).ok_or_else(|| StartError { program: java.display().to_string(), reason, hint: HINT }.into())
    }

    /// From the output of `-XshowSettings:properties`.
    fn parse(text: &str) -> Option<Self> {
        let property = |name: &str| text.lines().find_map(|line| line.trim().strip_prefix(name)?.strip_prefix(" = "));
        // JDK 8 calls itself 1.8.
        let feature = property("java.specification.version")?.rsplit('.').next()?.parse().ok()?;
        Some(Self { home: property("java.home")?.into(), feature, version: property("java.version")?.into() })
    }
}

/// Measured methods have larger frames, so a test that recurses deeply needs more than the default stack: twice that.
/// `None` where the user's environment sets a size.
pub fn stack_option() -> Option<&'static str> {
    let sets_size =
        |name| env::var(name).is_ok_and(|value| value.contains("-Xss") || value.contains("ThreadStackSize"));
    let is_set = ["JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"].into_iter().any(sets_size);
    if is_set { None } else { Some(java::DOUBLE_STACK) }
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

#[cfg(test)]
mod tests {
    use super::*;

    #[track_caller]
    fn check(specification: &str, expected: Option<u32>) {
        let others = "    java.home = /jdk\n    java.version.date = 2025\n    java.version = 0.1";
        let jdk = Jdk::parse(&format!("{others}\n    java.specification.version = {specification}"));
        assert_eq!(jdk, expected.map(|feature| Jdk { home: "/jdk".into(), feature, version: "0.1".into() }));
    }

    #[test]
    fn the_feature_is_read_in_both_numberings() {
        check("1.8", Some(8));
        check("25", Some(25));
        check("unknown", None);
    }
}
