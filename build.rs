//! Builds the agent's library, which the binary embeds.

use std::env;
use std::error::Error;
use std::path::{Path, PathBuf};
use std::process::Command;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// All that goes into the library.
const INPUTS: [&str; 9] = [
    "agent/Cargo.toml",
    "agent/build",
    "agent/src",
    "formats/classfile/src",
    "formats/notes/src",
    "formats/recording/src",
    "java-shim/runtime",
    "java-shim/stand-ins",
    "os/src/in_jvm",
];

fn main() -> Result<()> {
    for input in INPUTS {
        println!("cargo::rerun-if-changed={input}");
    }
    // The outer cargo holds its own folder's lock, so this build needs another. All of the outer one's profiles share it.
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let target_dir = out.ancestors().nth(4).ok_or("OUT_DIR is not inside a target folder")?.join("agent-build");
    let target = env::var("TARGET")?;
    let is_release = env::var("PROFILE")? == "release";
    build_agent(&target_dir, &target, if is_release { "agent" } else { "dev" })?;

    let file = match env::var("CARGO_CFG_TARGET_OS")?.as_str() {
        "macos" => "libsuitescope_agent.dylib",
        "windows" => "suitescope_agent.dll",
        _ => "libsuitescope_agent.so",
    };
    let library = target_dir.join(&target).join(if is_release { "agent" } else { "debug" }).join(file);
    println!("cargo::rustc-env=SUITESCOPE_AGENT={}", library.display());

    // Windows gives the main thread 1 MiB of stack, where the others give 8.
    if target.ends_with("windows-msvc") {
        println!("cargo::rustc-link-arg-bins=/STACK:8388608");
    } else if target.ends_with("windows-gnu") {
        println!("cargo::rustc-link-arg-bins=-Wl,--stack,8388608");
    }
    Ok(())
}

fn build_agent(target_dir: &Path, target: &str, profile: &str) -> Result<()> {
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.args(["rustc", "--locked", "--quiet", "--package=suitescope-agent", "--lib", "--crate-type=cdylib"]);
    cargo.args(["--profile", profile, "--target", target]);
    cargo.env("CARGO_TARGET_DIR", target_dir).env("CARGO_BUILD_BUILD_DIR", target_dir);
    // Clippy, and flags such as those for coverage or static linking, are meant for the binary.
    for inherited in ["RUSTC_WORKSPACE_WRAPPER", "CLIPPY_ARGS", "RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS"] {
        cargo.env_remove(inherited);
    }
    // musl's targets link statically unless told otherwise, and a library for the JVM cannot.
    if target.ends_with("-musl") {
        cargo.env("RUSTFLAGS", "-Ctarget-feature=-crt-static");
    }
    if cargo.status()?.success() { Ok(()) } else { Err("the agent did not build".into()) }
}
