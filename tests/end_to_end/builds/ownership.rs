//! A user's files in the results folder outlive every command.

use std::fs;
use std::os::unix::fs::symlink;

use super::{fails_with, run};
use crate::support::{JUNIT4, Sandbox, jars};

/// Its `1` is a results folder of format 1.
fn stored() -> Sandbox {
    Sandbox::from("tests/fixtures/formats")
}

#[test]
fn a_command_refuses_to_write_over_a_users_file() {
    let cases: [(&str, &[&str]); 6] = [
        ("profile", &["run", "--dir", "u", "--", "true"]),
        ("replaced", &["run", "--dir", "u", "--", "true"]),
        ("profile", &["merge", "1", "--dir", "u"]),
        ("evolve/result.json", &["merge", "1", "--dir", "u"]),
        ("evolve/result.json", &["evolve", "a.toml", "b.toml", "--dir", "u"]),
        ("report.html", &["report", "--dir", "u"]),
    ];
    for (name, command) in cases {
        let (sandbox, file) = (stored(), format!("u/{name}"));
        if command[0] == "report" {
            fs::rename(sandbox.path("1"), sandbox.path("u")).unwrap();
        }
        sandbox.write(&file, "mine");
        fails_with(sandbox.suitescope(command), 1, &[&file, "not a file that suitescope wrote", "--dir"]);
        sandbox.suitescope(&["clean", "--dir", "u"]).exits(0);
        assert_eq!(fs::read_to_string(sandbox.path(file)).unwrap(), "mine");
    }
}

#[test]
fn a_link_is_the_users_even_to_a_file_of_ours() {
    let sandbox = stored();
    fs::create_dir(sandbox.path("u")).unwrap();
    symlink("../1/profile", sandbox.path("u/profile")).unwrap();
    fails_with(sandbox.suitescope(&["merge", "1", "--dir", "u"]), 1, &["u/profile"]);
    sandbox.suitescope(&["clean", "--dir", "u"]).exits(0);
    assert!(sandbox.path("u/profile").is_symlink() && sandbox.path("1/profile").exists());
}

#[test]
fn a_folder_of_format_1_is_cleaned_whole() {
    let sandbox = stored();
    sandbox.suitescope(&["clean", "--dir", "1"]).exits(0);
    assert!(!sandbox.path("1").exists());
}

#[test]
fn a_run_replaces_an_earlier_one_and_works_beside_a_users_files() {
    let sandbox = stored();
    fs::rename(sandbox.path("1"), sandbox.path(".suitescope")).unwrap();
    let users = [".scratch/drafts/one.txt", "recordings/x.rec", "builds/logs/runner.log"];
    let users = users.map(|name| format!(".suitescope/{name}"));
    users.iter().for_each(|file| sandbox.write(file, "mine"));
    sandbox.write("main/Bed.java", "class Bed {}");
    sandbox.write("test/BedTest.java", "public class BedTest { @org.junit.Test public void holds() {} }");

    run(&sandbox, &[&sandbox.version("bed", ".", &jars(&[JUNIT4]))]).exits(0);
    assert_eq!(sandbox.outcomes(), ["BedTest#holds pass"]);
    sandbox.suitescope(&["clean"]).exits(0);
    let left = walkdir::WalkDir::new(sandbox.path(".suitescope")).into_iter().flatten();
    assert_eq!(left.filter(|entry| entry.file_type().is_file()).count(), users.len());
    assert!(users.iter().all(|file| fs::read_to_string(sandbox.path(file)).unwrap() == "mine"));
}
