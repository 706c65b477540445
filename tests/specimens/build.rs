//! Finds the Java specimens in the workspace's tests, and compiles the new ones in one JVM.

#[path = "src/name.rs"]
mod name;

use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Where specimens may stand, from the workspace's root.
const FOLDERS: [&str; 10] = [
    "agent/src",
    "analysis",
    "builds/src",
    "collector/src",
    "formats",
    "output/src",
    "pipeline/src",
    "runner/src",
    "tests/specimens/src",
    "tests/specimens/stand-ins",
];

fn main() -> Result<()> {
    println!("cargo::rerun-if-changed=Compile.java");
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let mut pending = Vec::new();
    for folder in FOLDERS.map(|folder| Path::new("../..").join(folder)) {
        println!("cargo::rerun-if-changed={}", folder.display());
        for file in files(&folder, "rs") {
            for source in specimens_in(&fs::read_to_string(file)?) {
                let home = out.join(name::of(source));
                if !home.join("done").exists() && !pending.contains(&home) {
                    write_sources(source, &home)?;
                    pending.push(home);
                }
            }
        }
    }
    let stand_ins =
        files(Path::new("stand-ins"), "java").map(fs::read_to_string).collect::<std::io::Result<String>>()?;
    let stamp = out.join(format!("stand-ins-{}", name::of(&stand_ins)));
    if !pending.is_empty() || !stamp.exists() {
        compile(&out, &pending)?;
        fs::write(stamp, "")?;
    }
    Ok(())
}

fn files(folder: &Path, extension: &'static str) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten().map(|entry| entry.into_path());
    paths.filter(move |path| path.extension().is_some_and(|ending| ending == extension))
}

/// rustfmt may put the string on a line of its own.
fn specimens_in(rust: &str) -> impl Iterator<Item = &str> {
    rust.split("java(").skip(1).filter_map(|rest| Some(rest.trim_start().strip_prefix("r#\"")?.split_once("\"#")?.0))
}

fn write_sources(source: &str, home: &Path) -> Result<()> {
    if home.exists() {
        fs::remove_dir_all(home)?;
    }
    fs::create_dir_all(home.join("classes"))?;
    let mut release = "17";
    let mut files = vec![("Specimen.java", String::new())];
    for line in source.strip_prefix('\n').unwrap_or(source).lines() {
        match line.trim().strip_prefix("//- ") {
            Some(directive) if directive.starts_with("release ") => release = &directive["release ".len()..],
            Some(file) => files.push((file, String::new())),
            None => files.last_mut().into_iter().for_each(|(_, text)| text.extend([line, "\n"])),
        }
    }
    for (file, text) in files.iter().filter(|(_, text)| !text.trim().is_empty()) {
        let path = home.join("sources").join(file);
        fs::create_dir_all(path.parent().ok_or("a file has a folder")?)?;
        fs::write(path, text)?;
    }
    Ok(fs::write(home.join("release"), release)?)
}

fn compile(out: &Path, specimens: &[PathBuf]) -> Result<()> {
    let java = env::var_os("JAVA_HOME").map_or("java".into(), |home| Path::new(&home).join("bin/java"));
    let mut command = Command::new(&java);
    command.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "Compile.java"]).arg(out).args(specimens);
    let status = command.status().map_err(|error| format!("cannot start {}: {error}", java.display()))?;
    if status.success() { Ok(()) } else { Err("the specimens need JDK 17 or later".into()) }
}
