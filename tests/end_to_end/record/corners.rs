//! Unusual classes, loaders and threads are counted rightly, and behave as they do without the agent.

use serde_json::json;

use suitescope_needs::needs;

use super::{JUNIT_CORE, Subject};
use crate::support::{Done, JUNIT4, Sandbox, jars, jdk};

#[test]
fn odd_classes_loaders_and_redefinitions() {
    let sandbox = Sandbox::from("tests/fixtures/record/corners");
    sandbox.javac(None, &["main"], "program", &[]);
    let subject = Subject::with_program(sandbox, None, &["test"], &[JUNIT4, "org.mockito:mockito-core:5.14.2"]);
    let command = ["-Xshare:on", "-Djdk.attach.allowAttachSelf", JUNIT_CORE, "corner.CornerTest"];
    let plain = subject.launch(&command).exits(0);
    let agent = subject.agent("dir=.suitescope,program=program,tests=tests");
    let measured = subject.launch(&[&[agent.as_str()], &command[..]].concat()).exits(0);
    let seen = |done: &Done| done.stdout.lines().find(|line| line.starts_with("sees ")).unwrap().to_owned();
    assert_eq!((seen(&measured), &measured.stderr), (seen(&plain), &plain.stderr));

    let work = |test| subject.work(test).iter().map(|row| row.replace("corner.Corners", "")).collect::<Vec<_>>();
    assert_eq!(work("buildsInsideSuper"), ["$Cub#<init>(boolean) 1 1", "$Parent#<init>(java.lang.Object) 3 3"]);
    assert_eq!(work("lambdas"), ["#gates() 2 0", "#lambda$twice$0() 1 0", "#twice() 1 0"]);
    assert_eq!(work("hiddenClass"), [""; 0]);
    for test in ["noNameAndNoCodeSource", "onAnotherThread"] {
        assert_eq!(work(test), ["$Ticket#<init>() 1 1", "$Ticket#price(int) 1 1"], "{test}");
    }
    assert_eq!(work("redefined"), ["$Ticket#<init>() 1 1", "$Ticket#price(int) 3 1"]);
    let lines = &subject.sandbox.json(&["coverage"])["files"][0]["covered_lines"];
    assert!(lines.as_array().unwrap().contains(&json!(17)), "the default method ran: {lines}");
}

#[test]
fn subroutines_of_java_1_4() {
    let sandbox = Sandbox::from("tests/fixtures/idioms");
    let (compiler, options) = (&jars(&["org.eclipse.jdt:ecj:3.26.0"])[0], ["-1.4", "-g", "-d", "program", "ancient"]);
    Done::of(sandbox.command("java").arg("-jar").arg(compiler).args(options)).exits(0);
    let subject = Subject::with_program(sandbox, None, &["test"], &[JUNIT4]);
    subject.record(&["-Dsubjects=Ancient", JUNIT_CORE, "idioms.IdiomsTest"]).exits(0);
    assert_eq!(subject.work("runs"), ["idioms.Ancient#read(int) 2 0", "idioms.Ancient#run() 1 0"]);
    let lines = &subject.sandbox.json(&["show", "runs"])["lines"]["idioms/Ancient.java"];
    let ran = |line: u32| lines.as_array().unwrap().contains(&json!(line));
    assert_eq!([10, 12, 14, 16].map(ran), [true, false, true, false], "{lines}");
}

#[test]
fn groovy() {
    let (sandbox, groovy) = (Sandbox::from("tests/fixtures/idioms"), "org.apache.groovy:groovy:4.0.24");
    let compile = ["org.codehaus.groovy.tools.FileSystemCompiler", "-d", "program", "groovy/Dynamic.groovy"];
    Done::of(sandbox.command("java").args(["-XX:TieredStopAtLevel=1", "-cp"]).args(jars(&[groovy])).args(compile))
        .exits(0);
    let subject = Subject::with_program(sandbox, None, &["test"], &[JUNIT4, groovy]);
    subject.record(&["-Dsubjects=Dynamic", JUNIT_CORE, "idioms.IdiomsTest"]).exits(0);
    assert_eq!(subject.sandbox.counts("runs")["idioms.Dynamic#<init>(java.lang.Object)"], (1, 1));
    let lines = &subject.sandbox.json(&["show", "runs"])["lines"]["idioms/Dynamic.groovy"];
    let ran = |line: u32| lines.as_array().unwrap().contains(&json!(line));
    assert_eq!([6, 11, 13].map(ran), [true, true, false], "{lines}");
}

#[needs(jdk25)]
#[test]
fn a_hundred_thousand_virtual_threads() {
    let home = jdk(25);
    let subject = Subject::zoo(Some(&home), &["virtual"], &[JUNIT4]);
    subject.record(&["-Xmx400m", JUNIT_CORE, "zoo.CrowdTest"]).exits(0);
    assert_eq!(subject.work("everyVisitorIsCounted"), ["Keeper#<init>() 1 1", "Keeper#wash() 200000 1"]);
}

#[needs(jdk25)]
#[test]
fn classes_from_an_aot_cache_are_not_taken_for_uncovered() {
    let home = jdk(25);
    let mut subject = Subject::zoo(Some(&home), &["counts"], &[JUNIT4]);
    // The cache takes classes only from jars.
    for root in ["program", "tests"] {
        let (folder, jar) = (subject.sandbox.path(root), subject.sandbox.path(format!("{root}.jar")));
        Done::of(subject.sandbox.command("jar").arg("cf").arg(&jar).args(["-C", root, "."])).exits(0);
        subject.class_path = subject.class_path.replace(folder.to_str().unwrap(), jar.to_str().unwrap());
    }
    subject.launch(&["-XX:AOTCacheOutput=zoo.aot", JUNIT_CORE, "zoo.CountTest"]).exits(0);
    let agent = subject.agent("dir=.suitescope,program=program.jar,tests=tests.jar");
    subject.launch(&[&agent, "-XX:AOTCache=zoo.aot", JUNIT_CORE, "zoo.CountTest"]).exits(0);
    assert!(subject.sandbox.suitescope(&["coverage"]).exits(0).stderr.contains("loaded past the agent"));
}
