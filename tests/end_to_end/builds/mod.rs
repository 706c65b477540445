//! `run`, and the forms of a version.

mod command;
mod gradle;
mod impacted;
mod maven;
mod ownership;
mod pool;
mod processes;
mod runner;
mod versions;

use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};
use std::{fs, thread};

use crate::support::{Done, JUNIT4, Sandbox, jars};

const FIXTURES: &str = "tests/fixtures/builds";

/// The binary, with its cache inside the sandbox and a Maven that starts quickly.
fn suitescope(sandbox: &Sandbox, folder: &str, args: &[&str]) -> Command {
    let mut command = sandbox.command(env!("CARGO_BIN_EXE_suitescope"));
    command.env("XDG_CACHE_HOME", sandbox.path("cache")).env("MAVEN_OPTS", "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC");
    command.current_dir(sandbox.path(folder)).args(args);
    command
}

fn run(sandbox: &Sandbox, args: &[&str]) -> Done {
    Done::of(&mut suitescope(sandbox, "", &[&["run"], args].concat()))
}

#[track_caller]
fn fails_with(done: Done, code: i32, words: &[&str]) {
    let done = done.exits(code);
    for word in words {
        assert!(done.stderr.contains(word), "no `{word}` in:\n{}", done.stderr);
    }
}

fn measured_files(sandbox: &Sandbox) -> Vec<String> {
    let files = sandbox.json(&["coverage"])["files"].as_array().unwrap().clone();
    files.iter().map(|file| file["file"].as_str().unwrap().into()).collect()
}

/// The outcomes of the project's tests as `evolve` runs them.
fn under_our_runner(suitescope: &mut Command) -> Vec<String> {
    let done = Done::of(suitescope.args(["evolve", ".", ".", "--json"])).exits(0);
    let result: serde_json::Value = serde_json::from_str(&done.stdout).unwrap();
    let rows = result["pairs"][0]["tests"].as_array().unwrap().iter();
    rows.filter_map(|row| Some(format!("{} {}", row["id"].as_str()?, row["outcomes"]["new_on_new"].as_str()?)))
        .collect()
}

fn edit(sandbox: &Sandbox, file: &str, old: &str, new: &str) {
    let text = fs::read_to_string(sandbox.path(file)).unwrap();
    assert!(text.contains(old));
    sandbox.write(file, text.replace(old, new));
}

/// Adds `--impacted` to a `run`. Gives how many tests it ran and spared, unless it had to run all.
#[track_caller]
fn impacted(run: &mut Command, code: i32) -> Option<(u64, u64)> {
    let done = Done::of(run.args(["--impacted", "--json"])).exits(code);
    let saving = &serde_json::from_str::<serde_json::Value>(&done.stdout).unwrap()["impacted"];
    assert_eq!(saving.is_null(), done.stderr.contains("running every test"), "{}", done.stderr);
    Some((saving["ran"].as_u64()?, saving["spared"].as_u64()?))
}

/// A sandbox whose `waiting.toml` has one test that sleeps for minutes.
fn waiting_version() -> Sandbox {
    let sandbox = Sandbox::from(FIXTURES);
    sandbox.version("waiting", "waiting", &jars(&[JUNIT4]));
    sandbox
}

/// Starts the command, and signals it alone once the waiting test runs. Gives its exit code.
fn signal_while_waiting(sandbox: &Sandbox, command: &mut Command, signal: &str) -> Option<i32> {
    let mut child: Child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| sandbox.path("pid").exists());
    Done::of(Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())])).exits(0);
    let code = child.wait().unwrap().code();
    let status = Path::new("/proc").join(fs::read_to_string(sandbox.path("pid")).unwrap()).join("status");
    wait_until(|| fs::read_to_string(&status).map_or(true, |text| text.contains("zombie")));
    fs::remove_file(sandbox.path("pid")).unwrap();
    code
}

#[track_caller]
fn wait_until(is_so: impl Fn() -> bool) {
    let start = Instant::now();
    while !is_so() {
        assert!(start.elapsed() < Duration::from_secs(60), "it never happened");
        thread::sleep(Duration::from_millis(20));
    }
}
