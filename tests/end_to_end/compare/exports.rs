//! Each export, against JaCoCo's own report or through a real reader.

use std::{env, fs};

use roxmltree::{Document, Node, ParsingOptions};
use serde_json::{Value, json};
use suitescope_profile::{Call, Method, Profile, Test};

use suitescope_needs::needs;

use super::recorded;
use crate::support::{Done, JUNIT4, Sandbox, jars};

fn export(sandbox: &Sandbox, format: &str) -> String {
    let file = format!("out put, \"é\"/{format}");
    sandbox.suitescope(&["export", format, "--output", &file]).exits(0);
    fs::read_to_string(sandbox.path(file)).unwrap()
}

fn parse(xml: &str) -> Document<'_> {
    Document::parse_with_options(xml, ParsingOptions { allow_dtd: true, ..ParsingOptions::default() }).unwrap()
}

/// Every element below the root, with its attributes and those of its ancestors; sorted.
fn facts(xml: &str) -> Vec<String> {
    let describe = |node: Node| {
        let attributes = node.attributes().map(|attribute| format!(" {}={}", attribute.name(), attribute.value()));
        format!("<{}{}>", node.tag_name().name(), attributes.collect::<String>())
    };
    let is_inner =
        |node: &Node| node.is_element() && node.parent_element().is_some() && !node.has_tag_name("sessioninfo");
    let document = parse(xml);
    let inner = document.descendants().filter(is_inner);
    let mut facts: Vec<String> = inner.map(|node| node.ancestors().filter(is_inner).map(describe).collect()).collect();
    facts.sort();
    facts
}

#[test]
fn jacoco_xml_equals_the_report_of_jacoco() {
    let sandbox = recorded("exports", 3, |_| {});
    let jacoco = jars(&["org.jacoco:org.jacoco.agent:0.8.16:runtime", "org.jacoco:org.jacoco.cli:0.8.16:nodeps"]);
    let jar = |ending| jacoco.iter().find(|jar| jar.to_string_lossy().ends_with(ending)).unwrap();
    let class_path = env::join_paths([vec!["program".into(), "tests".into()], jars(&[JUNIT4])].concat()).unwrap();
    let mut java = sandbox.command("java");
    java.arg(format!("-javaagent:{}", jar("runtime.jar").display())).arg("-cp").arg(class_path);
    Done::of(java.args(["org.junit.runner.JUnitCore", "lift.LiftTest"])).exits(1);
    let report = ["report", "jacoco.exec", "--classfiles", "program", "--xml", "jacoco.xml"];
    Done::of(sandbox.command("java").arg("-jar").arg(jar("nodeps.jar")).args(report)).exits(0);
    assert_eq!(facts(&export(&sandbox, "jacoco-xml")), facts(&fs::read_to_string(sandbox.path("jacoco.xml")).unwrap()));
}

#[test]
fn the_other_formats_agree_with_the_profile() {
    let sandbox = recorded("exports", 3, |_| {});
    let coverage = sandbox.json(&["coverage"]);
    let figures = |what: &str| [&coverage[what]["covered"], &coverage[what]["total"]].map(Value::to_string);

    let cobertura = export(&sandbox, "cobertura");
    let cobertura = parse(&cobertura);
    for what in ["lines", "branches"] {
        let attribute = |part| cobertura.root_element().attribute(&*format!("{what}-{part}")).unwrap();
        assert_eq!(["covered", "valid"].map(attribute), figures(what));
    }
    let go =
        cobertura.descendants().find(|node| node.attribute("signature") == Some("(II)Ljava/lang/String;")).unwrap();
    assert_eq!(go.attribute("complexity"), Some("5.00"));
    let switch = cobertura.descendants().rfind(|node| node.attribute("number") == Some("8")).unwrap();
    assert_eq!(switch.attribute("condition-coverage"), Some("66% (2/3)"));

    let junit = export(&sandbox, "junit-xml");
    let junit = parse(&junit);
    let cases: Vec<_> = junit.descendants().filter(|node| node.has_tag_name("testcase")).collect();
    let verdict = |case: &Node| case.first_element_child().map_or("", |child| child.tag_name().name()).to_owned();
    assert_eq!(cases.iter().map(verdict).collect::<Vec<_>>(), ["skipped", "", "failure", "error"]);
    let message = cases[2].first_element_child().unwrap().attribute("message");
    assert_eq!(message, Some("lobby <b a=\"1\">&amp; ]]>\n\tcafé \\u0007"));

    let testwise: Value = serde_json::from_str(&export(&sandbox, "testwise")).unwrap();
    let rises = &testwise["tests"][1];
    assert_eq!((&rises["uniformPath"], &rises["result"]), (&json!("lift/LiftTest/rises"), &json!("PASSED")));
    assert_eq!(
        rises["paths"],
        json!([{"path": "lift", "files": [{"fileName": "Lift.java", "coveredLines": "7-8,11,16"}]}])
    );

    assert!(export(&sandbox, "csv").contains("\nlift.LiftTest#rises,\"lift.Lift#go(int,int)\",1,0\n"));
    let failed = sandbox.suitescope(&["export", "csv", "--output", "version.toml/table.csv"]).exits(1);
    assert!(failed.stderr.contains("cannot write version.toml/table.csv"), "{}", failed.stderr);
}

#[needs(genhtml)]
#[test]
fn genhtml_reads_the_profiles_figures_from_lcov() {
    let sandbox = recorded("exports", 3, |_| {});
    let coverage = sandbox.json(&["coverage"]);
    sandbox.write("lcov.info", export(&sandbox, "lcov"));
    let read = Done::of(sandbox.command("genhtml").args(["lcov.info", "--branch-coverage", "-o", "html"])).exits(0);
    for (what, theirs) in [("lines", "lines"), ("branches", "branches"), ("methods", "functions")] {
        let (covered, total) = (&coverage[what]["covered"], &coverage[what]["total"]);
        assert!(read.stdout.contains(&format!("({covered} of {total} {theirs})")), "{}", read.stdout);
    }
}

#[test]
fn a_name_that_starts_like_a_formula_is_text_in_csv() {
    let profile = Profile {
        methods: vec![Method { id: "-a.B#c()".into(), ..Method::default() }],
        tests: vec![Test { id: "=1+1:a.T#t".into(), calls: vec![Call::default()], ..Test::default() }],
        ..Profile::default()
    };
    let mut table = Vec::new();
    suitescope_output::export::write(suitescope_output::export::Format::Csv, &profile, ".".as_ref(), &mut table)
        .unwrap();
    assert_eq!(String::from_utf8(table).unwrap(), "test,method,calls,receivers\n'=1+1:a.T#t,'-a.B#c(),0,\n");
}
