//! What is redone after an edit or an interruption, and which mutants `--since` and `--shard` keep.

use std::collections::BTreeSet;
use std::process::Stdio;
use std::time::{Duration, Instant};
use std::{fs, thread};

use serde_json::Value;

use super::{FIXTURES, field, mutants};
use crate::support::{Done, JUNIT4, Sandbox, jars};

const PROGRAM: &str = "project/main/mill/Scale.java";
const TESTS: &str = "project/test/mill/ScaleTest.java";

/// The project lies in a folder of its own, so that the tests' log is none of its files.
struct Mill(Sandbox);

impl Mill {
    fn new() -> Self {
        let (sandbox, fixture) = (Sandbox::new(), Sandbox::from(&format!("{FIXTURES}/edits")));
        for file in [PROGRAM, TESTS] {
            sandbox.write(file, fs::read(fixture.path(file.trim_start_matches("project/"))).unwrap());
        }
        let libraries = jars(&[JUNIT4]);
        let path = std::env::join_paths(&libraries).unwrap().into_string().unwrap();
        let javac = "javac -J-XX:TieredStopAtLevel=1 -g";
        let build = format!("{javac} -d program main/mill/* && {javac} -d tests -cp program:{path} test/mill/*");
        let (log, folders) = (sandbox.path("log"), "program = ['program']\ntests = ['tests']");
        let sources = "program-sources = ['main']\ntest-sources = ['test']";
        let rest = format!("classpath = {libraries:?}\njvm-args = ['-Dlog={}']", log.display());
        sandbox.write("project/mill.toml", format!("{folders}\n{sources}\n{rest}\nbuild = ['sh', '-c', {build:?}]"));
        Self(sandbox)
    }

    fn edit(&self, file: &str, old: &str, new: &str) {
        let text = fs::read_to_string(self.0.path(file)).unwrap();
        assert!(text.contains(old));
        self.0.write(file, text.replace(old, new));
    }

    fn command(&self, options: &[&str]) -> std::process::Command {
        self.0.write("log", "");
        let mut command = self.0.command(env!("CARGO_BIN_EXE_suitescope"));
        command.env("XDG_CACHE_HOME", self.0.path("cache"));
        command.args(["mutate", "project/mill.toml", "--json", "--jobs", "1"]).args(options);
        command
    }

    /// A line for each mutant.
    #[track_caller]
    fn mutate(&self, options: &[&str]) -> Vec<String> {
        let answer: Value = serde_json::from_str(&Done::of(&mut self.command(options)).exits(0).stdout).unwrap();
        let name = |mutant| field(mutant, "method").split(['#', '(']).nth(1).unwrap();
        let line = |mutant| format!("{} {} {}", name(mutant), field(mutant, "operator"), field(mutant, "status"));
        mutants(&answer).iter().map(line).collect()
    }

    /// The lines that the tests of the last command wrote, each once.
    fn log(&self) -> String {
        let log = fs::read_to_string(self.0.path("log")).unwrap();
        Vec::from_iter(BTreeSet::from_iter(log.lines())).join(" ")
    }
}

#[test]
fn a_second_run_redoes_only_what_an_edit_reaches_even_through_a_mutant() {
    let mill = Mill::new();
    let first = mill.mutate(&[]);
    assert!(first.contains(&"fee negate killed".into()));
    let shards = [mill.mutate(&["--shard", "1/2"]), mill.mutate(&["--shard", "2/2"])];
    assert!(mill.log().is_empty() && shards.iter().all(|shard| !shard.is_empty()));
    assert_eq!(BTreeSet::from_iter(shards.concat()), BTreeSet::from_iter(first.clone()));
    assert_eq!(shards.concat().len(), first.len());

    // No test runs this line, unless the mutant leads it there.
    mill.edit(PROGRAM, "return 5;", "return 0;");
    let second = mill.mutate(&[]);
    assert_eq!(mill.log(), "charges");
    assert!(second.contains(&"fee negate survived".into()));
    assert_eq!(second, mill.mutate(&["--dir", "fresh"]));
}

#[test]
fn an_interrupted_run_goes_on_where_it_stopped() {
    let mill = Mill::new();
    mill.0.write("log.wait", "");
    let mut child = mill.command(&[]).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    let start = Instant::now();
    while !mill.log().contains("waits") && start.elapsed() < Duration::from_secs(120) {
        thread::sleep(Duration::from_millis(20));
    }
    Done::of(mill.0.command("kill").args(["-INT", &child.id().to_string()])).exits(0);
    assert_eq!(child.wait().unwrap().code(), Some(130));

    fs::remove_file(mill.0.path("log.wait")).unwrap();
    assert!(mill.mutate(&[]).contains(&"half return-zero killed".into()));
    assert_eq!(mill.log(), "halves");
}

#[test]
fn since_keeps_changed_lines_and_what_a_deleted_test_reached() {
    let mill = Mill::new();
    mill.0.write("project/.gitignore", "program\ntests\n");
    let git = "git init -q && git add . && git -c user.name=t -c user.email=t@example.com commit -qm first";
    Done::of(mill.0.command("sh").current_dir(mill.0.path("project")).args(["-c", git])).exits(0);
    mill.edit(PROGRAM, "load / 2", "load >> 1");
    mill.edit(TESTS, "@Test public void weighs() { assertEquals(7, Scale.gross(5)); }", "");
    let expected = [
        "gross arithmetic not-covered",
        "gross return-zero not-covered",
        "half arithmetic killed",
        "half return-zero killed",
    ];
    assert_eq!(mill.mutate(&["--since", "HEAD"]), expected);
}
