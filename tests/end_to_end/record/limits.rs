//! Oversized input is refused or cut, quickly and in little memory. The agent is unpacked where nobody can swap it.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::path::PathBuf;

use super::{JUNIT_CORE, Subject};
use crate::support::{Done, JUNIT4, Sandbox};

/// Runs suitescope with 200 MB of memory and ten seconds of processor time.
fn capped(sandbox: &Sandbox, args: &[&str]) -> Done {
    let mut shell = sandbox.command("sh");
    shell.args(["-c", "ulimit -d 200000; ulimit -t 10; exec \"$@\"", "sh", env!("CARGO_BIN_EXE_suitescope")]);
    Done::of(shell.args(args).env("RAYON_NUM_THREADS", "2"))
}

#[test]
fn a_huge_jar_entry_and_a_huge_record_are_refused() {
    let subject = Subject::zoo(None, &["counts"], &[JUNIT4]);
    let sandbox = &subject.sandbox;
    File::create(sandbox.path("Huge.class")).unwrap().set_len(257 << 20).unwrap();
    Done::of(sandbox.command("jar").args(["cf", "huge.jar", "Huge.class"])).exits(0);
    let agent = subject.agent("dir=.suitescope,program=program,program=huge.jar,tests=tests");
    subject.launch(&[&agent, JUNIT_CORE, "zoo.CountTest"]).exits(0);
    let done = capped(sandbox, &["tests"]).exits(0);
    assert!(done.stderr.contains("Huge.class: it unpacks to more than 256 MiB"), "{}", done.stderr);

    // The last record, the end, now claims four gigabytes.
    let path = fs::read_dir(sandbox.path(".suitescope/recordings")).unwrap().next().unwrap().unwrap().path();
    let mut recording = fs::read(&path).unwrap();
    let frame = recording.len() - 9;
    recording[frame..frame + 4].fill(0xFF);
    fs::write(&path, recording).unwrap();
    assert!(capped(sandbox, &["collect", "--again"]).exits(0).stderr.contains("has no end"));
    assert_eq!(subject.outcomes().len(), 5);
}

#[test]
fn the_agent_lies_where_only_its_user_can_write() {
    let sandbox = Sandbox::new();
    let unpack = || {
        let mut command = sandbox.command(env!("CARGO_BIN_EXE_suitescope"));
        command.arg("agent-path").env("XDG_CACHE_HOME", sandbox.path("cache")).env("TMPDIR", sandbox.path("tmp"));
        PathBuf::from(Done::of(&mut command).exits(0).stdout.trim())
    };
    let library = unpack();
    let (folder, whole) = (library.parent().unwrap(), fs::read(&library).unwrap());
    assert_eq!(fs::metadata(folder).unwrap().permissions().mode() & 0o777, 0o700);

    fs::write(&library, "something else").unwrap();
    assert!(fs::read(unpack()).unwrap() == whole);
    fs::set_permissions(folder, Permissions::from_mode(0o777)).unwrap();
    assert!(unpack().starts_with(sandbox.path("tmp")));
}
