//! Builds the agent's library, which the binary embeds.

use std::env;
use std::error::Error;
use std::path::PathBuf;
use std::process::Command;

fn main() -> Result<(), Box<dyn Error>> {
    let formats = ["formats/classfile/src", "formats/notes/src", "formats/recording/src"];
    for input in ["agent", "java-shim/runtime", "java-shim/stand-ins"].into_iter().chain(formats) {
        println!("cargo::rerun-if-changed={input}");
    }
    // The outer cargo holds its own folder's lock, so this build needs another. All of the outer one's profiles share it.
    let out = PathBuf::from(env::var("OUT_DIR")?);
    let target_dir = out.ancestors().nth(4).ok_or("OUT_DIR is not inside a target folder")?.join("agent-build");
    let target = env::var("TARGET")?;

    let (profile, folder) = if env::var("PROFILE")? == "release" { ("agent", "agent") } else { ("dev", "debug") };
    let mut cargo = Command::new(env::var("CARGO")?);
    cargo.args([
        "rustc",
        "--locked",
        "--package=suitescope-agent",
        "--lib",
        "--crate-type=cdylib",
        "--profile",
        profile,
    ]);
    cargo
        .args(["--quiet", "--target", &target])
        .env("CARGO_TARGET_DIR", &target_dir)
        .env("CARGO_BUILD_BUILD_DIR", &target_dir);
    for inherited in ["RUSTC_WORKSPACE_WRAPPER", "CLIPPY_ARGS", "RUSTFLAGS", "CARGO_ENCODED_RUSTFLAGS"] {
        cargo.env_remove(inherited);
    }
    if !cargo.status()?.success() {
        return Err("the agent did not build".into());
    }

    let file = match env::var("CARGO_CFG_TARGET_OS")?.as_str() {
        "macos" => "libsuitescope_agent.dylib",
        _ => "libsuitescope_agent.so",
    };
    println!("cargo::rustc-env=SUITESCOPE_AGENT={}", target_dir.join(target).join(folder).join(file).display());
    Ok(())
}
