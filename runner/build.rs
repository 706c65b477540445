//! Compiles the Java side of the runner, which the crate embeds.

#[path = "../java-shim/runner/jar.rs"]
mod jar;

fn main() -> jar::Result<()> {
    jar::build("runner", None)
}
