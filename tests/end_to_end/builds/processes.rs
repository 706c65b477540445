//! Signals, standard streams and the surroundings that a command is started in.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use suitescope_needs::needs;

use super::{fails_with, run, suitescope, wait_until};
use crate::support::{Done, JUNIT4, Sandbox, jars};

const BINARY: &str = env!("CARGO_BIN_EXE_suitescope");

/// A sandbox whose `bed.toml` has one test with this body, under `folder`.
fn one_test(folder: &str, body: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("plain/main/Bed.java", "class Bed {}");
    let test = format!("public class BedTest {{ @org.junit.Test public void holds() throws Exception {{ {body} }} }}");
    sandbox.write("plain/test/BedTest.java", test);
    let version = sandbox.version("bed", "plain", &jars(&[JUNIT4]));
    // javac, too, may be unable to spell the folder.
    fs::rename(sandbox.path("plain"), sandbox.path(folder)).unwrap();
    let manifest = fs::read_to_string(sandbox.path(&version)).unwrap();
    sandbox.write(&version, manifest.replace("\"plain/", &format!("\"{folder}/")));
    sandbox
}

#[test]
fn a_tests_child_reads_an_empty_input() {
    let body = r#"org.junit.Assert.assertEquals(0, new ProcessBuilder("cat").inheritIO().start().waitFor());"#;
    run(&one_test("bed", body), &["bed.toml", "--timeout", "20"]).exits(0);
}

#[test]
fn a_locale_that_cannot_spell_a_folder_is_named() {
    let sandbox = one_test("café", "");
    let under = |locale: &str| Done::of(suitescope(&sandbox, "", &["run", "bed.toml"]).env("LC_ALL", locale));
    fails_with(under("C"), 1, &["(LC_ALL=C)", "set LC_ALL=C.UTF-8"]);
    under("C.UTF-8").exits(0);
}

#[test]
fn a_build_ends_when_our_process_group_is_killed() {
    let sandbox = Sandbox::new();
    let build = "echo $$ > draft; mv draft pid; exec sleep 100";
    sandbox.write("slow.toml", format!("build = [\"sh\", \"-c\", {build:?}]\nprogram = [\"a\"]\ntests = [\"b\"]\n"));
    let mut command = suitescope(&sandbox, "", &["run", "slow.toml"]);
    let mut ours = command.process_group(0).stderr(Stdio::null()).spawn().unwrap();
    wait_until(|| sandbox.path("pid").exists());
    Done::of(sandbox.command("sh").args(["-c", &format!("kill -s KILL -- -{}", ours.id())])).exits(0);
    ours.wait().unwrap();
    let status = format!("/proc/{}/status", fs::read_to_string(sandbox.path("pid")).unwrap().trim());
    wait_until(|| fs::read_to_string(&status).map_or(true, |text| text.contains("zombie")));
}

#[needs(script)]
#[test]
fn ctrl_c_in_a_terminal_reaches_the_command_once() {
    let sandbox = Sandbox::new();
    // Unlike a command in the foreground, `wait` lets the trap run at once, so two signals are not merged.
    let count = "trap 'echo INT >> got' INT; sleep 2 & touch ready; until wait; do :; done";
    sandbox.write("count.sh", count);
    let mut terminal = sandbox.command("script");
    terminal.args(["-qc", &format!("exec '{BINARY}' run -- sh count.sh"), "/dev/null"]);
    terminal.env("XDG_CACHE_HOME", sandbox.path("cache")).stdin(Stdio::piped()).stdout(Stdio::null());
    let mut terminal = terminal.spawn().unwrap();
    wait_until(|| sandbox.path("ready").exists());
    let mut keyboard = terminal.stdin.take().unwrap();
    keyboard.write_all(b"\x03").unwrap();
    terminal.wait().unwrap();
    assert_eq!(fs::read_to_string(sandbox.path("got")).unwrap(), "INT\n");
}

#[test]
fn a_full_stderr_changes_no_exit_code() {
    let sandbox = Sandbox::new();
    let cases: [(&[&str], i32); 3] =
        [(&["tests"], 1), (&["run", "--", "sh", "-c", "exit 255"], 255), (&["evolve", "a.toml", "b.toml"], 1)];
    for (args, code) in cases {
        Done::of(suitescope(&sandbox, "", args).stderr(File::create("/dev/full").unwrap())).exits(code);
    }
}

#[test]
fn the_agent_is_not_unpacked_where_it_cannot_be_loaded() {
    let sandbox = Sandbox::new();
    let mounted = |then: &str| {
        let script = format!("mkdir -p cache && mount -t tmpfs -o noexec none cache && {then}");
        let mut command = sandbox.command("unshare");
        command.env("XDG_CACHE_HOME", sandbox.path("cache")).env("TMPDIR", sandbox.path(""));
        command.args(["-rm", "sh", "-c", &script, BINARY]);
        command
    };
    if !mounted("true").output().is_ok_and(|output| output.status.success()) {
        // Not `skip`, which fails in CI: a container may forbid mounts, and nothing can be installed to allow them.
        return eprintln!("skipped: nothing can be mounted here");
    }
    assert!(Done::of(&mut mounted("\"$0\" agent-path")).exits(0).stdout.contains("/suitescope-agent-"));
    let nowhere = Done::of(&mut mounted("TMPDIR=$XDG_CACHE_HOME \"$0\" agent-path"));
    fails_with(nowhere, 1, &["noexec", "XDG_CACHE_HOME"]);
}

#[test]
fn a_revision_names_a_cache_folder_that_cannot_be_written() {
    let sandbox = Sandbox::new();
    let commit = "git init -q && git add file && git -c user.name=a -c user.email=a@example.com commit -qm one";
    sandbox.write("file", "");
    Done::of(sandbox.command("sh").args(["-c", commit])).exits(0);
    let mut command = suitescope(&sandbox, "", &["run", "HEAD"]);
    command.env("XDG_CACHE_HOME", sandbox.path("file")).env("TMPDIR", sandbox.path(""));
    fails_with(Done::of(&mut command), 1, &["cannot use the cache folder", "XDG_CACHE_HOME"]);
}
