//! Rewritten classes verify, and their coverage is JaCoCo's, with or without JaCoCo in the same JVM.

use std::collections::BTreeMap;
use std::fs;
use std::path::Path;

use serde_json::{Value, json};

use suitescope_needs::needs;

use super::{JUNIT_CORE, Subject};
use crate::support::{Done, JUNIT4, Sandbox, jars, jdk};

fn jacoco(artifact: &str, classifier: &str) -> String {
    let all = jars(&["org.jacoco:org.jacoco.agent:0.8.16:runtime", "org.jacoco:org.jacoco.cli:0.8.16:nodeps"]);
    let wanted = format!("org.jacoco.{artifact}-0.8.16-{classifier}.jar");
    all.iter().find(|jar| jar.ends_with(&wanted)).unwrap().display().to_string()
}

/// By file, in the shape of `coverage --json`.
fn jacoco_report(sandbox: &Sandbox) -> BTreeMap<String, Value> {
    let report =
        ["-jar", &jacoco("cli", "nodeps"), "report", "jacoco.exec", "--classfiles", "program", "--xml", "jacoco.xml"];
    Done::of(sandbox.command("java").args(report)).exits(0);
    let xml = fs::read_to_string(sandbox.path("jacoco.xml")).unwrap();
    let options = roxmltree::ParsingOptions { allow_dtd: true, ..Default::default() };
    let document = roxmltree::Document::parse_with_options(&xml, options).unwrap();
    let number = |node: roxmltree::Node, name: &str| node.attribute(name).unwrap().parse::<u64>().unwrap();
    let describe = |file: roxmltree::Node| {
        let counter = |kind| {
            let found = file.children().find(|node| node.attribute("type") == Some(kind));
            let (covered, missed) = found.map_or((0, 0), |node| (number(node, "covered"), number(node, "missed")));
            json!({"covered": covered, "total": covered + missed})
        };
        let lines = file.children().filter(|node| node.has_tag_name("line") && number(*node, "ci") > 0);
        let lines: Vec<_> = lines.map(|line| number(line, "nr")).collect();
        let name = format!("idioms/{}", file.attribute("name").unwrap());
        let figures = json!({"file": name, "lines": counter("LINE"), "branches": counter("BRANCH"), "methods": counter("METHOD"), "covered_lines": lines});
        (name, figures)
    };
    // It also names the file of a library's inlined class, with no lines.
    document.descendants().filter(|node| node.has_tag_name("sourcefile") && node.has_children()).map(describe).collect()
}

fn our_report(sandbox: &Sandbox) -> BTreeMap<String, Value> {
    let coverage = sandbox.json(&["coverage"]);
    assert_eq!(coverage["unmeasured"], json!([]));
    coverage["files"]
        .as_array()
        .unwrap()
        .iter()
        .map(|file| (file["file"].as_str().unwrap().into(), file.clone()))
        .collect()
}

fn expect_jacocos_figures(sandbox: Sandbox, home: Option<&Path>, subjects: &str) {
    expect_jacocos_figures_of(&Subject::with_program(sandbox, home, &["test"], &[JUNIT4]), subjects);
}

fn expect_jacocos_figures_of(subject: &Subject, subjects: &str) {
    let (subjects, agent) =
        (format!("-Dsubjects={subjects}"), format!("-javaagent:{}=append=false", jacoco("agent", "runtime")));
    let command = [&*agent, "-Xverify:all", &subjects, JUNIT_CORE, "idioms.IdiomsTest"];
    subject.launch(&command).exits(0);
    let theirs = jacoco_report(&subject.sandbox);
    assert!(theirs.values().all(|file| file["branches"]["covered"].as_u64() > Some(0)));

    subject.record(&command[1..]).exits(0);
    assert_eq!(our_report(&subject.sandbox), theirs, "alone");
    subject.record(&command).exits(0);
    assert_eq!(our_report(&subject.sandbox), theirs, "beside JaCoCo");
    assert_eq!(jacoco_report(&subject.sandbox), theirs, "JaCoCo beside us");
}

fn compiled(home: Option<&Path>, sources: &[&str]) -> Sandbox {
    let sandbox = Sandbox::from("tests/fixtures/idioms");
    sandbox.javac(home, sources, "program", &[]);
    sandbox
}

#[needs(jdk8)]
#[test]
fn javac_8() {
    let home = jdk(8);
    expect_jacocos_figures(compiled(Some(&home), &["main"]), Some(&home), "Classic");
}

#[needs(jdk25)]
#[test]
fn javac_25() {
    let home = jdk(25);
    expect_jacocos_figures(compiled(Some(&home), &["main", "modern"]), Some(&home), "Classic,Modern");
}

#[test]
fn eclipses_compiler() {
    let sandbox = Sandbox::from("tests/fixtures/idioms");
    let compiler = &jars(&["org.eclipse.jdt:ecj:3.26.0"])[0];
    Done::of(sandbox.command("java").arg("-jar").arg(compiler).args([
        "-8",
        "-g",
        "-nowarn",
        "-proc:none",
        "-d",
        "program",
        "main",
    ]))
    .exits(0);
    expect_jacocos_figures(sandbox, None, "Classic");
}

#[test]
fn kotlins_compiler() {
    let sandbox = Sandbox::from("tests/fixtures/idioms");
    let compiler = jars(&["org.jetbrains.kotlin:kotlin-compiler-embeddable:2.2.21"]);
    let library = compiler.iter().find(|jar| jar.ends_with("kotlin-stdlib-2.2.21.jar")).unwrap();
    let mut kotlinc = sandbox.command("java");
    kotlinc.args(["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-cp"]).arg(std::env::join_paths(&compiler).unwrap());
    kotlinc.args(["org.jetbrains.kotlin.cli.jvm.K2JVMCompiler", "-no-stdlib", "-d", "program", "kotlin", "-cp"]);
    Done::of(kotlinc.arg(library)).exits(0);
    let subject =
        Subject::with_program(sandbox, None, &["test"], &[JUNIT4, "org.jetbrains.kotlin:kotlin-stdlib:2.2.21"]);
    expect_jacocos_figures_of(&subject, "Kotlin");

    // The file is found outside the folder of its package.
    let (sandbox, libraries) = (&subject.sandbox, [jars(&[JUNIT4]), vec![library.clone()]].concat());
    let folders = "program = ['program']\ntests = ['tests']\nprogram-sources = ['kotlin']";
    sandbox.write("v.toml", format!("{folders}\nclasspath = {libraries:?}\njvm-args = ['-Dsubjects=Kotlin']"));
    sandbox.suitescope(&["run", "v.toml"]).exits(0);
    assert!(sandbox.suitescope(&["export", "lcov"]).exits(0).stdout.contains("SF:kotlin/Kotlin.kt\n"));
    assert!(sandbox.suitescope(&["covering", "Kotlin.kt"]).exits(0).stdout.contains("IdiomsTest#runs"));
}

/// A class whose `run` loops twice over this many conditions of 10 bytes each.
fn ladder(name: &str, rungs: usize) -> String {
    let body: String = (0..rungs).map(|rung| format!("if (x > {}) n++;\n", 200 + rung)).collect();
    format!(
        "package idioms; public class {name} {{\npublic static void run() {{ int x = 300, n = 0, round = 0;\n\
         try {{ while (round++ < 2) {{\n{body}}} }} catch (Error never) {{ n = 0; }}\n}} }}"
    )
}

/// Also gives what the run said on stderr.
fn recorded_ladder(rungs: usize) -> (Subject, String) {
    let sandbox = Sandbox::from("tests/fixtures/idioms");
    sandbox.write("long/Ladder.java", ladder("Ladder", rungs));
    sandbox.javac(None, &["long"], "program", &[]);
    let subject = Subject::with_program(sandbox, None, &["test"], &[JUNIT4]);
    let warnings = subject.record(&["-Dsubjects=Ladder", JUNIT_CORE, "idioms.IdiomsTest"]).exits(0).stderr;
    (subject, warnings)
}

#[test]
fn a_loop_that_outgrows_short_jumps_is_still_measured() {
    let (subject, _) = recorded_ladder(1800);
    // The loop goes both ways, and each rung one way.
    assert_eq!(our_report(&subject.sandbox)["idioms/Ladder.java"]["branches"], json!({"covered": 1802, "total": 3602}));
}

#[test]
fn a_method_that_outgrows_the_jit_is_named() {
    let (_, warnings) = recorded_ladder(700);
    assert!(warnings.contains("idioms.Ladder#run() is too long for the JIT"), "{warnings}");
}

#[test]
fn a_method_without_room_is_counted_and_declared_unmeasured() {
    let (subject, _) = recorded_ladder(3200);
    let coverage = subject.sandbox.json(&["coverage"]);
    assert_eq!(coverage["unmeasured"][0]["method"], "idioms.Ladder#run()");
    assert_eq!(coverage["branches"]["total"], 0);
    assert_eq!(subject.work("runs"), ["idioms.Ladder#run() 1 0"]);
}

#[test]
fn lines_count_up_to_a_call_that_throws_and_no_further() {
    let sandbox = Sandbox::from("tests/fixtures/idioms");
    let lines = [
        "package idioms; public class Abrupt { static int[] none; static int n;",
        "static void call() { n = 1;",
        "  if (n > 0 && Integer.parseInt(\"x\") > 0)",
        "    n = 2; }",
        "static void field() { n = none.length;",
        "  n = 3;",
        "  call(); }",
        "public static void run() { try { call(); } catch (Exception e) {} try { field(); } catch (Exception e) {} } }",
    ];
    sandbox.write("abrupt/Abrupt.java", lines.join("\n"));
    sandbox.javac(None, &["abrupt"], "program", &[]);
    let subject = Subject::with_program(sandbox, None, &["test"], &[JUNIT4]);
    subject.record(&["-Dsubjects=Abrupt", JUNIT_CORE, "idioms.IdiomsTest"]).exits(0);
    let file = &our_report(&subject.sandbox)["idioms/Abrupt.java"];
    assert_eq!((&file["covered_lines"], &file["branches"]["covered"]), (&json!([2, 3, 5, 8]), &json!(1)));
}

#[test]
fn the_jit_accepts_probes_under_monitors() {
    let subject = Subject::with_program(compiled(None, &["main"]), None, &["test"], &[JUNIT4]);
    let compile_all =
        ["-Xcomp", "-XX:CompileCommand=compileonly,idioms.*::*", "-XX:+PrintCompilation", "-Xlog:monitormismatch=info"];
    let log = subject
        .record(&[&compile_all[..], &["-Dsubjects=Classic", JUNIT_CORE, "idioms.IdiomsTest"]].concat())
        .exits(0)
        .stdout;
    assert!(log.contains("idioms.Classic::locked"));
    let refusals: Vec<_> =
        log.lines().filter(|line| line.contains("Monitor mismatch") || line.contains("SKIPPED")).collect();
    assert_eq!(refusals, [""; 0]);
}
