//! Code that ran is measured or unmeasured, and never missed: wherever its class came from, and whatever altered it.

use std::path::PathBuf;
use std::{env, fs};

use serde_json::{Value, json};

use super::JUNIT_CORE;
use crate::support::{Done, JUNIT4, Sandbox, jars};

/// `sign` has lines 4, 5 and 7, and the constructor has line 2.
const SIGN: &str = "package core;
public class Sign {
    public static int sign(int x) {
        if (x < 0) {
            return -1;
        }
        return 1;
    }
}";

const SIGN_TEST: &str = r#"import java.net.*;
public class SignTest {
    /** Calls a class of a loader of its own, which has the entry that the property names. */
    @org.junit.Test public void calls() throws Exception {
        for (String call : System.getProperty("calls").split(",")) {
            String[] parts = call.split(" ");
            ClassLoader loader = new URLClassLoader(new URL[] {new java.io.File(parts[0]).toURI().toURL()}, null);
            loader.loadClass(parts[1]).getMethod("sign", int.class).invoke(null, Integer.valueOf(parts[2]));
        }
    }
}"#;

/// A program in `out/a` and its test in `out/b`, which only the build's note tells apart.
struct Project(Sandbox);

impl Project {
    fn new() -> Self {
        let project = Self(Sandbox::new());
        project.compile("out/a", "Sign", SIGN, &[]);
        project.compile("out/b", "SignTest", SIGN_TEST, &jars(&[JUNIT4]));
        project
    }

    fn compile(&self, out: &str, class: &str, source: &str, libraries: &[PathBuf]) {
        let folder = format!("sources/{out}");
        self.0.write(&format!("{folder}/{class}.java"), source);
        self.0.javac(None, &[&folder], out, libraries);
    }

    fn pack(&self, jar: &str, contents: &[&str]) {
        fs::create_dir_all(self.0.path(jar).parent().unwrap()).unwrap();
        Done::of(self.0.command("jar").args(["--create", "--file", jar]).args(contents)).exits(0);
    }

    /// Each call is an entry of a class path, a class and an argument. Returns the coverage of that run alone.
    fn run(&self, options: &[&str], calls: &str) -> Value {
        let _ = fs::remove_dir_all(self.0.path(".suitescope"));
        for (name, facts) in [("core", "program\tout/a\nprogram-jar\tdist/renamed.jar\n"), ("app", "tests\tout/b\n")] {
            let folder = self.0.path("").display().to_string();
            self.0
                .write(&format!(".suitescope/notes/{name}.note"), format!("kind\tproject\nfolder\t{folder}\n{facts}"));
        }
        let agent = format!("-agentpath:{}", self.0.suitescope(&["agent-path"]).exits(0).stdout.trim());
        let class_path = env::join_paths([vec![self.0.path("out/b")], jars(&[JUNIT4])].concat()).unwrap();
        let mut java = self.0.command("java");
        java.args(options)
            .args([&agent, "-XX:TieredStopAtLevel=1", &format!("-Dcalls={calls}"), "-cp"])
            .arg(class_path);
        Done::of(java.args([JUNIT_CORE, "SignTest"])).exits(0);
        self.0.json(&["coverage"])
    }

    #[track_caller]
    fn check_covered(&self, options: &[&str], calls: &str, lines: &[u32]) {
        let coverage = self.run(options, calls);
        assert_eq!((&coverage["files"][0]["covered_lines"], &coverage["unmeasured"]), (&json!(lines), &json!([])));
    }

    #[track_caller]
    fn check_unmeasured(&self, options: &[&str], calls: &str, reason: &str) {
        let coverage = self.run(options, calls);
        let sign = coverage["unmeasured"].as_array().unwrap().iter().find(|row| row["method"] == "core.Sign#sign(int)");
        assert!(sign.is_some_and(|row| row["reason"].as_str().unwrap().contains(reason)), "{coverage}");
    }
}

#[test]
fn a_copy_is_measured_wherever_it_was_packed() {
    let project = Project::new();
    project.pack("dist/renamed.jar", &["-C", "out/a", "."]);
    project.check_covered(&[], "dist/renamed.jar core.Sign 1", &[4, 7]);

    fs::copy(project.0.path("dist/renamed.jar"), project.0.path("unnoted.jar")).unwrap();
    project.check_covered(&[], "unnoted.jar core.Sign -1", &[4, 5]);
    project.check_covered(&["-Xbootclasspath/a:unnoted.jar"], "nowhere core.Sign 1", &[4, 7]);

    project.compile("relocated", "Sign", &SIGN.replace("package core", "package shaded.inner"), &[]);
    project.pack("dist/all.jar", &["-C", "relocated", "."]);
    project.check_covered(&[], "dist/all.jar shaded.inner.Sign -1", &[4, 5]);
}

#[test]
fn an_altered_copy_is_unmeasured_and_a_namesake_hides_nothing() {
    let project = Project::new();
    project.compile("altered", "Sign", &SIGN.replace("if (x", "Thread.yield(); if (x"), &[]);
    project.pack("altered.jar", &["-C", "altered", "."]);
    project.check_unmeasured(&[], "out/a core.Sign 1,altered.jar core.Sign -1", "changed its code");
    assert_eq!(project.0.counts("calls")["core.Sign#sign(int)"].0, 2);

    let stranger = "package core; public class Sign { public static int sign(int x) { return 0; } }";
    project.compile("stranger", "Sign", stranger, &[]);
    project.pack("library.jar", &["-C", "stranger", "."]);
    project.check_covered(&[], "out/a core.Sign 1,library.jar core.Sign -1", &[4, 7]);
    project.check_unmeasured(&[], "library.jar core.Sign -1", "of the same name");
}

#[test]
fn a_variant_for_a_newer_java_is_measured() {
    let project = Project::new();
    project.compile("java11", "Sign", &SIGN.replace("if (x < 0)", "\n\nif (x <= 0)"), &[]);
    project.pack("dist/renamed.jar", &["-C", "out/a", ".", "--release", "11", "-C", "java11", "."]);
    project.check_covered(&[], "dist/renamed.jar core.Sign 1", &[6, 9]);
}

#[test]
fn a_class_that_another_agent_loaded_first_is_unmeasured() {
    let project = Project::new();
    let early = "public class Early { public static void premain(String options) { core.Sign.sign(1); } }";
    project.compile("early", "Early", early, &[project.0.path("out/a")]);
    project.0.write("manifest", "Premain-Class: Early\nClass-Path: out/a/\n");
    project.pack("early.jar", &["--manifest", "manifest", "-C", "early", "."]);
    project.check_unmeasured(&["-javaagent:early.jar"], "out/a core.Sign -1", "before the agent");
}
