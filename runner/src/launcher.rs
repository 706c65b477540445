//! Works out which parts of the JUnit Platform a class path lacks. Build tools add them unasked, and so do we.

use suitescope_builds::Release;
use suitescope_bytecode::ClassPath;

/// The launcher and Jupiter's engine, where they are missing, in the versions that match the rest.
pub(crate) fn missing(path: &ClassPath) -> Vec<Release> {
    let jupiter = version_of(path, "org.junit.jupiter.api.Test");
    // Jupiter 5.x goes with Platform 1.x; from 6 on they share a number.
    let paired = |version: &String| version.strip_prefix("5.").map_or(version.clone(), |rest| format!("1.{rest}"));
    let platform = version_of(path, "org.junit.platform.engine.TestEngine")
        .or_else(|| version_of(path, "org.junit.platform.commons.JUnitException"))
        .or_else(|| jupiter.as_ref().map(paired));
    let parts = [
        ("org.junit.platform.launcher.Launcher", "org.junit.platform:junit-platform-launcher", platform),
        ("org.junit.jupiter.engine.JupiterTestEngine", "org.junit.jupiter:junit-jupiter-engine", jupiter),
    ];
    let lacking = parts.into_iter().filter(|(class, ..)| path.find(class).is_none());
    lacking.filter_map(|(_, artifact, version)| Release::parse(&format!("{artifact}:{}", version?))).collect()
}

fn version_of(path: &ClassPath, class: &str) -> Option<String> {
    let manifest = path.find(class)?.0.read("META-INF/MANIFEST.MF").ok()??;
    let manifest = String::from_utf8_lossy(&manifest);
    manifest.lines().find_map(|line| Some(line.strip_prefix("Implementation-Version:")?.trim().into()))
}
