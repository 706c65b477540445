//! Finds the user's own value of `maven.ext.class.path`, to which our extension is added.

use std::ffi::OsString;
use std::path::Path;
use std::{env, fs};

const PROPERTY: &str = "maven.ext.class.path";

/// The value that Maven would take, from the command line or else from where it finds further options.
pub(super) fn configured(arguments: &[OsString], folder: &Path) -> Option<String> {
    let typed: Vec<String> = arguments.iter().map(|argument| argument.to_string_lossy().into_owned()).collect();
    let settings = folder.ancestors().map(|above| above.join(".mvn")).find(|settings| settings.is_dir());
    let file = |name: &str| fs::read_to_string(settings.as_ref()?.join(name)).ok();
    let variable = |name: &str| env::var(name).ok();
    // Strongest first: Maven's own options, and then those of its JVM.
    let further = [
        variable("MAVEN_ARGS"),
        file("maven.config"),
        variable("MAVEN_OPTS"),
        file("jvm.config"),
        variable("JAVA_TOOL_OPTIONS"),
    ];
    value_in(&typed).or_else(|| further.into_iter().flatten().find_map(|text| value_in(&words(&text))))
}

fn words(text: &str) -> Vec<String> {
    // To a shell a carriage return is part of a word.
    shlex::split(&text.replace('\r', "")).unwrap_or_else(|| text.split_whitespace().map(String::from).collect())
}

/// The last definition wins. It may be one word with `-D`, or follow `-D` or `--define`.
fn value_in(words: &[String]) -> Option<String> {
    words.iter().rev().find_map(|word| {
        let definition = ["-D", "--define="].iter().find_map(|flag| word.strip_prefix(flag)).unwrap_or(word);
        Some(definition.strip_prefix(PROPERTY)?.strip_prefix('=')?.to_owned())
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_way_to_define_it_is_read() {
        for text in [
            "-Dmaven.ext.class.path=a.jar",
            "-B -D maven.ext.class.path=a.jar test",
            "--define=maven.ext.class.path=old.jar\r\n--define 'maven.ext.class.path=a.jar'\r\n",
        ] {
            assert_eq!(value_in(&words(text)).as_deref(), Some("a.jar"), "{text}");
        }
        assert_eq!(value_in(&words("# -Dmaven.ext.class.path=a.jar\n-Dother=1")), None);
    }

    #[test]
    fn the_command_line_wins_over_the_projects_files() {
        let project = tempfile::tempdir().unwrap();
        fs::create_dir_all(project.path().join(".mvn")).unwrap();
        fs::write(project.path().join(".mvn/maven.config"), "-Dmaven.ext.class.path=file.jar").unwrap();
        let module = project.path().join("module");
        assert_eq!(configured(&[], &module).as_deref(), Some("file.jar"));
        assert_eq!(configured(&["-Dmaven.ext.class.path=typed.jar".into()], &module).as_deref(), Some("typed.jar"));
    }
}
