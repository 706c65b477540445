//! Compiles the Maven extension, which the crate embeds.

#[path = "../java-shim/runner/jar.rs"]
mod jar;

fn main() -> jar::Result<()> {
    jar::build("maven", Some("resources"))
}
