//! For build scripts: compiles one of the packages beside this file into a jar in `OUT_DIR`.

use std::error::Error;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// Writes `PACKAGE.jar`. `resources` names a folder here whose files go in too.
pub fn build(package: &str, resources: Option<&str>) -> Result<()> {
    let java = Path::new("../java-shim/runner");
    println!("cargo::rerun-if-changed={}", java.display());
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let classes = out.join(package);
    compile(java, package, &classes)?;
    // The stand-ins' classes lie outside `dev`, and stay behind.
    let mut entries: Vec<_> = files(&classes.join("dev")).map(|file| Entry { root: classes.clone(), file }).collect();
    if let Some(root) = resources.map(|folder| java.join(folder)) {
        entries.extend(files(&root).map(|file| Entry { root: root.clone(), file }));
    }
    pack(entries, &out.join(format!("{package}.jar")))
}

/// A file, named in the jar by its path below `root`.
struct Entry {
    root: PathBuf,
    file: PathBuf,
}

fn compile(java: &Path, package: &str, classes: &Path) -> Result<()> {
    if classes.exists() {
        fs::remove_dir_all(classes)?;
    }
    let javac = env::var_os("JAVA_HOME").map_or("javac".into(), |home| Path::new(&home).join("bin/javac"));
    let status = Command::new(&javac)
        .args(["--release", "8", "-Xlint:all,-options", "-Werror", "-encoding", "UTF-8", "-sourcepath"])
        .arg(env::join_paths([java.join("src"), java.join("stand-ins")])?)
        .arg("-d")
        .arg(classes)
        .args(files(&java.join("src/dev/suitescope").join(package)))
        .status()
        .map_err(|error| format!("cannot start {}: {error}; install a JDK, 11 or later", javac.display()))?;
    if status.success() { Ok(()) } else { Err(format!("javac failed on the {package} package").into()) }
}

fn pack(entries: Vec<Entry>, jar: &Path) -> Result<()> {
    let mut archive = ZipWriter::new(fs::File::create(jar)?);
    let stored = SimpleFileOptions::default().compression_method(CompressionMethod::Stored);
    for Entry { root, file } in entries {
        archive.start_file_from_path(file.strip_prefix(root)?, stored)?;
        archive.write_all(&fs::read(file)?)?;
    }
    archive.finish()?;
    Ok(())
}

fn files(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let entries = walkdir::WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.filter(|entry| entry.file_type().is_file()).map(walkdir::DirEntry::into_path)
}
