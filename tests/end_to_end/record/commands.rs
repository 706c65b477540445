//! The results folder, and what the reading commands say to bad input.

use std::fs;

use super::{JUNIT_CORE, Subject};
use crate::support::{JUNIT4, Sandbox};

#[test]
fn an_unedited_maven_project_is_profiled() {
    let shop = Sandbox::from("examples/shop");
    let done = shop.suitescope(&["run", "--", "mvn", "-B", "-q", "test"]).exits(0);
    assert!(done.stdout.contains("13 tests: 13 passed") && done.stdout.contains("of lines"), "{}", done.stdout);
    assert_eq!(shop.counts("CartTest#totals")["shop.Product#priceOf(int)"], (2, 2));
    let covering = shop.suitescope(&["covering", "src/main/java/shop/Shipping.java:8"]).exits(0);
    assert_eq!(covering.stdout, "shop.CartTest#shipsLargeOrdersForFree\n");
    assert_eq!(fs::read_dir(shop.path(".suitescope/recordings")).unwrap().count(), 1, "Maven's own JVM leaves none");
}

#[test]
fn bare_agents_add_up_until_the_program_is_rebuilt() {
    let subject = Subject::zoo(None, &["counts", "junit4"], &[JUNIT4]);
    let (sandbox, agent) = (&subject.sandbox, subject.agent("dir=.suitescope"));
    subject.launch(&[&agent, JUNIT_CORE, "zoo.CountTest"]).exits(0);
    assert_eq!(subject.outcomes().len(), 5);
    subject.launch(&[&agent, JUNIT_CORE, "zoo.FourTest$Rows"]).exits(0);
    assert_eq!(subject.outcomes().len(), 7);
    assert!(sandbox.json(&["tests"])["not_run"].as_array().unwrap().contains(&"zoo.FourTest".into()));

    let totals = sandbox.json(&["coverage"]);
    fs::remove_dir_all(sandbox.path("program")).unwrap();
    sandbox.suitescope(&["collect", "--again"]).exits(0);
    assert_eq!(sandbox.json(&["coverage"]), totals, "the profile outlives the classes");

    sandbox.write(
        "main/zoo/Keeper.java",
        format!("\n{}", fs::read_to_string(sandbox.path("main/zoo/Keeper.java")).unwrap()),
    );
    sandbox.javac(None, &["main"], "program", &[]);
    subject.launch(&[&agent, JUNIT_CORE, "zoo.FourTest$Rows"]).exits(0);
    assert_eq!(subject.outcomes().len(), 2);
    assert!(sandbox.suitescope(&["tests"]).stderr.contains("was rebuilt before a later run"));
}

#[test]
fn a_prepared_run_takes_the_place_of_the_last_once_it_has_tests() {
    let subject = Subject::zoo(None, &["counts", "junit4"], &[JUNIT4]);
    let prepare = || subject.sandbox.suitescope(&["prepare-agent"]).exits(0).stdout;
    let launch = |options: &str, class| subject.launch(&options.lines().chain([JUNIT_CORE, class]).collect::<Vec<_>>());
    launch(&prepare(), "zoo.CountTest").exits(0);

    // Nothing had read the first run yet, and this build never comes to its tests.
    prepare();
    assert_eq!(subject.outcomes().len(), 5);

    let options = prepare();
    launch(&options, "zoo.FourTest$Rows").exits(0);
    assert_eq!(subject.outcomes().len(), 2);
    launch(&options, "zoo.FourTest$Shelved").exits(0);
    assert_eq!(subject.outcomes().len(), 3);
    assert_eq!(fs::read_dir(subject.sandbox.path(".suitescope/recordings")).unwrap().count(), 2);
}

#[test]
fn a_bare_agent_adds_to_a_merged_profile() {
    let subject = Subject::zoo(None, &["counts", "junit4"], &[JUNIT4]);
    subject.record_with(&["--dir", "part"], &[JUNIT_CORE, "zoo.CountTest"]).exits(0);
    subject.sandbox.suitescope(&["merge", "part"]).exits(0);
    for (class, rows) in [("zoo.FourTest$Rows", 7), ("zoo.FourTest$Shelved", 8)] {
        subject.launch(&[&subject.agent("dir=.suitescope"), JUNIT_CORE, class]).exits(0);
        assert_eq!(subject.outcomes().len(), rows);
    }
}

#[test]
fn bad_input_names_the_next_step_and_loses_nothing() {
    let subject = Subject::zoo(None, &["counts"], &[JUNIT4]);
    let sandbox = &subject.sandbox;
    assert!(sandbox.suitescope(&["tests"]).exits(1).stderr.contains("suitescope run"));
    assert!(!sandbox.path(".suitescope").exists());

    subject.record(&[JUNIT_CORE, "zoo.CountTest"]).exits(0);
    assert!(sandbox.suitescope(&["show", "nothing"]).exits(2).stderr.contains("suitescope tests"));
    assert!(sandbox.suitescope(&["covering", "<init>"]).exits(2).stderr.contains("zoo.Map$Lake#<init>()"));
    sandbox.suitescope(&["covering", "Nowhere.java:1"]).exits(2);
    sandbox.suitescope(&["run", "--", "java", "-version"]).exits(1);
    assert_eq!(subject.outcomes().len(), 5);

    let path = sandbox.path(".suitescope/profile");
    let mut profile = fs::read(&path).unwrap();
    fs::write(&path, &profile[..profile.len() / 2]).unwrap();
    assert!(sandbox.suitescope(&["tests"]).exits(1).stderr.contains("is damaged"));
    sandbox.suitescope(&["collect"]).exits(0);
    assert_eq!(subject.outcomes().len(), 5);
    profile[8] = 200;
    fs::write(&path, &profile).unwrap();
    for command in ["tests", "collect"] {
        assert!(sandbox.suitescope(&[command]).exits(1).stderr.contains("upgrade suitescope"));
    }
}

#[test]
fn clean_leaves_the_users_files() {
    let subject = Subject::zoo(None, &["counts"], &[JUNIT4]);
    let sandbox = &subject.sandbox;
    sandbox.write("mixed/notes.txt", "mine");
    for dir in ["mixed", "ours"] {
        subject.record_with(&["--dir", dir], &[JUNIT_CORE, "zoo.CountTest"]).exits(0);
        assert_eq!(sandbox.path(dir).join(".gitignore").exists(), dir == "ours");
        sandbox.suitescope(&["clean", "--dir", dir]).exits(0);
    }
    let left: Vec<_> = fs::read_dir(sandbox.path("mixed")).unwrap().map(|entry| entry.unwrap().file_name()).collect();
    assert_eq!(left, ["notes.txt"]);
    assert!(!sandbox.path("ours").exists());
}

#[test]
fn every_command_has_an_example() {
    let sandbox = Sandbox::new();
    let help = sandbox.suitescope(&["-h"]).exits(0).stdout;
    let listed = help.lines().take_while(|line| *line != "Every command:").filter_map(|line| line.strip_prefix("  "));
    let commands: Vec<_> = listed.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(commands.contains(&"covering"));
    for command in commands.into_iter().filter(|&command| command != "help") {
        assert!(sandbox.suitescope(&[command, "--help"]).exits(0).stdout.contains("Example"), "{command}");
    }
}
