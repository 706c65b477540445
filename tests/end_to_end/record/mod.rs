//! Recording: the agent, the collector, and the commands that read a profile.

mod commands;
mod copies;
mod corners;
mod counts;
mod coverage;
mod frameworks;
mod hazards;
mod limits;
mod reads;
mod stored;

use std::env;
use std::path::{Path, PathBuf};

use crate::support::{Done, Sandbox, jars};

const JUNIT_CORE: &str = "org.junit.runner.JUnitCore";
const CONSOLE: [&str; 2] = ["org.junit.platform.console.ConsoleLauncher", "execute"];

/// A compiled program with its tests, in `program` and `tests`.
struct Subject {
    sandbox: Sandbox,
    java: PathBuf,
    class_path: String,
}

impl Subject {
    /// The zoo, with the tests in these folders of its fixture.
    fn zoo(home: Option<&Path>, tests: &[&str], libraries: &[&str]) -> Self {
        let sandbox = Sandbox::from("tests/fixtures/record");
        sandbox.javac(home, &["main"], "program", &[]);
        Self::with_program(sandbox, home, tests, libraries)
    }

    fn with_program(sandbox: Sandbox, home: Option<&Path>, tests: &[&str], libraries: &[&str]) -> Self {
        let mut path = [vec![sandbox.path("program")], jars(libraries)].concat();
        path.push(sandbox.javac(home, tests, "tests", &path));
        let class_path = env::join_paths(path).unwrap().into_string().unwrap();
        Self { sandbox, java: home.map_or("java".into(), |home| home.join("bin/java")), class_path }
    }

    fn command<'a>(&'a self, args: &[&'a str]) -> Vec<&'a str> {
        [&[self.java.to_str().unwrap(), "-ea", "-cp", &self.class_path], args].concat()
    }

    fn record(&self, args: &[&str]) -> Done {
        self.record_with(&[], args)
    }

    fn record_with(&self, options: &[&str], args: &[&str]) -> Done {
        let run = ["run", "--program", "program", "--tests", "tests"];
        self.sandbox.suitescope(&[&run, options, &["--"], &self.command(args)].concat())
    }

    /// Starts the JVM directly.
    fn launch(&self, args: &[&str]) -> Done {
        let command = self.command(args);
        Done::of(self.sandbox.command(command[0]).args(&command[1..]))
    }

    fn agent(&self, options: &str) -> String {
        format!("-agentpath:{}={options}", self.sandbox.suitescope(&["agent-path"]).exits(0).stdout.trim())
    }

    /// As `Keeper#feed() 2 1`: a method without its package, its calls and its receivers.
    #[track_caller]
    fn work(&self, test: &str) -> Vec<String> {
        let line =
            |(method, (calls, receivers)): (String, _)| format!("{} {calls} {receivers}", method.replace("zoo.", ""));
        self.sandbox.counts(test).into_iter().map(line).collect()
    }

    #[track_caller]
    fn outcomes(&self) -> Vec<String> {
        self.sandbox.outcomes().iter().map(|line| line.replace("zoo.", "")).collect()
    }

    #[track_caller]
    fn before_assertion(&self, test: &str, method: &str) -> u64 {
        let shown = self.sandbox.json(&["show", test]);
        let row = shown["methods"].as_array().unwrap().iter().find(|row| row["method"] == method).unwrap();
        row["calls_before_assertion"].as_u64().unwrap()
    }
}
