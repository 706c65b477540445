//! Compiles the Java shim, and lists its classes for `include_bytes!`.

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

fn files_in(folder: &Path) -> std::io::Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<std::io::Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}

fn main() -> Result<(), Box<dyn Error>> {
    let sources = ["../java-shim/runtime/suitescope/runtime", "../java-shim/stand-ins/suitescope/jdk"].map(Path::new);
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let classes = out.join("classes");
    if classes.exists() {
        fs::remove_dir_all(&classes)?;
    }
    fs::create_dir_all(&classes)?;

    let javac = env::var_os("JAVA_HOME").map_or("javac".into(), |home| Path::new(&home).join("bin/javac"));
    let mut command = Command::new(&javac);
    command.args(["--release", "8", "-Xlint:-options", "-g:source,lines", "-proc:none", "-encoding", "UTF-8", "-d"]);
    command.arg(&classes);
    for folder in sources {
        println!("cargo::rerun-if-changed={}", folder.display());
        command.args(files_in(folder)?);
    }
    let status = command.status().map_err(|error| {
        format!("cannot start {}: {error}; install JDK 11 or later, or set JAVA_HOME", javac.display())
    })?;
    if !status.success() {
        return Err("the shim did not compile; it needs the javac of JDK 11 or later".into());
    }

    let mut list = String::new();
    for class in files_in(&classes.join("suitescope/runtime"))? {
        writeln!(list, "include_bytes!({class:?}),")?;
    }
    Ok(fs::write(out.join("shim.rs"), format!("&[{list}]"))?)
}
