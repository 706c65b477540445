//! Runs the shim's own tests, in `java-shim/tests`, in one JVM without the agent.

use std::path::{Path, PathBuf};
use std::process::Command;

fn sources_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let paths = walkdir::WalkDir::new(folder).into_iter().map(|entry| entry.unwrap().into_path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "java"))
}

/// The shim with its generated classes and its tests, and with each fake in place of the file of its name.
fn sources() -> Vec<PathBuf> {
    let shim = Path::new(env!("CARGO_MANIFEST_DIR")).join("../java-shim");
    let fakes: Vec<_> = sources_in(&shim.join("tests/fakes")).collect();
    let folders = [shim.join("runtime"), shim.join("stand-ins"), Path::new(env!("OUT_DIR")).join("generated")];
    let mut sources: Vec<_> = folders.iter().flat_map(|folder| sources_in(folder)).collect();
    sources.retain(|source| fakes.iter().all(|fake| fake.file_name() != source.file_name()));
    sources.extend(sources_in(&shim.join("tests")));
    sources
}

#[track_caller]
fn succeed(command: &mut Command) {
    let output = command.output().unwrap();
    let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{said}");
    print!("{said}");
}

#[test]
fn the_shim_compiles_without_a_warning_and_passes_its_tests() {
    let (tools, classes) = (suitescope_specimens::jdk_home().join("bin"), tempfile::tempdir().unwrap());
    let mut javac = Command::new(tools.join("javac"));
    javac.args(["-J-XX:TieredStopAtLevel=1", "--release", "8", "-Xlint:all,-options", "-Werror", "-proc:none", "-d"]);
    succeed(javac.arg(classes.path()).args(sources()));
    succeed(Command::new(tools.join("java")).arg("-cp").arg(classes.path()).arg("suitescope.runtime.RunTests"));
}
