//! What a shell expects of every command: colour only when wanted, a quiet end on a closed pipe, and completions.

use std::process::Stdio;

use super::recorded;
use crate::support::{Done, Sandbox};

const BINARY: &str = env!("CARGO_BIN_EXE_suitescope");
const COMMANDS: [&[&str]; 12] = [
    &["similar", "summer"],
    &["compare", "summer", "allYear"],
    &["clones"],
    &["advise", "--all"],
    &["advise", "--json"],
    &["minimize"],
    &["export", "csv"],
    &["export", "testwise"],
    &["export", "jacoco-xml"],
    &["tests"],
    &["coverage"],
    &["show", "summer"],
];

#[test]
fn without_a_profile_each_command_says_how_to_make_one() {
    for command in COMMANDS {
        assert!(Sandbox::new().suitescope(command).exits(1).stderr.contains("suitescope run"), "{command:?}");
    }
}

#[test]
fn a_closed_pipe_ends_a_command_quietly_and_no_color_is_obeyed() {
    let sandbox = recorded("advice", 0, |_| {});
    for command in COMMANDS.into_iter().chain([&["completions", "zsh"][..], &["--help"]]) {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let done = Done::of(sandbox.command(BINARY).args(command).stdout(Stdio::from(writer)));
        assert_eq!((done.code, done.stderr.as_str()), (0, ""), "{command:?}");
    }
    for (no_color, is_coloured) in [("", true), ("1", false)] {
        let done = Done::of(sandbox.command(BINARY).arg("advise").env("CLICOLOR_FORCE", "1").env("NO_COLOR", no_color));
        assert_eq!(done.stdout.contains('\x1b'), is_coloured);
    }
}

#[test]
fn bash_completes_commands_and_formats() {
    let sandbox = Sandbox::new();
    sandbox.write("completions", sandbox.suitescope(&["completions", "bash"]).exits(0).stdout);
    let script = r#"source ./completions; COMP_WORDS=(suitescope "$@"); COMP_CWORD=$#
                    _suitescope suitescope "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}""#;
    let complete =
        |words: &[&str]| Done::of(sandbox.command("bash").args(["-c", script, "bash"]).args(words)).exits(0).stdout;
    assert_eq!(complete(&["adv"]), "advise\n");
    assert_eq!(complete(&["export", "j"]), "jacoco-xml junit-xml\n");
}
