use expect_test::{Expect, expect};

use super::*;

/// Every class has the methods that start with `test`, and `setUp`. `Heir$In` is inherited from `Base`.
struct Classes;

impl Compiled for Classes {
    fn declared_as(&self, run_name: &str) -> Option<String> {
        run_name.ends_with("Heir$In").then(|| "Base$In".into())
    }

    fn has_method(&self, _: &str, method: &str) -> bool {
        method.starts_with("test") || method == "setUp"
    }
}

/// Each side is a list such as `A#b pass, A#c fail`.
#[track_caller]
fn check(ours: &str, theirs: &str, expected: Expect) {
    let entries = |list: &str| -> Vec<(String, String, String)> {
        let entry = |entry: &str| {
            let (id, verdict) = entry.rsplit_once(' ').unwrap();
            let (class, name) = id.split_once('#').unwrap();
            (class.into(), name.into(), verdict.into())
        };
        list.split(", ").filter(|entry| !entry.is_empty()).map(entry).collect()
    };
    let row = |(class, name, verdict): (String, String, String)| Test {
        id: format!("{class}#{name}").into(),
        method: (!name.starts_with('[')).then(|| name.split('[').next().unwrap().into()),
        class,
        outcome: match &*verdict {
            "pass" => Outcome::Pass,
            "skip" => Outcome::Skip,
            _ => Outcome::FailAe,
        },
        ..Test::default()
    };
    let reported = |(class, name, verdict): (String, String, String)| ReportedTest {
        suite: class.clone(),
        class,
        name,
        status: match &*verdict {
            "pass" => Status::Passed,
            "skip" => Status::Skipped,
            _ => Status::Failed,
        },
        ..ReportedTest::default()
    };
    let mut rows: Vec<_> = entries(ours).into_iter().map(row).collect();
    let reports =
        ToolReports { tool: "Maven", tests: entries(theirs).into_iter().map(reported).collect(), unchecked: vec![] };
    let differences = hold_rows_against(&mut rows, &reports, &Classes);

    let overturned =
        rows.iter().filter(|row| row.outcome == Outcome::FailRe).map(|row| format!("now fails: {}", row.id));
    let hidden = differences.has_hidden_failure.then(|| "a failure is hidden".into());
    expected.assert_eq(&differences.lines.into_iter().chain(overturned).chain(hidden).collect::<Vec<_>>().join("\n"));
}

#[test]
fn each_tools_way_to_name_a_case_is_its_method() {
    let theirs = "A#testA(int)[1] pass, A#testA{int}[2] fail, A#testB() pass, A#testC[0] skip";
    check("A#testA[1] pass, A#testA[2] fail, A#testB pass, A#testC skip", theirs, expect![""]);
}

#[test]
fn the_tools_failure_overturns_a_pass_or_a_skip() {
    check(
        "A#testA pass, A#testB skip",
        "A#testA pass, A#testA fail, A#testB fail",
        expect![[r#"
            Maven reports A#testA as failed, but it was recorded as `pass`
            Maven reports A#testB as failed, but it was recorded as `skip`
            now fails: A#testA
            now fails: A#testB"#]],
    );
}

#[test]
fn a_test_that_only_the_tool_saw_is_named() {
    check(
        "A#testA pass",
        "A#testA pass, A#testB pass, Plain#testC fail, A#testD skip",
        expect![[r#"
            Maven reports A#testB as passed, which was not recorded
            Maven reports Plain#testC as failed, which was not recorded
            a failure is hidden"#]],
    );
}

#[test]
fn a_test_that_only_we_saw_is_named() {
    check(
        "A#testA pass, A#testB pass, B#testC fail, B#testD skip",
        "A#testA pass",
        expect![[r#"
            A#testB was recorded as `pass`, which Maven does not report
            B#testC was recorded as `fail-ae`, which Maven does not report"#]],
    );
}

#[test]
fn a_failure_that_only_we_saw_is_named_and_stays() {
    check("A#testA fail", "A#testA pass", expect!["Maven reports A#testA as passed, but it was recorded as `fail-ae`"]);
}

#[test]
fn a_failure_of_a_whole_class_is_that_of_its_tests() {
    check("A#testA fail, A#testB fail", "A#initializationError fail", expect![""]);
    check("A#testA fail", "A#testA pass, A# fail", expect![""]);
    check("A#testA fail", "A#setUp fail, A#testA skip", expect![""]);
}

#[test]
fn a_failure_of_a_whole_class_that_no_row_shows_is_hidden() {
    check(
        "A#testA pass",
        "A#testA pass, A# fail",
        expect![[r#"
            Maven reports A as failed, which was not recorded
            a failure is hidden"#]],
    );
}

#[test]
fn display_names_are_compared_by_class() {
    check("A#testA pass, A#testB fail", "A#Adds up pass, A#Takes away fail", expect![""]);
    check(
        "A#testA pass",
        "A#Adds up fail",
        expect![[r#"
            Maven reports A#Adds up as failed, which was not recorded
            a failure is hidden"#]],
    );
}

#[test]
fn tests_without_a_class_are_compared_as_a_whole() {
    check("cucumber#[s:1] pass, cucumber#[s:2] fail", "Paying#By card pass, Paying#In cash fail", expect![""]);
    check(
        "cucumber#[s:1] fail",
        "Paying#By card pass",
        expect!["cucumber#[s:1] was recorded as `fail-ae`, which Maven does not report"],
    );
}

#[test]
fn an_inherited_inner_class_is_found_under_its_class_files_name() {
    check("OneHeir$In#testA pass, OtherHeir$In#testA fail", "Base$In#testA pass, Base$In#testA fail", expect![""]);
}

#[test]
fn a_rule_with_no_method_counts_with_its_class() {
    let ours = "A#testA pass, archunit#[class:A]/[field:b] fail, archunit#[class:A]/[field:c] pass";
    check(ours, "A#testA pass, A#b fail, A#c pass", expect![""]);
}
