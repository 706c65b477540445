//! Looks for the tools that some tests need. Where `CI` is set, nothing counts as lacking, so such a test fails.

use std::env;

struct Need {
    name: &'static str,
    /// It is met if this variable is set,
    variable: Option<&'static str>,
    /// or one of these is on the PATH.
    programs: &'static [&'static str],
}

const NEEDS: [Need; 7] = [
    Need { name: "jdk8", variable: Some("JDK8_HOME"), programs: &[] },
    Need { name: "jdk25", variable: Some("JDK25_HOME"), programs: &[] },
    Need { name: "chromium", variable: Some("CHROMIUM"), programs: &["chromium", "chromium-browser", "google-chrome"] },
    Need { name: "genhtml", variable: None, programs: &["genhtml"] },
    Need { name: "gradle", variable: None, programs: &["gradle"] },
    Need { name: "npm", variable: None, programs: &["npm"] },
    Need { name: "script", variable: None, programs: &["script"] },
];

fn variable(name: &str) -> Option<std::ffi::OsString> {
    println!("cargo::rerun-if-env-changed={name}");
    env::var_os(name)
}

fn main() {
    let folders: Vec<_> = env::split_paths(&variable("PATH").unwrap_or_default()).filter(|it| it.is_dir()).collect();
    let mut lacking = Vec::new();
    for need in NEEDS {
        let is_installed = need.programs.iter().any(|name| folders.iter().any(|folder| folder.join(name).is_file()));
        if is_installed || need.variable.and_then(variable).is_some() || variable("CI").is_some() {
            continue;
        }
        match need.programs.first() {
            Some(program) => {
                lacking.push(format!("{}={program} on the PATH", need.name));
                // So that installing it is noticed.
                folders.iter().for_each(|folder| println!("cargo::rerun-if-changed={}", folder.display()));
            }
            None => lacking.push(format!("{}={} to be set", need.name, need.variable.unwrap_or_default())),
        }
    }
    println!("cargo::rustc-env=LACKING={}", lacking.join(";"));
}
