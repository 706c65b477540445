//! Which loaded classes are the project's, where no note of a build says.

use std::fs;

use suitescope_recording::Options;
use suitescope_specimens::java;

use super::Project;
use super::paths::resolved;
use crate::log::Log;

fn cart() -> Vec<u8> {
    java(r#"package a; class Cart { int size() { return 0; } }"#).class("a.Cart")
}

/// With `a.Cart` in each of `folders`, loads `bytes` under that name from each of `sources`. Expects what the last is.
#[track_caller]
fn check(folders: &[&str], sources: &[&str], bytes: &[u8], expected: &str) {
    let temporary = tempfile::tempdir().unwrap();
    let base = resolved(temporary.path());
    for folder in folders {
        fs::create_dir_all(base.join(folder).join("a")).unwrap();
        fs::write(base.join(folder).join("a/Cart.class"), cart()).unwrap();
    }
    let log = Log::new(base.join("results"));
    let project = Project::new(&Options { dir: base.join("results"), ..Options::default() }, &log).unwrap();
    let mut found = None;
    for source in sources {
        let origin = project.code_source(base.join(source).to_str().unwrap(), &log).origin;
        found = project.locate("a/Cart", origin, bytes, &log);
    }
    let described = match found {
        None => "a stranger",
        Some(found) if found.compiled.is_some() => "altered",
        Some(found) if found.is_tests => "tests",
        Some(_) => "program",
    };
    assert_eq!(described, expected);
}

#[track_caller]
fn check_folder(folder: &str, expected: &str) {
    check(&[folder], &[folder], &cart(), expected);
}

#[test]
fn folders_hold_tests_if_they_are_named_so() {
    check_folder("target/test-classes", "tests");
    check_folder("build/classes/java/integrationTest", "tests");
    check_folder("out/test/shop", "tests");
}

#[test]
fn other_folders_hold_the_program() {
    check_folder("target/classes", "program");
    check_folder("out/production/test-tools", "program");
    check_folder("latest", "program");
}

#[test]
fn a_modules_jar_stands_for_the_folder_that_it_was_packed_from() {
    check(&["target/classes"], &["target/shop.jar"], &cart(), "program");
    check(&["build/classes/java/test"], &["build/libs/shop-tests.jar"], &cart(), "tests");
}

#[test]
fn a_jar_elsewhere_is_a_library() {
    check(&["target/classes"], &["lib/shop.jar"], &cart(), "a stranger");
}

#[test]
fn a_copy_in_a_library_is_the_projects_class() {
    check(&["target/classes"], &["target/classes", "lib/shop.jar"], &cart(), "program");
}

#[test]
fn a_different_class_of_the_same_name_is_not() {
    let namesake = java(r#"package a; class Cart { void empty() {} }"#).class("a.Cart");
    check(&["target/classes"], &["target/classes", "lib/shop.jar"], &namesake, "a stranger");
}

#[test]
fn a_class_that_another_agent_changed_comes_with_its_file() {
    let grown = java(r#"package a; class Cart { int size() { return 0; } int added() { return 1; } }"#).class("a.Cart");
    check(&["target/classes"], &["target/classes"], &grown, "altered");
}

#[test]
fn a_proxy_that_shares_a_roots_code_source_has_no_file() {
    check(&["target/classes/other"], &["target/classes"], &cart(), "a stranger");
}

#[test]
fn a_code_sources_path_is_percent_decoded() {
    check(&["my shop/target/classes"], &["my%20shop/target/classes"], &cart(), "program");
}
