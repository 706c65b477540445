//! Resources, project files, libraries and settings.

use expect_test::expect;
use suitescope_profile::Module;

use super::kit::Case;

#[test]
fn a_changed_resource_selects_those_who_opened_it() {
    let case = Case::unedited("ATest#a: opens:a/x.csv; ATest#b: seeks:a/x.csv lists:a; BTest#c");
    case.file("main/a/x.csv", "1", "2").check(expect!["ATest#a: it read a/x.csv, which changed"]);
}

#[test]
fn a_new_resource_selects_those_who_sought_it_or_listed_its_folder() {
    let case = Case::unedited("ATest#a: seeks:a/y.csv; ATest#b: lists:a; BTest#c: seeks:a");
    case.file("main/a/x.csv", "1", "1").file("main/a/y.csv", "", "1").check(expect![[r#"
        ATest#a: it read a/y.csv, which was added
        ATest#b: it read a/y.csv, which was added"#]]);
}

#[test]
fn a_resource_that_nobody_reads_selects_nothing() {
    let case = Case::unedited("ATest#a; ATest#b; BTest#c");
    case.file("main/x.csv", "1", "2").check(expect![""]);
}

#[test]
fn without_recorded_reads_it_selects_all() {
    let mut case = Case::unedited("ATest#a; ATest#b; BTest#c");
    case.profile.run.has_reads = false;
    case.file("main/x.csv", "1", "2").check(expect![[r#"
        ATest#a: the resource x.csv changed
        ATest#b: the resource x.csv changed
        BTest#c: the resource x.csv changed"#]]);
}

#[test]
fn a_project_file_is_followed_to_another_path() {
    let case = Case::unedited("ATest#a: opens:./data/x; ATest#b: opens:./data/y; BTest#c: lists:./data");
    case.file("data/x", "1", "2").file("data/y", "1", "1").check(expect!["ATest#a: it read data/x, which changed"]);
}

#[test]
fn a_deleted_project_file_selects_those_who_sought_or_listed_it() {
    let case = Case::unedited("ATest#a: seeks:./data/x; ATest#b: lists:./data; BTest#c: seeks:./data");
    case.file("data/x", "1", "").file("data/y", "1", "1").check(expect![[r#"
        ATest#a: it read data/x, which was deleted
        ATest#b: it read data, which changed"#]]);
}

#[test]
fn a_builds_stamp_is_no_change() {
    let case = Case::unedited("unowned: opens:git.properties; ATest#a; ATest#b; BTest#c");
    case.file("main/git.properties", "git.commit.id=1", "git.commit.id=2").check(expect![""]);
}

#[test]
fn an_ignored_file_is_no_change() {
    let mut case = Case::unedited("ATest#a: opens:a/v.txt; ATest#b: opens:./docs/x.md; BTest#c");
    case.ignore = vec!["src/main/resources/a/v.txt".into(), "**/*.md".into()];
    case.file("main/a/v.txt", "1", "2").file("docs/x.md", "1", "2").check(expect![""]);
}

#[test]
fn a_class_that_was_not_measured_selects_all() {
    let case = Case::unedited("ATest#a; ATest#b; BTest#c");
    case.file("main/Left.class", "1", "2").check(expect![[r#"
        ATest#a: Left.class, which is not measured, changed
        ATest#b: Left.class, which is not measured, changed
        BTest#c: Left.class, which is not measured, changed"#]]);
}

#[test]
fn a_library_selects_all() {
    let mut case = Case::unedited("ATest#a; ATest#b; BTest#c");
    let module = &mut case.new.modules[0];
    module.libraries.push(module.workdir.join("lib"));
    case.file("lib/a", "", "1").check(expect![[r#"
        ATest#a: the library lib was added
        ATest#b: the library lib was added
        BTest#c: the library lib was added"#]]);
}

#[test]
fn jvm_options_select_all() {
    let mut case = Case::unedited("ATest#a; ATest#b; BTest#c");
    case.new.modules[0].jvm_args.push("-Dmode=strict".into());
    case.check(expect![[r#"
        ATest#a: the JVM options or environment variables changed
        ATest#b: the JVM options or environment variables changed
        BTest#c: the JVM options or environment variables changed"#]]);
}

#[test]
fn other_tags_select_all() {
    let mut case = Case::unedited("ATest#a; ATest#b; BTest#c");
    case.new.modules[0].tag_exclude.push("slow".into());
    case.check(expect![[r#"
        ATest#a: the build's tags, engines or suite files changed
        ATest#b: the build's tags, engines or suite files changed
        BTest#c: the build's tags, engines or suite files changed"#]]);
}

#[test]
fn another_jdk_selects_all() {
    let mut case = Case::unedited("ATest#a; ATest#b; BTest#c");
    let module = &mut case.new.modules[0];
    module.java_home = Some(module.workdir.join("jdk"));
    case.file("jdk/release", "", "JAVA_VERSION=25").check(expect![[r#"
        ATest#a: the JDK changed to 25
        ATest#b: the JDK changed to 25
        BTest#c: the JDK changed to 25"#]]);
}

#[test]
fn an_incomplete_profile_selects_all() {
    let mut case = Case::unedited("ATest#a; ATest#b; BTest#c");
    case.profile.run.incomplete.push("cut short".into());
    case.check(expect![[r#"
        ATest#a: the profile is incomplete: cut short
        ATest#b: the profile is incomplete: cut short
        BTest#c: the profile is incomplete: cut short"#]]);
}

#[test]
fn a_modules_libraries_are_not_those_of_its_dependents() {
    let mut case = Case::unedited("ATest#a; ATest#b; BTest#c");
    for build in [&mut case.profile.run.build, &mut case.new] {
        let workdir = build.modules[0].workdir.join("core");
        let core = Module { name: "core".into(), program: vec![workdir.join("main")], workdir, ..Module::default() };
        build.modules[0].libraries.extend(core.program.clone());
        build.modules.push(core);
    }
    let core = &mut case.new.modules[1];
    core.test_libraries.push(core.workdir.join("lib"));
    case.file("core/main/x.csv", "1", "1").file("core/lib/a", "", "1").check(expect![""]);
}

#[test]
fn a_commit_that_is_stamped_into_system_properties_selects_nothing() {
    let mut case = Case::unedited("ATest#a; ATest#b; BTest#c");
    case.new.modules[0].jvm_args.push("-Dgit.dirty=true".into());
    case.check(expect![""]);
}

#[test]
fn jqwiks_notes_of_the_last_run_select_nothing() {
    let case = Case::unedited("ATest#a; ATest#b; BTest#c; unowned: opens:./.jqwik-database");
    case.file(".jqwik-database", "1", "2").check(expect![""]);
}
