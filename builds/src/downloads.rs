//! Gets a published release, and other jars, through the user's own Maven.

use std::fs;
use std::path::{Path, PathBuf};

use suitescope_profile::Module;

use crate::error::{At, Error, Result};
use crate::log::Log;
use crate::options::Options;
use crate::project::{Project, Session};
use crate::release::Release;
use crate::store::{Entry, Store};

/// The newest that runs on JDK 8 and Maven 3.6.
const PLUGIN: &str = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1";

/// For the release's own jars alone. Its dependencies come from its POM, with their scopes.
const NO_DEPENDENCIES: &str =
    "<exclusions><exclusion><groupId>*</groupId><artifactId>*</artifactId></exclusion></exclusions>";

/// Downloads into one entry of the store.
pub(crate) struct Downloads<'a> {
    pub store: &'a Store,
    pub options: &'a Options,
    pub entry: &'a Entry,
    pub log: &'a Log,
}

impl Downloads<'_> {
    /// The release's jars, with the libraries that its POM names.
    pub fn release(&self, release: &Release) -> Result<Module> {
        let what = format!("cannot get {release}");
        let jars = self.own_files(release, &what)?;
        let stem = format!("{}-{}", release.artifact, release.version);
        let jar = |ending: &str| Some(jars.join(format!("{stem}{ending}"))).filter(|file| file.exists());

        // Only the release's own POM names its test dependencies, so Maven reads it as a project.
        let project = self.entry.fresh("project")?;
        fs::copy(jars.join(format!("{stem}.pom")), project.join("pom.xml")).at(&project)?;
        let libraries = self.maven(&project, &format!("{PLUGIN}:build-classpath"), &what)?;
        Ok(Module {
            name: release.artifact.clone(),
            workdir: self.entry.fresh("work")?,
            program: jar(".jar").into_iter().collect(),
            tests: jar("-tests.jar").into_iter().collect(),
            libraries: libraries.libraries,
            test_libraries: libraries.test_libraries,
            program_sources: jar("-sources.jar").into_iter().collect(),
            test_sources: jar("-test-sources.jar").into_iter().collect(),
            encoding: libraries.encoding,
            ..Module::default()
        })
    }

    /// Copies the release's jar, POM, tests and sources into a folder, and gives that.
    fn own_files(&self, release: &Release, what: &str) -> Result<PathBuf> {
        let folder = self.entry.fresh("download")?;
        let required = ["", "<type>pom</type>", "<classifier>tests</classifier>"];
        let dependencies = required.map(|part| release.dependency(&format!("{part}{NO_DEPENDENCIES}")));
        let executions = [None, Some("sources"), Some("test-sources")].map(copying);
        write_pom(&folder, &dependencies.concat(), &executions.concat())?;
        match self.maven(&folder, "validate", what) {
            Ok(_) => Ok(folder.join("jars")),
            Err(_) if self.is_missing(release, "jar:tests") && !self.is_missing(release, "jar") => {
                Err(Error::NoTestsJar { release: release.to_string(), log: self.log.path().into() })
            }
            Err(error) => Err(error),
        }
    }

    /// Whether Maven's log says that no repository has this kind of file.
    fn is_missing(&self, release: &Release, kind: &str) -> bool {
        let name = format!("{}:{}:{kind}:{}", release.group, release.artifact, release.version);
        let text = self.log.text();
        let mut errors = text.lines().filter(|line| line.starts_with("[ERROR]") && line.contains(&name));
        errors.any(|line| line.contains("Could not find") || line.contains("was not found"))
    }

    /// These artifacts with all that they depend on.
    pub fn jars(&self, artifacts: &[Release]) -> Result<Vec<PathBuf>> {
        let folder = self.entry.fresh("project")?;
        write_pom(&folder, &artifacts.iter().map(|artifact| artifact.dependency("")).collect::<String>(), "")?;
        let names: Vec<_> = artifacts.iter().map(Release::to_string).collect();
        let what = format!("cannot get {} through Maven; put it on the tests' class path", names.join(" and "));
        Ok(self.maven(&folder, &format!("{PLUGIN}:build-classpath"), &what)?.libraries)
    }

    /// Runs a goal on the POM in `folder`, and gives the module as our extension saw it. `what` words a failure.
    fn maven(&self, folder: &Path, goal: &str, what: &str) -> Result<Module> {
        let session = Session::new(self.store)?;
        let mut command = Project::maven_goal(folder, goal, self.options, &session)?;
        if !self.log.run(&mut command, Project::HINT)?.success() {
            return Err(self.log.failure(what.into()));
        }
        let module = session.report()?.build.modules.into_iter().next();
        module.ok_or_else(|| self.log.failure(format!("{what}: Maven did not describe it")))
    }
}

/// An execution that copies the dependencies, or their jars of this classifier. A missing classifier is no error to
/// this goal, which suits sources.
fn copying(classifier: Option<&str>) -> String {
    let id = classifier.unwrap_or("required");
    let picks = classifier.map(|name| format!("<classifier>{name}</classifier><type>jar</type>")).unwrap_or_default();
    format!(
        "<execution><id>{id}</id><phase>validate</phase><goals><goal>copy-dependencies</goal></goals>\
         <configuration><outputDirectory>jars</outputDirectory>{picks}</configuration></execution>"
    )
}

fn write_pom(folder: &Path, dependencies: &str, executions: &str) -> Result<()> {
    let version = PLUGIN.rsplit(':').next().unwrap_or_default();
    let pom = format!(
        "<project><modelVersion>4.0.0</modelVersion><groupId>suitescope</groupId><artifactId>download</artifactId>\
         <version>1</version><dependencies>{dependencies}</dependencies><build><plugins><plugin>\
         <artifactId>maven-dependency-plugin</artifactId><version>{version}</version>\
         <executions>{executions}</executions></plugin></plugins></build></project>"
    );
    fs::write(folder.join("pom.xml"), pom).at(folder)
}
