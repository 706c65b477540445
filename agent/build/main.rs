//! Generates what Rust and the shim share, compiles the shim, and lists its classes for `include_bytes!`.

mod events;
mod numbers;
// The rewriter uses the rest of it.
#[allow(dead_code)]
#[path = "../src/rewrite/hook_table.rs"]
mod hook_table;

use std::error::Error;
use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const SOURCES: [&str; 2] = ["../java-shim/runtime/suitescope/runtime", "../java-shim/stand-ins/suitescope/jdk"];

fn main() -> Result<()> {
    let out = PathBuf::from(env::var("OUT_DIR")?);
    fs::write(out.join("numbers.rs"), numbers::rust())?;

    let generated = emptied(out.join("generated"))?;
    fs::write(generated.join("Events.java"), events::java())?;
    for class in numbers::java() {
        fs::write(generated.join(format!("{}.java", class.name)), class.source)?;
    }

    let mut sources = files_in(&generated)?;
    for folder in SOURCES {
        println!("cargo::rerun-if-changed={folder}");
        sources.extend(files_in(Path::new(folder))?);
    }
    let classes = emptied(out.join("classes"))?;
    compile(&sources, &classes)?;

    // The other packages stay behind: the JDK has the stand-ins' originals, and javac has inlined the numbers.
    let mut list = String::new();
    for class in files_in(&classes.join("suitescope/runtime"))? {
        writeln!(list, "include_bytes!({class:?}),")?;
    }
    Ok(fs::write(out.join("shim.rs"), format!("&[{list}]"))?)
}

fn compile(sources: &[PathBuf], classes: &Path) -> Result<()> {
    let javac = env::var_os("JAVA_HOME").map_or("javac".into(), |home| Path::new(&home).join("bin/javac"));
    let mut command = Command::new(&javac);
    command.args(["--release", "8", "-Xlint:-options", "-g:source,lines", "-proc:none", "-encoding", "UTF-8"]);
    let status = command.arg("-d").arg(classes).args(sources).status().map_err(|error| {
        format!("cannot start {}: {error}; install JDK 11 or later, or set JAVA_HOME", javac.display())
    })?;
    if status.success() {
        Ok(())
    } else {
        Err("the shim did not compile; it needs the javac of JDK 11 or later".into())
    }
}

fn emptied(folder: PathBuf) -> io::Result<PathBuf> {
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    fs::create_dir_all(&folder)?;
    Ok(folder)
}

/// Sorted, so that the same sources give the same library.
fn files_in(folder: &Path) -> io::Result<Vec<PathBuf>> {
    let mut files = fs::read_dir(folder)?.map(|entry| Ok(entry?.path())).collect::<io::Result<Vec<_>>>()?;
    files.sort();
    Ok(files)
}
