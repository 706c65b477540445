//! A version that is built, with the keys under which its runs are kept.

use suitescope_builds::{Builder, Jdk, Step, Version, key};
use suitescope_profile::{Build, Module};

use super::error::Error;

pub(super) struct Built {
    build: Build,
    /// Of all that its tests run on.
    pub key: String,
    /// Of its sources, which only the classifier reads.
    pub sources_key: String,
    /// The newest that any of its modules uses.
    pub jdk: Jdk,
}

impl Built {
    pub fn new(version: &Version, builder: &Builder, on_step: &dyn Fn(Step)) -> Result<Self, Error> {
        let build = builder.build(version, on_step)?;
        let mut jdk = Jdk::of(build.modules.first().unwrap_or(&Module::default()))?;
        for module in &build.modules {
            jdk = newer(jdk, Jdk::of(module)?);
        }
        let as_sources = |module: &Module| Module {
            program: module.program_sources.clone(),
            tests: module.test_sources.clone(),
            encoding: module.encoding.clone(),
            ..Module::default()
        };
        let sources = Build { modules: build.modules.iter().map(as_sources).collect(), ..Build::default() };
        Ok(Self { key: key::of_content(&build)?, sources_key: key::of_content(&sources)?, jdk, build })
    }

    /// The build, with every module on this JDK.
    pub fn on(&self, jdk: &Jdk) -> Build {
        let mut build = self.build.clone();
        for module in &mut build.modules {
            module.java_home = Some(jdk.home.clone());
        }
        build
    }
}

pub(super) fn newer(one: Jdk, other: Jdk) -> Jdk {
    let numbers = |jdk: &Jdk| -> (u32, Vec<u32>) {
        (jdk.feature, jdk.version.split(|c: char| !c.is_ascii_digit()).filter_map(|n| n.parse().ok()).collect())
    };
    if numbers(&one) > numbers(&other) { one } else { other }
}
