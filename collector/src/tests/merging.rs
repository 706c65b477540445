//! Merging the parts of a run, and updating a run with a partial one.

use expect_test::{Expect, expect};
use suitescope_profile::{Access, Profile, Read, ReadIndex, SharedKind, Target};
use suitescope_specimens::java;

use super::kit::{Recorded, profile, show};
use crate::Known;
use crate::merge::{Conflict, Mapping, merge, update};

type View = fn(&Profile) -> String;

#[track_caller]
fn check_merge(scripts: [&str; 2], view: View, expected: Expect) {
    expected.assert_eq(&view(&merge(&scripts.map(profile)).unwrap()));
}

#[track_caller]
fn check_update(old: &str, fresh: &str, view: View, expected: Expect) {
    expected.assert_eq(&view(&updated(&profile(old), profile(fresh))));
}

/// For profiles of one build. The tests of `PriceTest` are gone from it.
fn updated(old: &Profile, fresh: Profile) -> Profile {
    let methods = (0..old.methods.len() as u32).map(Some).collect();
    let mapping = Mapping { modules: vec![Some(0)], methods, helpers: vec![None; old.helpers.len()] };
    update(old, fresh, &mapping, |test| test.class != "PriceTest")
}

/// A profile whose rows, and then its shared work, opened these files. Names have spaces between.
fn reading(script: &str, files: &[&str]) -> Profile {
    let mut profile = profile(script);
    profile.run.has_reads = true;
    let of_tests = profile.tests.iter_mut().map(|test| &mut test.reads);
    for (reads, names) in of_tests.chain(profile.shared.iter_mut().map(|work| &mut work.reads)).zip(files) {
        for name in names.split(' ') {
            reads.push(profile.reads.len() as ReadIndex);
            profile.reads.push(Read { target: Target::File(name.into()), access: Access::Opened });
        }
    }
    profile
}

fn reads(profile: &Profile) -> String {
    let name = |read: &Read| {
        let (Target::File(name) | Target::Resource(name)) = &read.target;
        name.clone()
    };
    let list = |reads: &[ReadIndex]| show::joined(reads.iter().map(|&at| name(&profile.reads[at as usize])), " ");
    let mut lines = vec![format!("all: {}", show::joined(profile.reads.iter().map(name), " "))];
    lines.extend(profile.tests.iter().map(|test| format!("{}: {}", test.id, list(&test.reads))));
    lines.extend(profile.shared.iter().map(|work| format!("shared: {}", list(&work.reads))));
    lines.join("\n")
}

#[test]
fn merged_parts_equal_the_whole_run() {
    let first = "fixture CartTest | ran Cart.log
         test CartTest#removes | ran Cart.add 4 5 | ran CartTest.fill";
    let second = "test CartTest#adds | ran Cart.add 4 6 7 | ran CartTest.adds";
    let merged = merge(&[profile(first), profile(second)]).unwrap();
    let whole = profile(&format!("{first}\njvm\n{second}"));
    for view in [show::work, show::coverage, show::turns] {
        assert_eq!(view(&merged), view(&whole));
    }
}

#[test]
fn a_test_in_two_parts_is_a_repeat() {
    check_merge(
        [
            "test CartTest#adds | ran Cart.add 4 5 | calls 2",
            "test CartTest#adds | ran Cart.add 4 6 7 | throws AssertionError",
        ],
        show::work,
        expect!["CartTest#adds fail-ae | add [4 5 6 7] calls=2"],
    );
}

#[test]
fn a_method_that_one_part_could_not_measure_is_unmeasured() {
    check_merge(
        [
            "test CartTest#adds | ran Cart.add 4 5",
            "unprobed Cart.add
         test CartTest#removes | ran Cart.add",
        ],
        show::coverage,
        expect![[r#"
            Cart#add(int) is unmeasured: it has no room for probes
            lines 0/3, branches 0/0, methods 0/3"#]],
    );
}

#[test]
fn a_class_that_any_part_ran_did_run() {
    let merged = merge(&["test CartTest#adds", "test PriceTest#rounds"].map(profile)).unwrap();
    assert_eq!(merged.run.not_run, ["PriceTest$Tax"]);
}

#[test]
fn an_outer_class_did_not_run_just_because_its_nested_class_did() {
    let parts = ["test CartTest#adds", "test PriceTest$Tax#applies"];
    assert_eq!(profile(&parts.join("\n")).run.not_run, ["PriceTest"]);
    assert_eq!(merge(&parts.map(profile)).unwrap().run.not_run, ["PriceTest"]);
}

#[test]
fn a_lone_module_is_matched_by_its_classes_whatever_its_checkout_is_called() {
    check_merge(
        [
            "test CartTest#adds",
            "jvm | module checkout
         test CartTest#adds",
        ],
        show::outcomes,
        expect!["CartTest#adds pass"],
    );
}

#[test]
fn parts_of_other_builds_or_caps_do_not_merge() {
    let other = Recorded::of(&java(r#"class Cart { static void log() {} }"#), "startup").collect(Known::Nothing);
    assert_eq!(merge(&[profile("startup"), other]), Err(Conflict::Class { name: "Cart".into(), first: 0, second: 1 }));
    assert_eq!(merge(&["startup", "jvm | cap 5"].map(profile)), Err(Conflict::ReceiverCap(1)));
}

#[test]
fn the_jvms_of_a_later_part_come_after_those_of_an_earlier_one() {
    check_merge(
        [
            "jvm | started 50
         test CartTest#adds
         test PriceTest#rounds",
            "test CartTest#removes
         jvm
         test CartTest#adds",
        ],
        show::turns,
        expect![[r#"
            CartTest#adds 1.0
            CartTest#removes 0.0
            PriceTest#rounds(int) 2.1"#]],
    );
}

#[test]
fn a_merge_unites_reads() {
    let first = reading("test CartTest#adds\nstartup | ran Cart.log", &["c a", "s"]);
    let second = reading("test CartTest#adds\ntest CartTest#removes\nstartup | ran Cart.log", &["b c", "d", "t"]);
    expect![[r#"
        all: a b c d s t
        CartTest#adds: a b c
        CartTest#removes: d
        shared: s t"#]]
    .assert_eq(&reads(&merge(&[first, second]).unwrap()));
}

#[test]
fn a_read_keeps_its_file_when_another_module_moves_the_root_up() {
    let mut parts = [reading("test CartTest#adds", &["data ../pom.xml"]), profile("jvm | module lib\nstartup")];
    parts[0].run.build.modules[0].workdir = "/p/app".into();
    parts[1].run.build.modules[0].workdir = "/p/lib".into();
    (parts[1].classes, parts[1].methods, parts[1].shared) = Default::default();
    expect![[r#"
        all: app/data pom.xml
        CartTest#adds: app/data pom.xml"#]]
    .assert_eq(&reads(&merge(&parts).unwrap()));
}

#[test]
fn a_merge_has_reads_only_if_every_part_has() {
    assert!(merge(&[reading("startup", &[]), reading("startup", &[])]).unwrap().run.has_reads);
    assert!(!merge(&[reading("startup", &[]), profile("startup")]).unwrap().run.has_reads);
}

#[test]
fn an_update_replaces_all_cases_of_a_test_that_ran_again_and_keeps_the_others() {
    check_update(
        "test CartTest#adds[a] | throws AssertionError
         test CartTest#adds[b]
         test CartTest#removes | ran Cart.add 4 5
         test PriceTest#rounds",
        "test CartTest#adds[a] | ran Cart.log",
        show::work,
        expect![[r#"
            CartTest#adds[1] pass | log [9] calls=1
            CartTest#removes pass | add [4 5] calls=1"#]],
    );
}

#[test]
fn an_update_forgets_what_only_replaced_tests_covered() {
    check_update(
        "test CartTest#adds | ran Cart.log
         test CartTest#removes | ran Cart.add 4 5",
        "test CartTest#adds",
        show::coverage,
        expect![[r#"
            Cart#add(int) [4 5]
            lines 2/7, branches 1/2, methods 1/4"#]],
    );
}

#[test]
fn a_kept_test_follows_its_lines_when_they_move() {
    let mut fresh = profile("test CartTest#adds");
    for line in fresh.methods.iter_mut().flat_map(|method| &mut method.lines) {
        line.number += 10;
    }
    expect![[r#"
        CartTest#adds pass
        CartTest#removes pass | add [14 15] calls=1"#]]
    .assert_eq(&show::work(&updated(&profile("test CartTest#removes | ran Cart.add 4 5"), fresh)));
}

#[test]
fn a_fixture_or_a_context_stays_while_a_test_of_its_class_does() {
    let mut old = profile(
        "fixture CartTest | ran Cart.log
         test CartTest#adds
         fixture PriceTest | ran Cart.log
         test PriceTest#rounds",
    );
    for mut work in old.shared.clone() {
        let SharedKind::Fixture(class) = work.kind else { continue };
        work.kind = SharedKind::Context(class);
        old.shared.push(work);
    }
    expect![[r#"
        CartTest#adds pass
        CartTest#removes pass
        Fixture(CartTest) in app: log [9]
        Context(CartTest) in app: log [9]"#]]
    .assert_eq(&show::work(&updated(&old, profile("test CartTest#removes"))));
}

#[test]
fn start_up_goes_with_the_last_kept_test_of_its_module() {
    check_update(
        "startup | ran Cart.log
         test CartTest#adds",
        "test CartTest#removes",
        show::work,
        expect![[r#"
            CartTest#adds pass
            CartTest#removes pass
            Startup in app: log [9]"#]],
    );
    check_update(
        "startup | ran Cart.log
         test CartTest#adds",
        "test CartTest#adds",
        show::work,
        expect!["CartTest#adds pass"],
    );
}

#[test]
fn fresh_jvms_come_after_the_old_ones() {
    check_update(
        "test CartTest#adds
         test CartTest#removes",
        "test CartTest#adds",
        show::turns,
        expect![[r#"
            CartTest#adds 1.0
            CartTest#removes 0.1"#]],
    );
}

#[test]
fn an_update_keeps_only_the_reads_of_what_it_keeps() {
    let old = reading("test CartTest#adds\ntest CartTest#removes\nstartup | ran Cart.log", &["gone", "b z", "s"]);
    expect![[r#"
        all: a b s z
        CartTest#adds: a z
        CartTest#removes: b z
        shared: s"#]]
    .assert_eq(&reads(&updated(&old, reading("test CartTest#adds", &["z a"]))));
}

#[test]
fn an_update_has_reads_if_the_old_run_has_and_no_fresh_test_lacks_them() {
    let (with, without) = (reading("test CartTest#adds", &[]), profile("test CartTest#adds"));
    assert!(updated(&with, with.clone()).run.has_reads);
    assert!(updated(&with, profile("jvm")).run.has_reads);
    assert!(!updated(&with, without.clone()).run.has_reads);
    assert!(!updated(&without, with).run.has_reads);
}
