//! Finds the JDKs and jars that tests need.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use super::Done;

pub const JUNIT4: &str = "junit:junit:4.13.2";
/// Jupiter, Vintage and the console launcher in one jar.
pub const JUPITER: &str = "org.junit.platform:junit-platform-console-standalone:1.14.1";

/// Resolves `GROUP:ARTIFACT:VERSION[:CLASSIFIER]` and their dependencies through Maven, once per machine.
pub fn jars(coordinates: &[&str]) -> Vec<PathBuf> {
    let mut hasher = DefaultHasher::new();
    coordinates.hash(&mut hasher);
    let cache = Path::new(env!("CARGO_TARGET_TMPDIR")).join("jars");
    let folder = cache.join(format!("{:x}", hasher.finish()));
    fs::create_dir_all(&cache).unwrap();
    let lock = fs::File::open(&cache).unwrap();
    lock.lock().unwrap();
    if !folder.exists() {
        let dependency = |coordinate: &&str| {
            let tags = ["groupId", "artifactId", "version", "classifier"].into_iter().zip(coordinate.split(':'));
            format!(
                "<dependency>{}</dependency>",
                tags.map(|(tag, value)| format!("<{tag}>{value}</{tag}>")).collect::<String>()
            )
        };
        let scratch = tempfile::tempdir_in(&cache).unwrap();
        let head =
            "<modelVersion>4.0.0</modelVersion><groupId>t</groupId><artifactId>t</artifactId><version>1</version>";
        let dependencies: String = coordinates.iter().map(dependency).collect();
        let pom = format!("<project>{head}<dependencies>{dependencies}</dependencies></project>");
        fs::write(scratch.path().join("pom.xml"), pom).unwrap();
        let mut maven = Command::new("mvn");
        maven.args(["-q", "-B", "dependency:copy-dependencies", "-DoutputDirectory=jars"]).current_dir(scratch.path());
        Done::of(maven.env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1")).exits(0);
        fs::rename(scratch.path().join("jars"), &folder).unwrap();
    }
    let mut jars: Vec<_> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    jars.sort();
    jars
}

/// The home of a JDK, from `JDK8_HOME` and the like, for a test that `#[needs(jdk8)]` or the like.
pub fn jdk(feature: u32) -> PathBuf {
    let variable = format!("JDK{feature}_HOME");
    env::var_os(&variable).unwrap_or_else(|| panic!("set {variable} to the home of a JDK {feature}")).into()
}
