//! Tells Maven and Gradle apart.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Tool {
    Maven,
    Gradle,
}

impl Tool {
    /// By a program's name: `mvn`, `./mvnw`, `/opt/gradle/bin/gradle`.
    pub fn of(program: &Path) -> Option<Self> {
        match program.file_stem()?.to_str()? {
            "mvn" | "mvnw" | "mvnd" => Some(Self::Maven),
            "gradle" | "gradlew" => Some(Self::Gradle),
            _ => None,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Maven => "Maven",
            Self::Gradle => "Gradle",
        }
    }

    /// Its name on PATH.
    pub fn program(self) -> &'static str {
        match self {
            Self::Maven => "mvn",
            Self::Gradle => "gradle",
        }
    }

    /// The script with which a project pins its release.
    pub fn wrapper(self) -> &'static str {
        match self {
            Self::Maven => "mvnw",
            Self::Gradle => "gradlew",
        }
    }

    /// Whether the folder has this tool's build file.
    pub fn builds(self, folder: &Path) -> bool {
        let files: &[&str] = match self {
            Self::Maven => &["pom.xml"],
            Self::Gradle => &["build.gradle", "build.gradle.kts", "settings.gradle", "settings.gradle.kts"],
        };
        files.iter().any(|file| folder.join(file).is_file())
    }
}
